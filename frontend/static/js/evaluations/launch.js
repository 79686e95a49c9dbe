// The launch form shows only what the chosen experiment, recordings and methods can take.

import { on } from "../dom.js";

const form = document.querySelector("#launch form");
const { experiment, "filter.kind": kind } = form.elements;
const boxes = [...form.querySelectorAll("[name='methods[]']")];
const about = (option = experiment.selectedOptions[0]) => JSON.parse(option.dataset.about);

/** A hidden field is disabled too, so that it is not sent. */
function offer(selector, isOffered) {
  for (const label of form.querySelectorAll(selector)) label.hidden = label.control.disabled = !isOffered(label.dataset);
}

function offerParameters() {
  offer("[data-method]", ({ method }) => boxes.some((box) => box.value === method && box.checked && !box.disabled));
}

function followExperiment() {
  for (const option of experiment.options) option.disabled = !about(option).kinds.includes(kind.value);
  if (experiment.selectedOptions[0].disabled) experiment.selectedIndex = 0;
  const chosen = about();
  document.getElementById("experiment-summary").textContent = chosen.summary;
  offer("[data-experiment]", (field) => field.experiment === chosen.name);
  offer("[data-kinds]", ({ kinds }) => kinds.split(" ").includes(kind.value));
  offer("[data-own]", () => chosen.takes_own_methods);
  for (const box of boxes) box.checked = chosen.default_methods[kind.value].includes(box.value);
  offerParameters();
}

form.addEventListener("change", ({ target }) => ([experiment, kind].includes(target) ? followExperiment() : offerParameters()));

form.addEventListener("api-call", ({ detail: { options } }) => {
  for (const field of form.querySelectorAll("[data-list=numbers]:enabled")) {
    const name = field.name.split(".")[1];
    if (options?.[name]) options[name] = options[name].map(Number);
  }
});

on("click", "[data-tick]", ({ dataset }) => {
  experiment.selectedIndex = 0;
  followExperiment();
  boxes.find((box) => box.value === dataset.tick).checked = true;
});

followExperiment();
