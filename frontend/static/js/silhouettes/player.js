// Plays silhouettes/player.html: frames arrive as sheets, each one image of many frames.

import { api } from "../api.js";
import { element } from "../dom.js";
import { componentTitle } from "./names.js";

const SHEET_FRAMES = 200;

/** Makes the figure follow the clock. It loads nothing while it is hidden. */
export function playSilhouettes(figure, clock) {
  const canvas = figure.querySelector("canvas");
  const context = canvas.getContext("2d");
  const part = (name) => figure.querySelector(`[data-${name}]`);
  const sheetCount = Math.ceil(figure.dataset.frames / SHEET_FRAMES);
  const sheets = new Map(); // null while loading, or after failing
  let visible = false;

  async function load(index) {
    sheets.set(index, null);
    try {
      const sheet = await api(`recordings/${figure.dataset.silhouettes}/silhouettes/?start=${index * SHEET_FRAMES}&count=${SHEET_FRAMES}`);
      const bytes = Uint8Array.from(atob(sheet.png), (character) => character.charCodeAt(0));
      sheets.set(index, { shown: sheet.shown, image: await createImageBitmap(new Blob([bytes])) });
      part("derived").hidden = !sheet.derived;
      part("legend").replaceChildren(...sheet.components.map(legendEntry));
      draw();
    } catch (error) {
      Object.assign(part("problem"), { textContent: error.message, hidden: false });
    }
  }

  function draw() {
    if (!visible) return;
    const frame = Math.min(clock.frame, figure.dataset.frames - 1);
    const [index, row] = [Math.floor(frame / SHEET_FRAMES), frame % SHEET_FRAMES];
    const wanted = [index, (index + 1) % sheetCount];
    for (const other of sheets.keys()) if (Math.abs(other - index) > 2 && !wanted.includes(other)) sheets.delete(other);
    for (const other of wanted) if (!sheets.has(other)) load(other);

    const sheet = sheets.get(index);
    if (!sheet) return;
    const { width, height } = canvas;
    context.clearRect(0, 0, width, height);
    context.drawImage(sheet.image, 0, row * height, width, height, 0, 0, width, height);
    part("blank").hidden = sheet.shown[row];
  }

  clock.watch(draw);
  new ResizeObserver(() => {
    visible = figure.checkVisibility();
    draw();
  }).observe(figure);
}

function legendEntry({ name, colour }) {
  const key = element("span", { className: "key" }, componentTitle(name));
  key.style.setProperty("--key", colour);
  return element("li", {}, key);
}
