// What every page can do with no script of its own.

import "./actions.js";
import "./tables.js";
import { on, toast } from "./dom.js";
import { switchTheme } from "./theme.js";

on("click", "[data-switch-theme]", switchTheme);

// data-open="id" opens that dialog. The opener's data-call and data-fill (JSON) set its form's
// call and fields, so that one dialog serves every row of a table.
on("click", "[data-open]", ({ dataset }) => {
  const dialog = document.getElementById(dataset.open);
  const form = dialog.querySelector("form");
  if (dataset.call) form.dataset.api = dataset.call;
  for (const [name, value] of Object.entries(JSON.parse(dataset.fill ?? "{}"))) form.elements[name].value = value;
  dialog.querySelector(".notice.error")?.remove();
  dialog.showModal();
});
on("click", "[data-close]", (button) => button.closest("dialog").close());

on("click", "[data-copy]", async (button) => {
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  if (!navigator.clipboard) return; // it needs HTTPS or localhost; the text is selected at least
  await navigator.clipboard.writeText(source.textContent.trim());
  toast("Copied");
});

// A filter form applies itself on each choice, and keeps empty fields out of the URL.
on("change", "form[data-filters] :is(select, [type=checkbox])", (field) => field.form.requestSubmit());
on("submit", "form[data-filters]", (form, event) => {
  event.preventDefault();
  location.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
});

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (menu !== except) menu.open = false;
}
document.addEventListener("click", ({ target }) => closeMenus(target.closest("summary")?.parentElement));
document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  target.closest(".menu")?.querySelector("summary").focus();
  closeMenus();
});
