// One cluster: play its recordings two at a time, split some off, or merge it with a neighbour.

import { attempt } from "../actions.js";
import { everyRow } from "../api.js";
import { element, on } from "../dom.js";
import { clusterTitle, latestOnly, report, strideOf, whenReady } from "./requests.js";
import { StridePlayer } from "./strides.js";

const NEIGHBOURS = 4;
const members = document.getElementById("members");
const cluster = Number(members.dataset.cluster);
const player = new StridePlayer(document.querySelector("[data-strides]"));
const fetchWalks = latestOnly((buttons) =>
  Promise.all(buttons.map(async ({ dataset }) => ({ stride: await strideOf(dataset.show), label: dataset.label }))),
);
let playing = [];

async function play(buttons) {
  playing = buttons;
  for (const button of document.querySelectorAll("[data-show]")) button.ariaPressed = playing.includes(button);
  const walks = await fetchWalks(playing);
  if (walks?.length) await player.show(walks);
}

async function listNeighbours() {
  const list = document.getElementById("neighbours");
  const { matches } = await whenReady("searches/", { cluster, limit: 200 });
  const nearest = [...Map.groupBy(matches, (match) => match.cluster).values()].map(([first]) => first);
  const shown = nearest.filter((match) => match.cluster).slice(0, NEIGHBOURS);
  list.replaceChildren(...shown.map((match) => neighbour(match, "canEdit" in list.dataset)));
  if (!shown.length) list.append(element("li", { className: "muted" }, "This is the study’s only cluster."));
}

function neighbour(match, canEdit) {
  const title = clusterTitle(match.cluster_number, match.cluster_name);
  const merging = {
    "data-api": `POST clusters/${match.cluster}/merge/`,
    "data-body": JSON.stringify({ into: cluster }),
    "data-confirm": `Merge ${title} into this cluster?`,
  };
  return element(
    "li",
    { className: "row" },
    element(
      "div",
      { className: "neighbour" },
      element("a", { href: `/clusters/${match.cluster}/` }, title),
      element("p", { className: "muted small" }, [match.walker_label, `${match.distance.toFixed(2)} away`].filter(Boolean).join(" · ")),
    ),
    element("button", { className: "quiet small push", ariaPressed: false, "data-show": match.recording, "data-label": title }, "Compare"),
    canEdit ? element("button", { className: "small", ...merging }, "Merge") : "",
  );
}

on("click", "[data-show]", (button) => {
  const others = playing.filter((other) => other !== button);
  const partner = members.contains(button) ? others.at(-1) : others.findLast((other) => members.contains(other));
  play([partner, button].filter(Boolean)).catch(report);
});
on("click", "[data-open=merge]", () => {
  const { into } = document.querySelector("#merge form").elements;
  attempt(into.form, async () => {
    into.replaceChildren(new Option("Choose a cluster", ""));
    const all = await everyRow(`clusters/?study=${into.dataset.study}`);
    const others = all.filter(({ id, kind }) => id !== cluster && kind === into.dataset.kind);
    into.append(...others.map(({ id, number, name }) => new Option(clusterTitle(number, name), id)));
  });
});
members.addEventListener("change", () => {
  const split = members.querySelector("[data-split]");
  if (split) split.disabled = !members.querySelector(":checked");
});

play([...members.querySelectorAll("[data-show]")].slice(0, 2)).catch(report);
listNeighbours().catch(report);
