// Which recordings the batch actions act on: those ticked, or all that match the filters.

import { count, on, pageData } from "../dom.js";

const batch = document.getElementById("batch");
const matchingButton = document.getElementById("choose-matching");
const boxes = () => [...document.querySelectorAll("[data-choice]")];
const ticked = () => boxes().filter((box) => box.checked);
let isAllMatching = false;
let anchor = null;

function show() {
  const total = Number(document.querySelector("[data-total]")?.dataset.total ?? 0);
  const isWholePage = ticked().length === boxes().length;
  isAllMatching &&= isWholePage;
  const chosen = isAllMatching ? total : ticked().length;
  batch.hidden = !chosen;
  if (batch.hidden) batch.querySelector("dialog[open]")?.close();
  for (const label of batch.querySelectorAll("[data-chosen]")) label.textContent = count(chosen, "recording");
  matchingButton.hidden = !isWholePage || chosen === total;
  matchingButton.textContent = `Choose all ${total.toLocaleString("en")}`;
  Object.assign(document.getElementById("choose-page") ?? {}, { checked: isWholePage, indeterminate: chosen && !isWholePage });
}

function tick(some, checked) {
  for (const box of some) box.checked = checked;
  show();
}

on("change", "#choose-page", (box) => tick(boxes(), box.checked));
on("click", "[data-choice]", (box, { shiftKey }) => {
  const ends = [boxes().indexOf(shiftKey && anchor?.isConnected ? anchor : box), boxes().indexOf(box)];
  anchor = box;
  tick(boxes().slice(Math.min(...ends), Math.max(...ends) + 1), box.checked);
});
matchingButton.addEventListener("click", () => {
  isAllMatching = true;
  show();
});

batch.addEventListener("api-call", ({ detail: body }) => {
  if (isAllMatching) body.filter = pageData("filter");
  else body.recordings = ticked().map((box) => Number(box.value));
});
batch.addEventListener("api-done", () => tick(boxes(), false));
document.addEventListener("refreshed", show);
addEventListener("pageshow", show);
