// Where one distance falls among those within a walker, and those between two.

import { chart } from "../charts.js";
import { percent } from "./requests.js";

const BINS = 40;

export async function showDistances({ genuine, impostor, threshold, accept, calibrated_on }, match) {
  const all = [...genuine, ...impostor, match.distance, threshold];
  const [low, high] = [0.95 * Math.min(...all), 1.05 * Math.max(...all) || 1];
  const width = (high - low) / BINS;
  const histogram = (name, distances, color) => {
    const y = Array(BINS).fill(0);
    for (const distance of distances) y[Math.floor((distance - low) / width)] += 1 / distances.length;
    const x = y.map((_, bin) => low + (bin + 0.5) * width);
    return { name, x, y, mode: "lines", line: { color, shape: "hvh", width: 1.5 }, fill: "tozeroy", fillcolor: `${color}/0.2`, hoverinfo: "skip" };
  };
  const marks = [[match.distance, "This one", "solid", 1], ...(accept === "threshold" ? [[threshold, "Threshold", "dot", 0.86]] : [])];
  const same = calibrated_on === "labels" ? "walker" : "cluster";
  const share = (distances, holds) => (distances.some(holds) ? percent(distances.filter(holds).length / distances.length) : "none");
  const note = [
    impostor.length && `Of pairs from two ${same}s, ${share(impostor, (distance) => distance <= match.distance)} are this near.`,
    genuine.length && `Of pairs from one ${same}, ${share(genuine, (distance) => distance > match.distance + 1e-4)} are further apart.`,
  ];
  document.getElementById("distances-note").textContent = note.filter(Boolean).join(" ") || "The study has too few recordings to tell.";
  const traces = [histogram(`Same ${same}`, genuine, "--for"), histogram(`Different ${same}s`, impostor, "--muted")];
  const tallest = Math.max(...traces.flatMap((trace) => trace.y)) || 1;
  await chart(
    document.getElementById("distances"),
    traces,
    {
      xaxis: { title: { text: "Distance" }, range: [low, high], fixedrange: true, showgrid: false },
      yaxis: { visible: false, fixedrange: true, range: [0, 1.45 * tallest] },
      shapes: marks.map(([x, , dash, y1]) => ({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1, line: { color: "--ink", width: 1.5, dash } })),
      annotations: marks.map(([x, text, , y]) => ({ x, y, text, yref: "paper", yanchor: "top", xanchor: x > (low + high) / 2 ? "right" : "left", showarrow: false })),
    },
  );
}
