// Shows the key or link that the API gives only once.

import { on } from "../dom.js";

on("api-done", "form[data-secret]", (form, event) => {
  document.getElementById("secret").textContent = event.detail[form.dataset.secret];
  document.getElementById("shown-once").showModal();
  form.reset();
});
