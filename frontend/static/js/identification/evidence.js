// How much each body component speaks for or against a match.

import { element } from "../dom.js";
import { componentTitle } from "../silhouettes/names.js";
import { channels } from "./strides.js";

const largest = (components) => Math.max(...Object.values(components).map(Math.abs)) || 1;

/** [r, g, b] by component: the plain figure's colour, drawn towards "for" or "against". */
export function evidenceColours(components) {
  if (!components) return {};
  const plain = channels("--figure");
  return Object.fromEntries(
    Object.entries(components).map(([name, value]) => {
      const share = Math.abs(value) / largest(components);
      return [name, channels(value > 0 ? "--for" : "--against").map((full, at) => Math.round(plain[at] + share * (full - plain[at])))];
    }),
  );
}

export function showEvidence(components, method) {
  const rows = Object.entries(components ?? {}).flatMap(([name, value]) => {
    const bar = element("span", { className: value > 0 ? "for" : "against" });
    bar.style.width = `${(50 * Math.abs(value)) / largest(components)}%`;
    const signed = value.toLocaleString("en", { signDisplay: "exceptZero", minimumFractionDigits: 3 }).replace("-", "−");
    return [element("span", {}, componentTitle(name)), element("span", { className: "track" }, bar), element("span", { className: "number muted" }, signed)];
  });
  document.getElementById("evidence").replaceChildren(...rows);
  const key = (name, text) => element("span", { className: `key ${name}` }, text);
  const note = components
    ? [key("against", "Speaks against"), " ", key("for", "Speaks for")]
    : [`The method ${method} cannot tell the body’s components apart. Signature and components can.`];
  document.getElementById("evidence-note").replaceChildren(...note);
}
