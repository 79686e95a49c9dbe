// A run's figures, each in a card that stays while the server's results grow.

import { chart, downloadSvg } from "../charts.js";
import { element, pageData } from "../dom.js";
import { Legend } from "./legend.js";
import { plot } from "./plots.js";

const SETTLE_MS = 60;
const section = document.getElementById("figures");
const legend = new Legend(document.getElementById("legend"), drawSoon);
const cards = new Map();
let timer;

/** The figures of one title, of which one is on show. */
class Card {
  node = document.getElementById("figure-card").content.firstElementChild.cloneNode(true);
  canvas = this.node.querySelector(".chart");
  choice = this.node.querySelector("select");
  #drawn;

  constructor(title) {
    this.node.querySelector("h2").textContent = title;
    this.choice.ariaLabel = `What to show of ${title}`;
    this.choice.onchange = () => this.draw();
    this.node.querySelector("button").onclick = () => this.save();
    for (const control of this.node.querySelectorAll("button, a")) control.ariaLabel = `${control.textContent} of ${title}`;
    new ResizeObserver(drawSoon).observe(this.node);
  }

  get figure() {
    return this.figures[this.choice.selectedIndex];
  }

  update(figures) {
    const chosen = this.choice.value;
    if (figures.length !== this.figures?.length) {
      this.choice.replaceChildren(...figures.map(({ key, variant }) => element("option", { value: key, selected: key === chosen }, variant)));
    }
    this.figures = figures;
    this.choice.hidden = figures.length < 2;
    this.node.classList.toggle("wide", figures[0].wide);
  }

  async draw() {
    const { figure, canvas } = this;
    const { traces, layout, height } = plot(figure, legend, canvas.clientWidth);
    const state = JSON.stringify([traces, layout]);
    if (state === this.#drawn) return;
    this.#drawn = state;
    this.node.querySelector("figcaption").textContent = figure.caption;
    this.node.querySelector("a").href = `${section.dataset.export}&item=${encodeURIComponent(figure.key)}`;
    canvas.ariaLabel = `${figure.y_title} by ${figure.x_title}. The CSV has its numbers.`;
    canvas.style.height = `${height}px`;
    await chart(canvas, traces, layout);
  }

  /** A file has no page around it, so it gets a legend of its own. */
  async save() {
    const width = this.figure.wide && this.figure.kind !== "body" ? 1100 : 760;
    const { traces, layout, height } = plot(this.figure, { hidden: legend.hidden }, width, true);
    const unseen = await chart(element("div"), traces, layout);
    await downloadSvg(unseen, `${section.dataset.name}-${this.figure.key}`, { width, height: Math.max(height, 440) });
  }
}

function update() {
  const { figures, legend: entries } = pageData("drawn");
  section.hidden = !figures.length;
  legend.show(figures.some(({ series }) => series.some(({ method }) => method)) ? entries : []);
  const groups = Map.groupBy(figures, ({ title }) => title);
  const isNew = [...groups.keys()].some((title) => !cards.has(title));
  for (const [title, group] of groups) {
    if (!cards.has(title)) cards.set(title, new Card(title));
    cards.get(title).update(group);
  }
  if (isNew) document.getElementById("cards").append(...[...groups.keys()].map((title) => cards.get(title).node));
  drawSoon();
}

function drawSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => cards.forEach((card) => card.draw()), SETTLE_MS);
}

document.addEventListener("refreshed", update);
update();
