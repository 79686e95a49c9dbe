// The ranked matches, and the chosen one beside the query.

import { element, pageData } from "../dom.js";
import { showDistances } from "./distances.js";
import { evidenceColours, showEvidence } from "./evidence.js";
import { clusterTitle, latestOnly, report, strideOf } from "./requests.js";
import { StridePlayer } from "./strides.js";

const list = document.getElementById("ranking");
const player = new StridePlayer(document.querySelector("[data-strides]"), pageData("facts").components);
const fetchStride = latestOnly(strideOf);
let chosen;

export async function showMatches(answer) {
  const buttons = answer.matches.map((match) => {
    const button = matchButton(match);
    button.addEventListener("click", () => {
      compare(answer, match, button).catch(report);
      player.stage.closest(".card").scrollIntoView({ block: "nearest", behavior: "smooth" });
    });
    return button;
  });
  list.replaceChildren(...buttons.map((button) => element("li", {}, button)));
  const place = Math.max(0, answer.matches.findIndex((match) => match.recording === chosen?.recording && answer.model.id === chosen.model));
  if (buttons.length) await compare(answer, answer.matches[place], buttons[place]);
}

function matchButton(match) {
  const cluster = match.cluster && clusterTitle(match.cluster_number, match.cluster_name);
  const about = [match.walker_label, cluster, match.site_name].filter(Boolean).join(" · ");
  return element(
    "button",
    { className: match.accepted ? "is-accepted" : "" },
    element("span", {}, element("strong", {}, match.path), element("small", { className: "muted" }, about)),
    verdictBadge(match),
    element("span", { className: "number" }, match.distance.toPrecision(3)),
  );
}

/** Where both have a label, it says whether the search got this one wrong. */
function verdictBadge({ accepted, walker }) {
  const isSame = list.dataset.walker && walker ? walker === Number(list.dataset.walker) : accepted;
  if (!accepted && !isSame) return "";
  const [tone, text] = !accepted ? ["warn", "Missed"] : isSame ? ["good", "Match"] : ["bad", "False match"];
  return element("span", { className: `badge ${tone}`, title: tone === "good" ? "" : "Going by the labels" }, text);
}

async function compare(answer, match, button) {
  chosen = { recording: match.recording, model: answer.model.id };
  for (const other of list.querySelectorAll("button")) other.ariaPressed = other === button;
  document.getElementById("open-match").href = `/recordings/${match.recording}/`;
  showEvidence(match.components, answer.model.method);
  const [stride] = await Promise.all([fetchStride(match.recording), showDistances(answer, match)]);
  if (!stride) return;
  const query = answer.stride ? [{ stride: answer.stride, label: "Query" }] : [];
  await player.show([...query, { stride, label: match.path }]);
  player.paint(() => evidenceColours(match.components));
}
