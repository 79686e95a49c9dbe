// Forms and buttons that call the API, declared in HTML:
//
//   data-api="PATCH walkers/7/"   the call; a form sends its fields, a button its data-body (JSON)
//   data-confirm="Erase it?"      asks first
//   data-wait                     waits for the answer's job, filling a <progress> inside
//   data-then="/studies/{id}/"    where to go, filled from the answer; or "refresh" or "stay".
//                                 By default the page reloads.
//   data-done="Saved"             says so afterwards, where the page would not show it
//
// Two events bubble up: "api-call" with the body, which a listener may add to, and "api-done" with
// the answer.

import { api, ApiError, download, followJob, pause } from "./api.js";
import { confirmed, element, on, toast } from "./dom.js";
import { refresh } from "./refresh.js";

const LEAVING_MS = 10_000;

/**
 * A form's fields as JSON. An empty field is left out, or sent as its data-empty (JSON). A name
 * "a.b" nests and "a[]" collects a list. A chosen option or checkbox sends its data-json if it has
 * one; any other checkbox outside a list is a boolean.
 */
export function formValues(form) {
  const values = {};
  for (const field of form.elements) {
    if (!field.name || field.matches(":disabled, button, output")) continue;
    const value = fieldValue(field);
    if (value === undefined) continue;
    const names = field.name.replace("[]", "").split(".");
    const name = names.pop();
    const parent = names.reduce((object, key) => (object[key] ??= {}), values);
    parent[name] = field.name.endsWith("[]") ? (parent[name] ?? []).concat(value) : value;
  }
  return values;
}

function fieldValue(field) {
  const { json } = (field.selectedOptions?.[0] ?? field).dataset;
  if (json) return field.checked === false ? undefined : JSON.parse(json);
  if (field.type === "checkbox" && !field.name.endsWith("[]")) return field.checked;
  if (["checkbox", "radio"].includes(field.type) && !field.checked) return undefined;
  if (field.type === "select-multiple") return [...field.selectedOptions].map((option) => option.value);
  if (field.value === "") return field.dataset.empty && JSON.parse(field.dataset.empty);
  if (["number", "range"].includes(field.type)) return field.valueAsNumber;
  if ("list" in field.dataset) return field.value.split(",").map((item) => item.trim()).filter(Boolean);
  return field.value;
}

/** Runs `work` with a form or button marked busy, and shows a refusal where the person looks. */
export async function attempt(source, work) {
  if (source.ariaBusy) return;
  source.ariaBusy = "true";
  source.querySelector(".notice.error")?.remove();
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const footer = source.querySelector("footer");
    if (footer) footer.before(element("p", { className: "notice error", role: "alert" }, error.message));
    else toast(error.message, "bad");
  } finally {
    source.ariaBusy = null;
  }
}

async function call(source, body, button) {
  const { api: request, confirm: question, then, done } = source.dataset;
  const [method, path] = request.split(" ");
  if (question && !(await confirmed(question, button?.textContent.trim() || undefined, method === "DELETE"))) return;
  await attempt(source, async () => {
    source.dispatchEvent(new CustomEvent("api-call", { bubbles: true, detail: body }));
    const answer = await api(path, body, method);
    if ("wait" in source.dataset && answer?.job) await showJob(answer.job, source.querySelector("progress"));
    source.dispatchEvent(new CustomEvent("api-done", { bubbles: true, detail: answer }));
    if (then === "stay") return;
    if (done) sessionStorage.done = done;
    if (then === "refresh") {
      source.closest("dialog")?.close();
      await refresh();
      return sayDone();
    }
    if (then) location.assign(then.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(answer[name])));
    else location.reload();
    await pause(LEAVING_MS); // busy until the next page comes, so that a second click makes no twin
  });
}

/** The words wait in the session's storage, to outlast a change of page. */
function sayDone() {
  if (sessionStorage.done) toast(sessionStorage.done, "good");
  delete sessionStorage.done;
}
sayDone();

async function showJob(id, bar) {
  bar ??= element("progress");
  bar.hidden = false;
  await followJob(id, (job) => (bar.value = job.progress)).finally(() => (bar.hidden = true));
}

on("submit", "form[data-api]", (form, event) => {
  event.preventDefault();
  const hasFiles = form.enctype === "multipart/form-data";
  call(form, hasFiles ? new FormData(form) : formValues(form), event.submitter);
});

on("click", "button[data-api]", (button, event) => {
  event.preventDefault();
  call(button, button.dataset.body && JSON.parse(button.dataset.body), button);
});

on("click", "a[data-download]", (link, event) => {
  event.preventDefault();
  attempt(link, () => download(link.getAttribute("href")));
});
