// Lists the walkers that one can be merged into, only when they are asked for.

import { attempt } from "../actions.js";
import { api } from "../api.js";
import { on } from "../dom.js";

const form = document.querySelector("#merge form");

on("click", "[data-open=merge]", () =>
  attempt(form, async () => {
    const { into, merged } = form.elements;
    into.replaceChildren(new Option("Choose a walker", ""));
    for (let page = 1, more = true; more; page++) {
      const { results, next } = await api(`walkers/?study=${form.dataset.study}&page_size=1000&page=${page}`);
      into.append(...results.filter(({ label }) => label !== merged.value).map(({ id, label }) => new Option(label, id)));
      more = next;
    }
  }),
);
