// The one way to plotly: loaded when first needed, themed, and with nothing sent anywhere.

import { colour, inLightTheme, onThemeChange, translucent } from "./theme.js";

const COLOURS = 6;
const DASHES = ["solid", "dash", "dot", "dashdot"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x"];
const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };
const FONT = "Instrument Sans, Helvetica, Arial, sans-serif";
const FILE_MARGIN = { t: 20, r: 20, b: 60, l: 68 }; // with no card around it

const drawn = new Map();
let loading;

/** Plotly reads tags in every label, so all text from users goes through this. */
export const escapeLabel = (text) =>
  String(text).replace(/[&<>$%]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The look of the nth series. No two of the first 24 share both colour and dash. */
export function seriesStyle(index) {
  const color = `--series-${(index % COLOURS) + 1}`;
  return {
    line: { color, width: 2, dash: DASHES[Math.floor(index / COLOURS) % DASHES.length] },
    marker: { color, size: 7, symbol: SYMBOLS[index % SYMBOLS.length] },
  };
}

/** A shaded band from `low` to `high`, to go under a line. */
export function band(x, low, high, token, extra = {}) {
  return {
    x: [...x, ...x.toReversed()],
    y: [...high, ...low.toReversed()],
    mode: "none",
    fill: "toself",
    fillcolor: `${token}/0.16`,
    hoverinfo: "skip",
    showlegend: false,
    ...extra,
  };
}

/**
 * Draws or redraws plotly traces in `node`, and resolves to it, ready for `.on("plotly_click")`.
 * Any colour may be a token ("--accent", or "--accent/0.2" for see-through), and then follows the
 * theme. Each trace's `name` is escaped here; other labels are the caller's to escape.
 */
export async function chart(node, traces, layout = {}) {
  if (!drawn.has(node)) resizing.observe(node);
  drawn.set(node, [traces, layout]);
  const Plotly = await (loading ??= load());
  const named = traces.map((trace) => (trace.name ? { ...trace, name: escapeLabel(trace.name) } : trace));
  return Plotly.react(node, themed(named), themed({ template: { layout: LOOK }, ...layout }), CONFIG);
}

/** Saves a chart on white, whatever the theme. `changes` are made to its layout, size included. */
export async function downloadSvg(node, filename, changes = {}) {
  const Plotly = await loading;
  const [traces, layout] = drawn.get(node);
  const figure = inLightTheme(() => ({
    data: themed(traces.map((trace, index) => ({ ...trace, name: node.data[index].name, visible: node.data[index].visible }))),
    layout: themed({ template: { layout: { ...LOOK, margin: FILE_MARGIN } }, ...layout, paper_bgcolor: "white", ...changes }),
  }));
  await Plotly.downloadImage(figure, { format: "svg", filename, width: changes.width ?? 720, height: changes.height ?? 480 });
}

const AXIS = {
  automargin: true,
  gridcolor: "--line",
  linecolor: "--line-strong",
  zeroline: false,
  ticklabelstandoff: 4,
  tickfont: { color: "--muted" },
  title: { standoff: 10, font: { size: 12, color: "--muted" } },
};

const LOOK = {
  font: { family: FONT, size: 12, color: "--ink" },
  paper_bgcolor: "--surface/0",
  plot_bgcolor: "--surface/0",
  colorway: Array.from({ length: COLOURS }, (_, index) => seriesStyle(index).line.color),
  margin: { t: 8, r: 12, b: 8, l: 8 },
  xaxis: { ...AXIS, showline: true },
  yaxis: AXIS,
  legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
  hovermode: "closest",
  hoverlabel: { bgcolor: "--surface", bordercolor: "--line-strong", font: { family: FONT, color: "--ink" }, namelength: -1 },
};

/** A copy with each token under a colour's key replaced by its present value. */
function themed(value, key = "") {
  if (Array.isArray(value)) return value.map((item) => themed(item, key));
  if (value?.constructor === Object) {
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, themed(item, name)]));
  }
  if (typeof value !== "string" || !key.includes("color") || !value.startsWith("--")) return value;
  const [token, alpha] = value.split("/");
  return alpha ? translucent(token, alpha) : colour(token);
}

/** Plotly adds its style sheets as it loads. The page's nonce lets them past the security policy. */
async function load() {
  const { nonce } = document.querySelector("script[type=importmap]");
  const create = document.createElement.bind(document);
  document.createElement = (tag, options) => Object.assign(create(tag, options), tag === "style" && { nonce });
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(create("script"), { src: import.meta.resolve("plotly"), onload, onerror }));
  });
  delete document.createElement;
  return window.Plotly;
}

const resizing = new ResizeObserver((entries) => {
  for (const { target } of entries) if (target.layout && target.offsetParent) window.Plotly.Plots.resize(target);
});

onThemeChange(() => {
  for (const [node, figure] of drawn) {
    if (node.isConnected) chart(node, ...figure);
    else drawn.delete(node);
  }
});
