// What the dialogs of the list of labels ask the API, once they are opened.

import { attempt } from "../actions.js";
import { api, everyRow } from "../api.js";
import { count, on } from "../dom.js";

const merging = document.querySelector("#merge form");
const erasing = document.querySelector("#erase form");
const lookalikes = document.getElementById("lookalikes");
const { study } = merging.dataset;

on("click", "[data-open=merge]", () =>
  attempt(merging, async () => {
    const { into, merged } = merging.elements;
    into.replaceChildren(new Option("Choose a walker", ""));
    const walkers = await everyRow(`walkers/?study=${study}`);
    into.append(...walkers.filter(({ label }) => label !== merged.value).map(({ id, label }) => new Option(label, id)));
  }),
);

// Erasure goes by label, so it would miss the same person in a live capture that nobody labelled.
on("click", "[data-open=erase]", ({ dataset: { walker } }) =>
  attempt(erasing, async () => {
    lookalikes.hidden = erasing.elements.erase.disabled = true;
    const found = await api(`recordings/?study=${study}&resembles=${walker}&page_size=1`);
    lookalikes.firstElementChild.textContent = `${count(found.count, "unlabelled recording")} may show the same person. Only those of their own takes go too.`;
    lookalikes.lastElementChild.href = `/studies/${study}/?resembles=${walker}`;
    lookalikes.hidden = !found.count;
    erasing.elements.erase.disabled = false;
  }),
);
