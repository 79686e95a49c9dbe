// Building and finding elements. Text is only ever set as text.

/** `element("a", {href, className: "button"}, "Open")`; a name with a dash is an attribute. */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children);
  return node;
}

/** What the template passed through `json_script`. */
export const pageData = (id) => JSON.parse(document.getElementById(id).textContent);

/** Handles an event on all that matches `selector`, now or after a refresh. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

/** `count(1200, "file")` is "1,200 files". */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const { timeZone } = document.documentElement.dataset;
const calendar = new Intl.DateTimeFormat("en-GB", { timeZone, dateStyle: "medium", timeStyle: "short" });

/** An API's time as the server's pages write it, in the portal's time zone. */
export const moment = (time) => calendar.format(new Date(time));

/** Shows a passing message above everything else. */
export function toast(text, tone = "accent") {
  document.querySelector(".toast")?.remove();
  const note = element("p", { className: `toast notice ${tone}`, role: "alert", popover: "auto" }, text);
  document.body.append(note);
  note.showPopover();
  setTimeout(() => note.remove(), tone === "bad" ? 12000 : 4000);
}

/** Resolves to whether the person agreed. */
export function confirmed(question, verb = "Yes", isDangerous = true) {
  const dialog = document.getElementById("confirm");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector("[value=yes]").textContent = verb;
  dialog.querySelector("[value=yes]").classList.toggle("danger", isDangerous);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
