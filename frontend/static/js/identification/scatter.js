// Points on a canvas, to pan, zoom and pick. SVG is too slow for ten thousand of them.

import { colour, onThemeChange } from "../theme.js";

const MARGIN_PX = 20;
const REACH_PX = 14;
const DRAG_PX = 4;
const ROUND_FROM_PX = 2; // smaller points are squares, which look the same and draw far faster
const MOST_ZOOM = 60;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Scatter {
  /** Each has x and y. */
  points = [];
  /** Each has x, y and `text`. */
  captions = [];
  chosen = null;
  #view = { zoom: 1, x: 0, y: 0 };
  #bounds = { x: 0, y: 0, width: 2, height: 2 };
  #layers = [];
  #request;

  /** `frame` holds the canvas, a `.stage-label` and the `data-zoom` buttons. */
  constructor(frame, { describe, onChoose }) {
    Object.assign(this, { describe, onChoose, canvas: frame.querySelector("canvas"), tip: frame.querySelector(".stage-label") });
    for (const button of frame.querySelectorAll("[data-zoom]")) button.addEventListener("click", () => this.#zoom(Number(button.dataset.zoom)));
    this.#listen();
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    onThemeChange(() => this.redraw());
  }

  show(points) {
    const range = (axis) => [Math.min, Math.max].map((extreme) => extreme(...points.map((point) => point[axis])));
    const [[left, right], [top, bottom]] = [range("x"), range("y")];
    this.#bounds = { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left + 0.1, height: bottom - top + 0.1 };
    this.points = points;
  }

  /** `colourOf(point)` is a colour or a token, or "" to dim the point. */
  paint(colourOf) {
    this.#layers = [...Map.groupBy(this.points, colourOf)].sort(([a], [b]) => Boolean(a) - Boolean(b));
    this.redraw();
  }

  redraw() {
    this.#request ??= requestAnimationFrame(() => {
      this.#request = null;
      this.#draw();
    });
  }

  /** Returns the function from a point to its [x, y] on the canvas. */
  #projection() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [bounds, view] = [this.#bounds, this.#view];
    const scaleX = (view.zoom * (width - 2 * MARGIN_PX)) / bounds.width;
    const scaleY = (view.zoom * (height - 2 * MARGIN_PX)) / bounds.height;
    return ({ x, y }) => [width / 2 + view.x + (x - bounds.x) * scaleX, height / 2 + view.y + (y - bounds.y) * scaleY];
  }

  #draw() {
    const { canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const project = this.#projection();
    const radius = Math.min(6, Math.max(1.5, 0.14 * Math.sqrt((width * height * this.#view.zoom) / this.points.length)));
    const dot = (x, y, size) => {
      context.beginPath();
      context.arc(x, y, size, 0, 2 * Math.PI);
    };
    for (const [shade, points] of this.#layers) {
      Object.assign(context, { globalAlpha: shade ? 0.85 : 0.25, fillStyle: colour(shade || "--line-strong") });
      for (const point of points) {
        const [x, y] = project(point);
        if (x < -radius || y < -radius || x > width + radius || y > height + radius) continue;
        if (radius < ROUND_FROM_PX) context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        else {
          dot(x, y, radius);
          context.fill();
        }
      }
    }
    Object.assign(context, { globalAlpha: 1, lineWidth: 2, strokeStyle: colour("--ink"), fillStyle: colour("--ink") });
    if (this.chosen) {
      dot(...project(this.chosen), radius + 4);
      context.stroke();
    }
    Object.assign(context, { font: "500 12px Instrument Sans, sans-serif", textAlign: "center" });
    for (const caption of this.captions) {
      const [x, y] = project(caption);
      context.fillText(caption.text, x, y - radius - 6);
    }
  }

  #listen() {
    const { canvas } = this;
    let press = null;
    canvas.addEventListener("pointerdown", (event) => {
      press = { x: event.offsetX, y: event.offsetY, view: { ...this.#view }, isDrag: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
      if (!press) return this.#hint(this.#nearest(offsetX, offsetY));
      press.isDrag ||= Math.hypot(offsetX - press.x, offsetY - press.y) > DRAG_PX;
      if (press.isDrag) this.#move(this.#view.zoom, press.view.x + offsetX - press.x, press.view.y + offsetY - press.y);
    });
    canvas.addEventListener("pointerup", ({ offsetX, offsetY }) => {
      if (press && !press.isDrag) this.#choose(this.#nearest(offsetX, offsetY));
      press = null;
    });
    canvas.addEventListener("pointercancel", () => (press = null));
    canvas.addEventListener("pointerleave", () => this.#hint(null));
    canvas.addEventListener("wheel", (event) => {
      if (document.activeElement !== canvas && !event.ctrlKey) return; // until then it scrolls the page
      event.preventDefault();
      this.#zoom(Math.exp(-event.deltaY / 400), event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);
    }, { passive: false });
    canvas.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.#choose(this.chosen ? this.#towards(...ARROWS[event.key]) : this.points[0]);
    });
  }

  /** About a place, given from the canvas's middle. */
  #zoom(factor, x = 0, y = 0) {
    const view = this.#view;
    const zoom = Math.min(MOST_ZOOM, Math.max(1, view.zoom * factor));
    this.#move(zoom, x + ((view.x - x) * zoom) / view.zoom, y + ((view.y - y) * zoom) / view.zoom);
  }

  #move(zoom, x, y) {
    const within = (shift, size) => Math.min(Math.abs(shift), ((zoom - 1) * size) / 2) * Math.sign(shift);
    this.#view = { zoom, x: within(x, this.canvas.clientWidth), y: within(y, this.canvas.clientHeight) };
    this.canvas.style.touchAction = zoom > 1 ? "none" : "";
    this.#hint(null);
    this.redraw();
  }

  #nearest(x, y) {
    const project = this.#projection();
    return this.#cheapest((point) => {
      const [pointX, pointY] = project(point);
      return Math.hypot(pointX - x, pointY - y);
    }, REACH_PX);
  }

  #towards(right, down) {
    return this.#cheapest((point) => {
      const [x, y] = [point.x - this.chosen.x, point.y - this.chosen.y];
      const ahead = x * right + y * down;
      return ahead > 0 ? ahead + 2 * Math.abs(x * down - y * right) : Infinity;
    });
  }

  #cheapest(costOf, least = Infinity) {
    let best = null;
    for (const point of this.points) {
      const cost = costOf(point);
      if (cost < least) [best, least] = [point, cost];
    }
    return best;
  }

  #hint(point) {
    this.tip.hidden = !point;
    this.canvas.style.cursor = point ? "pointer" : "";
    if (!point) return;
    const [x, y] = this.#projection()(point);
    this.tip.textContent = this.describe(point);
    const side = x > this.canvas.clientWidth / 2 ? "calc(-100% - 10px)" : "10px";
    this.tip.style.transform = `translate(${x}px, ${y}px) translate(${side}, -50%)`;
  }

  #choose(point) {
    if (!point) return;
    this.chosen = point;
    this.redraw();
    this.onChoose(point);
  }
}
