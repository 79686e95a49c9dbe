// The search page: one query, seen as ranked matches or as a trace. Its settings live in the URL.

import { ApiError } from "../api.js";
import { count, element } from "../dom.js";
import { showMatches } from "./matches.js";
import { latestOnly, percent, whenReady } from "./requests.js";
import { showTrace } from "./trace.js";

const RATES = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2];
const LISTED = 20;
const form = document.getElementById("query");
const { model, accept, false_match_rate: rate, file } = form.elements;
const slider = document.getElementById("rate");
const verdict = document.getElementById("verdict");
const given = new URLSearchParams(location.search);
const ask = latestOnly(whenReady);
let view = given.get("view") === "trace" ? "trace" : "matches";

function showSettings() {
  rate.value = RATES[slider.value];
  form.querySelector("output").value = slider.ariaValueText = percent(RATES[slider.value]);
  slider.parentElement.classList.toggle("is-unused", accept.value === "cluster");
  for (const button of document.querySelectorAll("[data-view]")) button.ariaPressed = button.dataset.view === view;
}

async function run() {
  showSettings();
  const address = new URL(location);
  for (const [name, value] of Object.entries({ view, model: model.value, accept: accept.value, rate: rate.value })) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
  if (file && !file.files.length) return;

  const body = new FormData(form);
  body.set("explain", true);
  body.set("limit", LISTED);
  verdict.ariaBusy = true;
  if (!verdict.querySelector("h2")) verdict.replaceChildren(element("p", { className: "notice" }, "Searching…"));
  try {
    const answer = await ask(view === "trace" ? "traces/" : "searches/", body);
    if (!answer) return;
    reveal(view === "trace" || answer.matches.length ? view : null);
    verdict.replaceChildren(...summary(answer));
    await (view === "trace" ? showTrace(answer) : showMatches(answer));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    reveal(null);
    verdict.replaceChildren(element("p", { className: "notice bad" }, error.message));
  }
  verdict.ariaBusy = null;
}

function reveal(shown) {
  for (const id of ["matches", "trace"]) document.getElementById(id).hidden = id !== shown;
}

function summary(answer) {
  const accepted = answer.accepted_count ?? answer.matches.filter((match) => match.accepted).length;
  const isCut = view === "matches" && accepted === LISTED;
  let headline = accepted ? `${isCut ? "At least " : ""}${accepted.toLocaleString("en")} match${accepted === 1 ? "" : "es"}` : "No match";
  if (view === "matches" && form.elements.cluster) headline += " outside this cluster";
  const walker = Number(document.getElementById("ranking").dataset.walker);
  const disputed = answer.matches.filter((match) => match.accepted && walker && match.walker && match.walker !== walker).length;
  if (disputed) headline += `, ${disputed} with another label`;
  const byChance = answer.false_match_rate * answer.searched;
  const rule =
    answer.accept === "cluster"
      ? "Those in the query’s cluster are accepted."
      : `Distances up to ${answer.threshold.toPrecision(3)} are accepted${byChance < 0.5 ? "" : `, which lets in about ${Math.round(byChance).toLocaleString("en")} by chance`}.`;
  return [
    element("h2", { className: accepted && !disputed ? "good" : "warn" }, headline),
    element("p", { className: "muted" }, `Among ${count(answer.searched, "recording")}. ${rule} ${modelStatement(answer.model)}`),
    answer.model.saw_query_label ? warning("This model was told whose walk this is, so it does better here than on a new one.") : "",
    answer.model.knows_layout ? "" : warning("This model never learned from a skeleton with the query’s joints, so do not trust what it accepts."),
  ];
}

const warning = (text) => element("p", { className: "notice warn" }, text);

function modelStatement({ method, recording_count, labelled_count, saw_query }) {
  if (!recording_count) return `The method, ${method}, learns nothing.`;
  const labels = labelled_count ? `and ${count(labelled_count, "label")}` : "and no labels";
  return `The ${method} model learned from ${count(recording_count, "recording")} (${saw_query ? "with" : "without"} the query) ${labels}.`;
}

slider.max = RATES.length - 1;
slider.value = RATES.indexOf(RATES.includes(Number(given.get("rate"))) ? Number(given.get("rate")) : 0.01);
for (const select of [model, accept]) {
  if ([...select.options].some((option) => option.value === given.get(select.name))) select.value = given.get(select.name);
}
slider.addEventListener("input", () => {
  accept.value = "threshold";
  showSettings();
});
form.addEventListener("change", run);
for (const button of document.querySelectorAll("[data-view]")) {
  button.addEventListener("click", () => {
    view = button.dataset.view;
    run();
  });
}
document.getElementById("place")?.addEventListener("api-done", ({ currentTarget }) => {
  currentTarget.close();
  run();
});
run();
