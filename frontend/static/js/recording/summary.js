// What a recording's cycles add up to: gait parameters, and mean joint-angle curves.

import { band, chart, downloadSvg } from "../charts.js";
import { element } from "../dom.js";

const JOINTS = { hip: "Hip", knee: "Knee", ankle: "Ankle" };
const section = document.getElementById("curves");
let nearing;

export function showParameters(parameters) {
  const known = parameters.filter(({ value }) => value !== null);
  fill("parameters", known.map(({ title, value, unit }) => {
    const figure = value.toFixed(Math.abs(value) >= 10 ? 0 : 2);
    return element("div", {}, element("dt", {}, title), element("dd", {}, `${figure} `, element("small", {}, unit)));
  }));
  // With nothing known there are no cycles, and the page already says why.
  const absent = Map.groupBy(known.length ? parameters.filter(({ value }) => value === null) : [], ({ reason }) => reason);
  fill("absent", [...absent].map(([reason, some]) => {
    const titles = some.map(({ title }) => title.toLowerCase()).join(" or ");
    return element("p", {}, element("strong", {}, `No ${titles}. `), reason);
  }));
}

function fill(id, children) {
  const parent = document.getElementById(id);
  parent.replaceChildren(...children);
  parent.hidden = !children.length;
}

/** Drawn once they are scrolled to: loading plotly would make the playback stutter. */
export function showCurves({ curves = {}, missing_curves: missing = {} }, name) {
  fill("missing-curves", [...new Set(Object.values(missing))].map((reason) => `${reason} `));
  section.hidden = !Object.keys(curves).length;
  const plots = Object.keys(JOINTS)
    .filter((joint) => curves[`left_${joint}`] || curves[`right_${joint}`])
    .map((joint) => [joint, element("div", { className: "chart short", role: "img", ariaLabel: `${JOINTS[joint]} flexion over the cycle` })]);
  section.querySelector(".grid").replaceChildren(...plots.map(([joint, plot]) => figure(joint, plot, name)));
  nearing?.disconnect();
  nearing = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    nearing.disconnect();
    for (const [joint, plot] of plots) draw(plot, joint, curves);
  });
  nearing.observe(section.querySelector(".grid"));
}

function figure(joint, plot, name) {
  const onclick = () => downloadSvg(plot, `${name}-${joint}`);
  const save = element("button", { className: "quiet small muted", ariaLabel: `Download the ${joint} chart as SVG`, onclick }, "SVG");
  return element("figure", {}, element("figcaption", {}, JOINTS[joint], save), plot);
}

function draw(plot, joint, curves) {
  const traces = ["left", "right"].filter((side) => curves[`${side}_${joint}`]).flatMap((side) => {
    const { mean, spread } = curves[`${side}_${joint}`];
    const x = mean.map((_, index) => (100 * index) / (mean.length - 1));
    const edge = (sign) => mean.map((value, index) => value + sign * spread[index]);
    const line = { x, y: mean, name: side, mode: "lines", line: { color: `--${side}`, width: 2 }, hovertemplate: "%{y:.1f}°" };
    return [band(x, edge(-1), edge(1), `--${side}`), line];
  });
  chart(plot, traces, {
    showlegend: false,
    hovermode: "x",
    dragmode: false,
    xaxis: { range: [0, 100], dtick: 25, ticksuffix: "%" },
    yaxis: { ticksuffix: "°" },
  });
}
