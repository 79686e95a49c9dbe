// Plays identification/player.html: one stride, or two side by side and in phase.

import { element } from "../dom.js";
import { colour, onThemeChange } from "../theme.js";
import { Clock } from "../viewer/clock.js";
import { connectTransport } from "../viewer/transport.js";

const STEPS = 32; // of the scrubber, in one stride
const APART_M = 1.5;
const ANKLE_M = 0.04;
const LABEL_LENGTH = 16;

const tail = (text) => (text.length > LABEL_LENGTH ? `…${text.slice(1 - LABEL_LENGTH)}` : text);
export const channels = (token) => colour(token).match(/[\d.]+/g).slice(0, 3).map(Number);

export class StridePlayer {
  #figures = [];
  #colours = () => ({});
  #shown = 0;

  /** `components` lists each body component's landmarks; only `paint` needs it. */
  constructor(root, components = {}) {
    Object.assign(this, { components, stage: root.querySelector(".stage"), clock: new Clock(1, STEPS) });
    connectTransport(root.querySelector(".transport"), this.clock, root);
    this.clock.watch(() => this.#draw());
    onThemeChange(() => this.#draw(true));
  }

  /** `walks` holds `{stride, label}`. All play at the pace of the first. */
  async show(walks) {
    const call = ++this.#shown;
    const isSkeleton = walks[0].stride.kind === "skeleton";
    if (isSkeleton) {
      const { Viewer } = await import("../viewer/viewer.js");
      if (call !== this.#shown) return;
      this.viewer ??= new Viewer(this.stage, { follow: false });
    }
    const before = this.#figures.length;
    for (const figure of this.#figures) figure.remove();
    this.#figures = walks.map((walk) => (isSkeleton ? skeletonFigure(this.viewer, walk) : silhouetteFigure(this.stage, walk)));
    this.stage.querySelector(".stage-hint")?.remove();
    const phase = this.clock.timeS / this.clock.durationS;
    const durationS = walks[0].stride.duration_s;
    Object.assign(this.clock, { durationS, fps: STEPS / durationS, timeS: phase * durationS });
    this.#draw(true);
    this.clock.announce();
    if (isSkeleton) this.#lineUp(walks.length !== before);
    if (!before) this.clock.autoplay();
  }

  /** `colours()` gives [r, g, b] by component, and is asked again when the theme changes. */
  paint(colours) {
    this.#colours = colours;
    this.#draw(true);
  }

  /** Two stand equally far from the camera, so that their heights compare. */
  #lineUp(reframe) {
    const bodies = this.#figures.map((figure) => figure.body);
    if (reframe || !this.ahead) {
      this.ahead = bodies[0].forward();
      this.viewer.look(bodies.length > 1 ? "side" : "angled");
    }
    bodies.forEach((body, place) => body.group.position.addScaledVector(this.ahead, APART_M * ((bodies.length - 1) / 2 - place)));
  }

  #draw(repaint = false) {
    for (const figure of this.#figures) {
      if (repaint) figure.paint(this.#colours(), this.components);
      figure.pose(this.clock.timeS / this.clock.durationS);
    }
  }
}

function skeletonFigure(viewer, { stride, label }) {
  const frames = stride.positions;
  const lowest = Math.min(...frames.flat().map((point) => point[1] ?? 0));
  const body = viewer.addBody(stride.skeleton, { label: tail(label), offset: [0, ANKLE_M - lowest, 0] });
  return {
    body,
    pose(phase) {
      const at = phase * frames.length;
      const [from, to] = [0, 1].map((step) => frames[(Math.floor(at) + step) % frames.length].flat());
      body.pose(from.map((value, index) => (value === null ? null : value + (to[index] - value) * (at % 1))));
    },
    paint(colours, components) {
      const byLandmark = Object.entries(colours).flatMap(([name, rgb]) => components[name].map((landmark) => [landmark, `rgb(${rgb})`]));
      body.paint(Object.fromEntries(byLandmark));
    },
    remove: () => viewer.removeBody(body),
  };
}

function silhouetteFigure(stage, { stride, label }) {
  const [frames, height, width] = stride.shape;
  const labels = Uint8Array.from(atob(stride.labels), (character) => character.charCodeAt(0));
  const canvas = element("canvas", { width, height, role: "img", ariaLabel: `Silhouette of ${label}` });
  const figure = element("figure", { className: "silhouette-stride" }, element("figcaption", { className: "badge" }, label), canvas);
  const image = new ImageData(width, height);
  let palette = [];
  stage.append(figure);
  return {
    pose(phase) {
      const start = (Math.floor(phase * frames + 1e-6) % frames) * width * height;
      for (let pixel = 0; pixel < width * height; pixel++) image.data.set(palette[labels[start + pixel]], 4 * pixel);
      canvas.getContext("2d").putImageData(image, 0, 0);
    },
    paint(colours, components) {
      const names = Object.keys(components); // in the order of their labels, which count from 1
      palette = Array.from({ length: 9 }, (_, value) => [...(colours[names[value - 1]] ?? channels("--muted")), value && 255]);
    },
    remove: () => figure.remove(),
  };
}
