// The accepted matches on a timeline, on a plan of the sites, and in a table.

import { chart, escapeLabel } from "../charts.js";
import { count, element, moment } from "../dom.js";

const LISTED = 200;
const METRES_A_DEGREE = 111_320;
const DATE_TICKS = [
  { dtickrange: [null, 59_999], value: "%H:%M:%S\n%-d %b %Y" },
  { dtickrange: [60_000, 86_399_999], value: "%H:%M\n%-d %b %Y" },
  { dtickrange: [86_400_000, null], value: "%-d %b\n%Y" },
];
const { timeZone } = document.documentElement.dataset;
const clock = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" }); // as ISO 8601
const timeOf = (match) => clock.format(new Date(match.recorded_at));
const isPlaced = (site) => site.latitude !== null && site.longitude !== null;
const part = (id) => document.getElementById(id);

export async function showTrace({ matches, sites, accepted_count }) {
  listSightings(matches, accepted_count);
  offerSites(sites);
  part("untraced").hidden = matches.every((match) => match.recorded_at && match.site);
  await Promise.all([drawTimeline(matches), drawPlan(matches, sites)]);
}

function listSightings(matches, total) {
  const cell = (content, className = "") => element("td", { className }, content ?? "");
  const rows = matches.slice(0, LISTED).map((match) =>
    element(
      "tr",
      {},
      cell(match.recorded_at ? moment(match.recorded_at) : "–"),
      cell(match.site_name ?? "–"),
      cell(element("a", { href: `/recordings/${match.recording}/` }, match.path)),
      cell(match.walker_label ?? "–", "wide-only"),
      cell(match.distance.toPrecision(3), "number wide-only"),
    ),
  );
  const remark = total ? `And ${(total - rows.length).toLocaleString("en")} more. The downloads hold them all.` : "Nothing is accepted. A higher false-match rate accepts more.";
  if (total > rows.length || !total) rows.push(element("tr", {}, element("td", { colSpan: 5, className: "muted" }, remark)));
  part("sightings").replaceChildren(...rows);
}

async function drawTimeline(matches) {
  const timed = matches.filter((match) => match.recorded_at);
  const untimed = matches.length - timed.length;
  part("timeline").hidden = !timed.length;
  part("timeline-note").textContent = untimed
    ? `No time is known for ${count(untimed, "recording")}.`
    : timed.length ? "A point opens its recording." : "Nothing to show.";
  if (!timed.length) return;
  const trace = {
    x: timed.map(timeOf),
    y: timed.map((match) => escapeLabel(match.site_name?.slice(0, 40) ?? "No site")),
    text: timed.map((match) => `${escapeLabel(match.path)}<br>${moment(match.recorded_at)}<br>Distance ${match.distance.toPrecision(3)}`),
    hoverinfo: "text",
    mode: "lines+markers",
    line: { color: "--accent/0.3", width: 1.5 },
    marker: { color: "--accent", size: 11, line: { color: "--surface", width: 1.5 } },
  };
  const drawn = await chart(part("timeline"), [trace], { xaxis: { type: "date", tickformatstops: DATE_TICKS }, yaxis: { type: "category", categoryorder: "category descending" } });
  drawn.removeAllListeners("plotly_click");
  drawn.on("plotly_click", ({ points }) => location.assign(`/recordings/${timed[points[0].pointIndex].recording}/`));
}

async function drawPlan(matches, sites) {
  const placed = sites.filter(isPlaced);
  const shown = placed.length ? placed : sites;
  const places = new Map(shown.map((site, at) => [site.id, placed.length ? inMetres(site, placed) : onRing(at / shown.length)]));
  const visits = Map.groupBy(matches, (match) => match.site);
  const missing = matches.filter((match) => !places.has(match.site)).length;
  part("plan").hidden = !shown.length;
  part("plan-note").textContent = [
    !shown.length ? "The study has no sites."
    : placed.length ? "North is up. Arrows lead from each sighting to the next." : "No site has coordinates, so they stand in a ring.",
    shown.length && missing ? `Not shown: ${count(missing, "recording")} with no place.` : "",
  ].join(" ");
  if (!shown.length) return;

  const counts = shown.map((site) => visits.get(site.id)?.length ?? 0);
  const sizes = new Map(shown.map((site, at) => [site.id, 10 + 22 * Math.sqrt(counts[at] / Math.max(1, ...counts))]));
  const route = matches.filter((match) => match.recorded_at && places.has(match.site)).map((match) => match.site);
  const legs = new Map(route.slice(1).map((to, at) => [`${route[at]} ${to}`, [route[at], to]]));
  const arrows = [...legs.values()].filter(([from, to]) => from !== to).map(([from, to]) => {
    const [[ax, ay], [x, y]] = [places.get(from), places.get(to)];
    const ends = { startstandoff: sizes.get(from) / 2 + 3, standoff: sizes.get(to) / 2 + 3 };
    return { x, y, ax, ay, axref: "x", ayref: "y", text: "", arrowcolor: "--accent/0.5", arrowwidth: 1.5, arrowhead: 2, arrowsize: 1.3, ...ends };
  });
  const axis = (text) => (placed.length ? { title: { text } } : { visible: false });
  const trace = {
    x: shown.map((site) => places.get(site.id)[0]),
    y: shown.map((site) => places.get(site.id)[1]),
    text: shown.map((site, at) => escapeLabel(site.name.slice(0, 40)) + (counts[at] ? ` (${counts[at]})` : "")),
    mode: "markers+text",
    textposition: "top center",
    cliponaxis: false,
    hoverinfo: "text",
    marker: { size: [...sizes.values()], color: counts.map((visited) => (visited ? "--accent" : "--line-strong")), opacity: 1, line: { width: 0 } },
  };
  const layout = { xaxis: axis("Metres east"), yaxis: { ...axis("Metres north"), scaleanchor: "x" }, annotations: arrows, margin: { t: 28, r: 36, b: 8, l: 8 } };
  await chart(part("plan"), [trace], layout);
}

/** From the first site. A study's sites lie near enough for the Earth to be flat. */
function inMetres({ latitude, longitude }, [origin]) {
  const east = ((longitude - origin.longitude + 540) % 360) - 180;
  return [east * Math.cos((origin.latitude * Math.PI) / 180), latitude - origin.latitude].map((degrees) => degrees * METRES_A_DEGREE);
}

const onRing = (turn) => [Math.sin(2 * Math.PI * turn), Math.cos(2 * Math.PI * turn)];

function offerSites(sites) {
  const select = part("placed");
  if (!select) return;
  part("place-site").hidden = !sites.length;
  select.replaceChildren(...sites.map((site) => new Option(site.name, site.id)));
  select.onchange = () => {
    const site = sites[select.selectedIndex];
    select.form.dataset.api = `PATCH sites/${site.id}/`;
    for (const name of ["latitude", "longitude"]) select.form.elements[name].value = site[name] ?? "";
  };
  if (sites.length) select.onchange();
}
