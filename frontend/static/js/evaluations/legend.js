// One legend for all of a page's figures. Pointing at a method singles it out; pressing hides it.

import { seriesStyle } from "../charts.js";
import { element } from "../dom.js";

const DASHES = { solid: "none", dash: "7 4", dot: "2 3", dashdot: "7 3 2 3" };
const SYMBOLS = {
  circle: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  square: "M-3.5-3.5h7v7h-7z",
  diamond: "M0-5 5 0 0 5-5 0z",
  "triangle-up": "M0-5 5 3h-10z",
  "triangle-down": "M0 5 5-3h-10z",
  cross: "M-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
  x: "M0-2 3-5 5-3 2 0 5 3 3 5 0 2-3 5-5 3-2 0-5-3-3-5z",
};

export class Legend {
  hidden = new Set();
  singled = null;
  #buttons = new Map();

  constructor(node, onChange) {
    Object.assign(this, { node, onChange });
  }

  /** Adds the methods whose first results have come. */
  show(entries) {
    const added = entries.filter(({ method }) => !this.#buttons.has(method));
    for (const entry of added) this.#buttons.set(entry.method, this.#button(entry));
    if (added.length) this.node.replaceChildren(...entries.map(({ method }) => this.#buttons.get(method)));
    this.node.hidden = entries.length < 2;
  }

  #button({ method, name, style }) {
    const single = (chosen) => {
      this.singled = this.hidden.has(chosen) ? null : chosen;
      this.onChange();
    };
    const button = element("button", { className: "small quiet", ariaPressed: "true" }, swatch(style), element("span", {}, name));
    button.onclick = () => {
      if (!this.hidden.delete(method)) this.hidden.add(method);
      button.ariaPressed = String(!this.hidden.has(method));
      single(null);
    };
    button.onpointerenter = button.onfocus = () => single(method);
    button.onpointerleave = button.onblur = () => single(null);
    return button;
  }
}

function swatch(style) {
  const { line, marker } = seriesStyle(style);
  const picture = drawn("svg", { viewBox: "-18 -7 36 14", "aria-hidden": true });
  picture.style.color = `var(${line.color})`;
  picture.append(
    drawn("path", { d: "M-18 0h36", "stroke-width": 2, "stroke-dasharray": DASHES[line.dash] }),
    drawn("path", { d: SYMBOLS[marker.symbol], stroke: "none" }),
  );
  return picture;
}

function drawn(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}
