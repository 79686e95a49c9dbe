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
const BONES = CHAINS.flatMap((chain) => [...chain, null]);
const PITCH = [1.3, 2.1];
const KEY_HEIGHT = 0.5;

export function bodies(figure, width) {
  const across = Math.max(1, Math.min(figure.series.length, Math.floor(width / 130), 5));
  const rows = Math.max(1, Math.ceil(figure.series.length / across));
  const origins = figure.series.map((_, index) => [PITCH[0] * (index % across), -PITCH[1] * Math.floor(index / across)]);
  const values = figure.series.flatMap(({ y }) => y);
  const extent = Math.max(1e-6, ...values.map(Math.abs));
  const isSigned = values.some((value) => value < 0);
  const pixelsPerMetre = Math.min(170, width / across / PITCH[0]);

  const dots = (shown) => ({
    color: shown,
    cmin: isSigned ? -extent : 0,
    cmax: extent,
    colorscale: [...(isSigned ? [[0, "--series-1"]] : []), [isSigned ? 0.5 : 0, "--sunken"], [1, "--series-2"]],
    size: shown.map((value) => pixelsPerMetre * (0.06 + 0.08 * Math.abs(value / extent))),
    line: { color: "--line-strong", width: 1 },
    opacity: 1,
  });
  const steps = (isSigned ? [-1, -0.5, 0, 0.5, 1] : [0, 0.25, 0.5, 0.75, 1]).map((share) => share * extent);
  const [middle, floor] = [(PITCH[0] * (across - 1)) / 2, 1.82 - PITCH[1] * rows];
  const key = {
    x: steps.map((_, step) => middle + 0.25 * (step - 2)),
    y: steps.map(() => floor - 0.28),
    mode: "markers",
    marker: dots(steps),
    hoverinfo: "skip",
  };
  const annotations = [
    ...figure.series.flatMap(({ name }, index) => {
      const [x, y] = origins[index];
      return [note(name, x, y - 0.17, "--ink"), note("R", x - 0.38, y + 1.55), note("L", x + 0.38, y + 1.55)];
    }),
    note(figure.y_title, middle, floor - 0.12),
    ...steps.map((value, step) => note(Number(value.toPrecision(2)), key.x[step], floor - 0.43)),
  ];
  const hidden = { visible: false, fixedrange: true, constrain: "domain" };
  return {
    traces: [...figure.series.flatMap((one, index) => body(one, origins[index], dots)), key],
    layout: {
      annotations,
      xaxis: { ...hidden, range: [-PITCH[0] / 2, PITCH[0] * (across - 0.5)] },
      yaxis: { ...hidden, range: [floor - KEY_HEIGHT, 1.82], scaleanchor: "x" },
    },
    height: Math.round(pixelsPerMetre * (rows * PITCH[1] + KEY_HEIGHT)),
  };
}

const note = (text, x, y, color = "--muted") => ({ text: escapeLabel(text), x, y, showarrow: false, font: { color } });

function body({ name, x, y, dimmed }, origin, dots) {
  const at = (names) => ({
    x: names.map((one) => one && PLACES[one][0] + origin[0]),
    y: names.map((one) => one && PLACES[one][1] + origin[1]),
    opacity: dimmed ? 0.25 : 1,
  });
  const known = x.filter((_, joint) => y[joint] !== null);
  return [
    { ...at(BONES), mode: "lines", line: { color: "--line-strong/0.5", width: 4 }, hoverinfo: "skip" },
    {
      ...at(known),
      name,
      mode: "markers",
      marker: dots(y.filter((value) => value !== null)),
      text: known.map((one) => one.replace("_", " ")),
      hovertemplate: "%{text}: %{marker.color:.2f}",
    },
  ];
}
