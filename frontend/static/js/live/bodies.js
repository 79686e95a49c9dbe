// The list of bodies in view. Rows are changed in place, so that a click or the focus is not lost.

import { count, element } from "../dom.js";
import { clusterTitle } from "../identification/requests.js";

const list = document.getElementById("bodies");
const rows = new Map();

const matchName = (match) => match.walker_label ?? (match.cluster ? clusterTitle(match.cluster_number, match.cluster_name) : `Recording ${match.recording}`);
const trackName = (body, place) => (body.track ? `Track ${body.track}` : `Body ${place + 1}`);
const bestMatch = (body) => body.matches.find((match) => match.accepted);

/** What floats over a body's head. A question mark tells a match from an operator's label. */
export const headline = (body, place) => body.walker || (bestMatch(body) ? `${matchName(bestMatch(body))}?` : trackName(body, place));

export function showBodies({ stream, bodies }) {
  const keys = bodies.map(({ id }) => `${stream} ${id}`);
  for (const [key, row] of rows) {
    if (keys.includes(key)) continue;
    row.remove();
    rows.delete(key);
  }
  bodies.forEach((body, place) => {
    if (!rows.has(keys[place])) rows.set(keys[place], list.appendChild(document.getElementById("body-row").content.firstElementChild.cloneNode(true)));
    fill(rows.get(keys[place]), body, place);
  });
  document.getElementById("nobody").hidden = bodies.length > 0;
}

function fill(row, body, place) {
  row.querySelector("h3").textContent = [trackName(body, place), body.walker].filter(Boolean).join(" · ");
  row.querySelector("[data-cycles]").textContent = count(body.cycles, "cycle");
  const best = bestMatch(body);
  Object.assign(row.querySelector(".verdict"), {
    textContent: best ? matchName(best) : body.cycles ? "No match" : "Waiting for a stride",
    className: `verdict ${best ? "good" : "muted"}`,
  });
  const matches = JSON.stringify(body.matches);
  if (row.shownMatches !== matches) row.querySelector(".matches").replaceChildren(...body.matches.map(matchRow));
  row.shownMatches = matches;

  const actions = row.querySelector("[data-actions]");
  if (!actions) return;
  const [label, discard] = actions.children;
  actions.hidden = !body.track;
  Object.assign(label.dataset, { call: `PATCH tracks/${body.track}/`, fill: JSON.stringify({ walker: body.walker }) });
  discard.dataset.api = `DELETE tracks/${body.track}/`;
}

function matchRow(match) {
  return element(
    "li",
    {},
    element("a", { href: `/recordings/${match.recording}/`, className: "plain" }, matchName(match)),
    match.accepted ? element("span", { className: "badge good" }, "Match") : "",
    element("span", { className: "number muted push", title: "Distance" }, match.distance.toPrecision(3)),
  );
}
