// A skeleton for each series, its joints coloured and sized by their values.

import { escapeLabel } from "../charts.js";

// From the front, in metres. The right side mirrors the left.
const MIDDLE = { pelvis: 0.98, spine: 1.2, neck: 1.47, head: 1.68 };
const SIDE = {
  shoulder: [0.19, 1.41],
  elbow: [0.29, 1.14],
  wrist: [0.36, 0.9],
  hand: [0.4, 0.75],
  hip: [0.12, 0.88],
  knee: [0.14, 0.52],
  ankle: [0.14, 0.14],
  foot: [0.24, 0.02],
};
const SIDES = { left: 1, right: -1 };
const PLACES = Object.fromEntries([
  ...Object.entries(MIDDLE).map(([name, y]) => [name, [0, y]]),
  ...Object.entries(SIDES).flatMap(([side, sign]) => Object.entries(SIDE).map(([name, [x, y]]) => [`${side}_${name}`, [sign * x, y]])),
]);
const CHAINS = [
  Object.keys(MIDDLE),
  ...Object.keys(SIDES).flatMap((side) => [
    ["neck", ...["shoulder", "elbow", "wrist", "hand"].map((name) => `${side}_${name}`)],
    ["pelvis", ...["hip", "knee", "ankle", "foot"].map((name) => `${side}_${name}`)],
  ]),
];
const PITCH = [1.3, 2.1];

export function bodies(figure, width) {
  const across = Math.max(1, Math.min(figure.series.length, Math.floor((width - 40) / 130), 5));
  const rows = Math.ceil(figure.series.length / across);
  const extent = Math.max(1e-6, ...figure.series.flatMap(({ y }) => y.map(Math.abs)));
  const isSigned = figure.series.some(({ y }) => y.some((value) => value < 0));
  const origins = figure.series.map((_, index) => [PITCH[0] * (index % across), -PITCH[1] * Math.floor(index / across)]);
  const at = (names, origin) => ({
    x: names.map((name) => name && PLACES[name][0] + origin[0]),
    y: names.map((name) => name && PLACES[name][1] + origin[1]),
  });
  const traces = figure.series.flatMap((one, index) => {
    const [origin, common] = [origins[index], { showlegend: false, opacity: one.dimmed ? 0.25 : 1 }];
    const known = [...one.x.keys()].filter((joint) => one.y[joint] !== null);
    const [names, values] = [one.x, one.y].map((all) => known.map((joint) => all[joint]));
    const bones = CHAINS.flatMap((chain) => [...chain, null]);
    return [
      { ...common, ...at(bones, origin), mode: "lines", line: { color: "--line-strong/0.5", width: 4 }, hoverinfo: "skip" },
      {
        ...common,
        ...at(names, origin),
        name: one.name,
        mode: "markers",
        marker: { color: values, coloraxis: "coloraxis", opacity: 1, size: values.map((value) => 10 + (width < 500 ? 8 : 14) * Math.abs(value / extent)), line: { color: "--line-strong", width: 1 } },
        text: names.map((name) => name.replace("_", " ")),
        hovertemplate: "%{text}: %{marker.color:.2f}",
      },
    ];
  });
  const annotations = figure.series.flatMap(({ name }, index) => {
    const note = (text, x, y, font) => ({ text, x: origins[index][0] + x, y: origins[index][1] + y, showarrow: false, font });
    return [note(escapeLabel(name), 0, -0.17, { size: 13 }), note("R", -0.38, 1.55, { color: "--muted" }), note("L", 0.38, 1.55, { color: "--muted" })];
  });
  const layout = {
    annotations,
    xaxis: { visible: false, fixedrange: true, range: [-PITCH[0] / 2, PITCH[0] * (across - 0.5)], constrain: "domain" },
    yaxis: { visible: false, fixedrange: true, range: [1.82 - PITCH[1] * rows, 1.82], scaleanchor: "x", constrain: "domain" },
    coloraxis: {
      cmin: isSigned ? -extent : 0,
      cmax: extent,
      colorscale: [...(isSigned ? [[0, "--series-1"]] : []), [isSigned ? 0.5 : 0, "--sunken"], [1, "--series-2"]],
      colorbar: { orientation: "h", y: 0, yanchor: "top", title: { text: escapeLabel(figure.y_title), side: "top" }, thickness: 10, len: 260, lenmode: "pixels", outlinewidth: 0 },
    },
  };
  return { traces, layout, height: 90 + Math.max(1, rows) * Math.min(360, ((width / across) * PITCH[1]) / PITCH[0]) };
}
