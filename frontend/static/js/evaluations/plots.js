// A report's figure as plotly's traces and layout.

import { band, escapeLabel, seriesStyle } from "../charts.js";
import { bodies } from "./bodies.js";

const HEIGHT = 340;
const FEW = 6; // more bands than this must be fainter
const DIMMED = 0.15;
const LOGARITHMIC = {
  x: { type: "log", dtick: 1, exponentformat: "none" },
  y: { type: "log", dtick: "D2", exponentformat: "none", minorloglabels: "complete" },
};
const SIDE_LEGEND = { orientation: "v", x: 1.02, y: 1, yanchor: "top" };

/**
 * `legend` has the methods that are `hidden` and the one that is `singled` out. A figure that will
 * stand `alone` lists its methods itself.
 */
export function plot(figure, { hidden, singled }, width, alone = false) {
  const series = figure.series
    .filter(({ method }) => !hidden.has(method))
    .map((one) => ({ ...one, dimmed: Boolean(singled && one.method && one.method !== singled), listed: alone || !one.method }));
  const draw = { curve: lines, sweep: lines, histogram, dots, body: bodies }[figure.kind];
  const { traces, layout, height = HEIGHT } = draw({ ...figure, series }, width);
  const showlegend = traces.some((trace) => trace.showlegend);
  return { traces, layout: { showlegend, ...(alone && { legend: SIDE_LEGEND }), ...layout }, height };
}

const axis = (title, more = {}) => ({ title: { text: escapeLabel(title) }, ...more });

function look({ role, style, dimmed, listed, name }) {
  const { line, marker } = seriesStyle(style);
  const byRole = {
    result: { line, marker },
    overlay: { line: { ...line, width: 1 }, marker: { ...marker, symbol: `${marker.symbol}-open` } },
    published: { marker: { symbol: "star-open", size: 8, color: "--ink" } },
    chance: { line: { color: "--line-strong", width: 1.25, dash: "3px,4px" }, marker: { symbol: "line-ns-open", size: 14, color: "--line-strong" } },
  };
  return { name, showlegend: listed, opacity: dimmed ? DIMMED : 1, ...byRole[role] };
}

const spreadText = ({ y, low, high }) => y.map((_, at) => (low?.[at] == null ? "" : ` (${low[at].toPrecision(3)} to ${high[at].toPrecision(3)})`));

function lines(figure) {
  const results = figure.series.filter(({ role }) => role !== "chance");
  const isCrowded = results.filter(({ dimmed }) => !dimmed).length > FEW;
  const bands = results.filter(({ low, dimmed }) => low && !dimmed).map((one) => spreadBand(one, isCrowded ? 0.07 : 0.15));
  const traces = figure.series.map((one) => {
    const styled = look(one);
    return {
      ...styled,
      x: one.x,
      y: one.y,
      mode: one.role === "chance" ? "lines" : "lines+markers",
      marker: { ...styled.marker, size: 6, maxdisplayed: figure.kind === "sweep" ? 11 : 6 },
      text: spreadText(one),
      hovertemplate: `${escapeLabel(figure.x_title)}: %{x:.3~g}<br>${escapeLabel(figure.y_title)}: %{y:.3f}%{text}`,
    };
  });
  const xs = figure.series.flatMap(({ x }) => x);
  const isShortCount = xs.every(Number.isInteger) && Math.max(...xs) - Math.min(...xs) < 8;
  const layout = {
    xaxis: axis(figure.x_title, isShortCount && { dtick: 1 }),
    yaxis: axis(figure.y_title, figure.kind === "curve" && { range: [0, 1.02] }),
  };
  if (figure.logarithmic) Object.assign(layout[`${figure.logarithmic}axis`], LOGARITHMIC[figure.logarithmic]);
  return { traces: [...bands, ...traces], layout };
}

function spreadBand({ x, low, high, style }, alpha) {
  const known = (values) => values.filter((_, at) => low[at] !== null);
  const { color } = seriesStyle(style).line;
  return band(known(x), known(low), known(high), color, { fillcolor: `${color}/${alpha}` });
}

function histogram(figure) {
  const traces = figure.series.map((one) => {
    const color = ["--for", "--muted"][one.style]; // as in a search, and unlike any method
    return {
      ...look(one),
      x: one.x,
      y: one.y,
      mode: "lines",
      line: { color, width: 1.5, shape: "hvh" },
      fill: "tozeroy",
      fillcolor: `${color}/0.25`,
      hovertemplate: "%{x:.3~g}: %{y:.1%} of the pairs",
    };
  });
  return { traces, layout: { xaxis: axis(figure.x_title), yaxis: axis(figure.y_title, { tickformat: ".0%" }) } };
}

/** Values beside names. The names run down the side, or along the foot if many share a wide card. */
function dots(figure, width) {
  const names = [...new Set(figure.series.flatMap(({ x }) => x))];
  const isAcross = names.length > 24 && width > 24 * names.length;
  const [place, value] = isAcross ? ["x", "y"] : ["y", "x"];
  const results = figure.series.filter(({ role }) => ["result", "overlay"].includes(role));
  const sharing = (name) => results.filter(({ x }) => x.includes(name));
  const depth = Math.max(1, ...names.map((name) => sharing(name).length));
  const shift = (one, name) => (!results.includes(one) ? 0 : ((sharing(name).indexOf(one) - (sharing(name).length - 1) / 2) * 0.7) / depth);
  const traces = figure.series.map((one) => {
    const styled = look(one);
    const isLevel = one.role === "chance" && new Set(one.y).size === 1;
    const reach = (ends, sign) => ends.map((end, at) => sign * (end - one.y[at]));
    return {
      ...styled,
      [place]: isLevel ? [-0.5, names.length - 0.5] : one.x.map((name) => names.indexOf(name) + shift(one, name)),
      [value]: isLevel ? [one.y[0], one.y[0]] : one.y,
      mode: isLevel ? "lines+markers" : "markers", // unseen markers keep a level off the axis
      marker: { ...styled.marker, size: styled.marker.size + (isAcross ? 0 : 2), opacity: isLevel ? 0 : 1 },
      showlegend: one.listed && !(one.method && one.x.length === 1 && one.x[0] === one.name),
      ...(one.low && { [`error_${value}`]: { array: reach(one.high, 1), arrayminus: reach(one.low, -1), color: styled.marker.color, thickness: 1.25, width: 0 } }),
      customdata: one.x.map(escapeLabel),
      text: spreadText(one),
      hovertemplate: isLevel ? `%{${value}:.3~f}` : `%{customdata}: %{${value}:.3f}%{text}`,
    };
  });
  const ends = [-0.5, names.length - 0.5];
  const longest = Math.floor(width / 18);
  const ticks = {
    tickvals: [...names.keys()],
    ticktext: names.map((name) => escapeLabel(name.length > longest ? `${name.slice(0, longest)}…` : name)),
    tickfont: { color: "--ink" },
    range: isAcross ? ends : ends.toReversed(),
    fixedrange: true,
    ...(isAcross && { tickangle: -50 }),
  };
  return {
    traces,
    layout: { [`${place}axis`]: ticks, [`${value}axis`]: axis(figure.y_title) },
    height: isAcross ? 460 : Math.max(HEIGHT, 90 + names.length * (16 + 5 * depth)),
  };
}
