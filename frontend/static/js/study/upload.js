// From dropped or picked files, through the choice of labels, to their import.

import { attempt, formValues } from "../actions.js";
import { upload } from "../api.js";
import { count, on, pageData, toast } from "../dom.js";
import { refresh } from "../refresh.js";
import { inBatches, totalBytes } from "./batches.js";
import { droppedFiles, pickedFiles } from "./dropped.js";
import { previewOf, samplePaths } from "./preview.js";

const dialog = document.getElementById("upload");
const form = dialog.querySelector("form");
const bar = form.querySelector("progress");
const preview = document.getElementById("preview");
const { study } = form.dataset;
let unsent = [];
let samples = [];
let typing;

async function offer(files) {
  if (!files.length) return toast("There are no files in that.", "warn");
  if (form.ariaBusy) return toast("Wait until the last upload has been sent.", "warn");
  unsent = files.toSorted(byPath);
  const what = files.length === 1 ? files[0].file.name : count(files.length, "file");
  form.querySelector("h2").textContent = `Import ${what}`;
  form.querySelector(".notice.error")?.remove();
  samples = await samplePaths(unsent);
  await showRule();
  dialog.showModal();
}

const collator = new Intl.Collator(undefined, { numeric: true });
const byPath = (a, b) => collator.compare(a.path, b.path);

/** The API's `labels`. */
function chosenRule() {
  const { rule, pattern } = form.elements;
  return { pattern: pattern.value.trim(), table: "none" }[rule.value] ?? rule.value;
}

async function showRule() {
  const choice = form.elements.rule.value;
  for (const field of form.querySelectorAll("[data-rule]")) {
    field.hidden = field.querySelector("input").disabled = field.dataset.rule !== choice;
  }
  const rule = chosenRule();
  const hasPreview = samples.length && ["folders", "pattern"].includes(choice);
  const shown = hasPreview ? [await previewOf(study, rule || "none", samples)] : [];
  if (rule === chosenRule()) preview.replaceChildren(...shown);
}

async function send() {
  const { rule, pattern, label_table: _, ...fields } = formValues(form);
  const [table] = rule === "table" ? form.elements.label_table.files : [];
  const batches = inBatches(unsent, pageData("limits"));
  const bytes = totalBytes(unsent);
  const closing = new AbortController();
  dialog.onclose = () => closing.abort();
  bar.value = 0;
  for (const batch of batches) {
    const body = new FormData();
    for (const [name, value] of Object.entries({ ...fields, labels: chosenRule() })) body.set(name, value);
    if (table) body.set("label_table", table);
    for (const { file, path } of batch) body.append("file", file, path);
    const [before, size] = [bytes - totalBytes(unsent), totalBytes(batch)];
    await upload(`studies/${study}/uploads/`, body, (share) => (bar.value = (before + share * size) / (bytes || 1)), closing.signal);
    if (closing.signal.aborted) return toast("Stopped. Files that had already arrived are imported.", "warn");
    const sent = new Set(batch);
    unsent = unsent.filter((one) => !sent.has(one)); // so that trying again sends only the rest
    refresh();
  }
  dialog.close();
  // A walker or a rate that lingered would be given to the next upload unnoticed.
  for (const field of form.querySelectorAll("details input")) field.value = "";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  bar.hidden = false;
  await attempt(form, send);
  bar.hidden = true;
});
on("change", "#upload [name=rule]", showRule);
form.elements.pattern.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(showRule, 300);
});
addEventListener("beforeunload", (event) => form.ariaBusy && event.preventDefault());

on("click", "[data-pick]", (button) => document.getElementById(button.dataset.pick).click());
on("change", ".drop-zone input", (input) => {
  offer(pickedFiles(input));
  input.value = "";
});

// The whole page takes a drop, since a near miss would make the browser open the file instead.
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files") || dialog.open) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", async (event) => {
  if (!event.dataTransfer.types.includes("Files") || dialog.open) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  offer(await droppedFiles(event.dataTransfer));
});
