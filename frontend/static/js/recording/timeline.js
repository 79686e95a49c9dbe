// The seconds around the time cursor: cycles, foot contacts and joint angles, on one canvas.
// It is redrawn at every frame, which a chart library is too slow for.

import { colour, onThemeChange, translucent } from "../theme.js";
import { clockTime } from "../viewer/transport.js";

const GUTTER = 46; // pixels, for the lanes' names
const AXIS = 18;
const CYCLES = { top: 2, height: 24 };
const FEET = { top: 33, height: 14 };
const ANGLES_TOP = 54;
const PIXELS_A_SECOND = 95;
const MOST_FRAMES = 3000;
const LONGEST_STANCE_S = 2;
const SIDES = ["left", "right"];
// Degrees. A lane starts with the range of a usual walk, and widens to what it has shown.
const USUAL = { Hip: [-20, 35], Knee: [0, 65], Ankle: [-20, 15] };

export class Timeline {
  startS = 0;
  isDragging = false;
  ranges = structuredClone(USUAL);

  /** Without `frames` it has only the lane of cycles. */
  constructor(canvas, clock, gait, frames) {
    Object.assign(this, { canvas, clock, gait, frames, pen: canvas.getContext("2d") });
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
    clock.watch(() => this.#draw());
    onThemeChange(() => this.#draw());
    document.fonts.ready.then(() => this.#draw());

    const seek = ({ offsetX }) => clock.seek(this.#timeAt(Math.min(Math.max(offsetX, GUTTER - 8), this.width + 8)));
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.isDragging = true;
      clock.pause();
      seek(event);
    });
    canvas.addEventListener("lostpointercapture", () => (this.isDragging = false));
    canvas.addEventListener("pointermove", (event) => {
      if (this.isDragging) return seek(event);
      const frame = this.#timeAt(event.offsetX) * clock.fps;
      canvas.title = gait.spans.find(({ start, stop }) => start <= frame && frame < stop)?.reason ?? "";
    });
  }

  #x = (timeS) => GUTTER + ((timeS - this.startS) / this.spanS) * (this.width - GUTTER);
  #timeAt = (x) => this.startS + ((x - GUTTER) / (this.width - GUTTER)) * this.spanS;

  #resize() {
    const { canvas, clock } = this;
    if (!canvas.clientWidth) return;
    Object.assign(this, { width: canvas.clientWidth, height: canvas.clientHeight });
    Object.assign(canvas, { width: this.width * devicePixelRatio, height: this.height * devicePixelRatio });
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.spanS = Math.min(clock.durationS, this.width / PIXELS_A_SECOND, MOST_FRAMES / clock.fps);
    this.#draw();
  }

  #draw() {
    const { pen, clock, spanS } = this;
    const isOutside = clock.timeS < this.startS || clock.timeS > this.startS + spanS;
    if (isOutside && !this.isDragging) this.startS = clock.timeS - 0.4 * spanS;
    // The cursor pushes the window along: early in playback, to show what comes next.
    const earliest = clock.timeS - spanS * (clock.playing ? 0.6 : 1);
    this.startS = Math.max(0, Math.min(Math.max(this.startS, earliest), clock.timeS, clock.durationS - spanS));

    pen.clearRect(0, 0, this.width, this.height);
    Object.assign(pen, { font: '500 11px "Instrument Sans", sans-serif', textBaseline: "middle", lineJoin: "round" });
    const lanes = this.frames ? this.#angleLanes() : [];
    this.#drawAxis();
    this.#drawCycles();
    if (this.frames) this.#drawFeet();
    for (const lane of lanes) this.#drawAngles(lane);

    pen.clearRect(0, 0, GUTTER - 1, this.height - AXIS);
    this.#text("Cycles", 0, CYCLES.top + CYCLES.height / 2);
    if (this.frames) this.#text("Stance", 0, FEET.top + FEET.height / 2);
    for (const lane of lanes) this.#drawReadout(lane);
    this.#box(this.#x(clock.timeS) - 0.75, 0, 1.5, this.height - AXIS, colour("--ink"));
  }

  /** A joint gets no lane when the cycles give curves of others but none of it, as of a Kinect's ankle. */
  #angleLanes() {
    const curves = Object.keys(this.gait.curves ?? {});
    const names = Object.keys(USUAL).filter((name) => !curves.length || curves.some((curve) => curve.endsWith(name.toLowerCase())));
    const height = (this.height - AXIS - ANGLES_TOP) / names.length;
    return names.map((name, row) => ({ name, top: ANGLES_TOP + row * height, height }));
  }

  #drawAxis() {
    for (let second = Math.ceil(this.startS); second < this.startS + this.spanS; second++) {
      const x = this.#x(second);
      if (this.frames) this.#box(x, ANGLES_TOP, 1, this.height - AXIS - ANGLES_TOP, colour("--line"));
      if (x < this.width - 16) this.#text(clockTime(second, 0), x, this.height - 7, "--muted", "center");
    }
  }

  #drawCycles() {
    const { top, height } = CYCLES;
    this.#box(GUTTER, top + height / 2, this.width - GUTTER, 1, colour("--line"));
    for (const { start, stop, number, excluded, reason } of this.gait.spans) {
      const [left, right] = [start, stop].map((frame) => this.#x(frame / this.clock.fps));
      if (right < GUTTER || left > this.width) continue;
      const isCurrent = start <= this.clock.frame && this.clock.frame < stop;
      const kept = isCurrent ? ["--accent", "--on-accent"] : ["--accent-soft", "--accent"];
      const [fill, ink] = reason ? ["--warn-soft", "--warn"] : excluded ? ["--line", "--muted"] : kept;
      this.#box(left + 1.5, top, right - left - 3, height, colour(fill), 5);
      const label = reason ?? (excluded ? `${number} excluded` : String(number));
      this.#text(this.#fitted(label, right - left - 12), (left + right) / 2, top + height / 2, ink, "center");
    }
  }

  /** A bar from each strike to that foot's off, with a tick at both. */
  #drawFeet() {
    const near = ({ time_s: timeS }) => Math.abs(timeS - this.startS - this.spanS / 2) < this.spanS / 2 + LONGEST_STANCE_S;
    const events = this.gait.events.filter(near);
    SIDES.forEach((side, row) => {
      const top = FEET.top + row * 8;
      events.filter((event) => event.side === side).forEach(({ kind, time_s: timeS }, index, own) => {
        const [x, next] = [this.#x(timeS), own[index + 1]];
        if (kind === "strike" && next?.kind === "off" && next.time_s - timeS < LONGEST_STANCE_S) {
          this.#box(x, top, this.#x(next.time_s) - x, 6, translucent(`--${side}`, 0.4));
        }
        this.#box(x - 1, top, kind === "strike" ? 3 : 1, 6, colour(`--${side}`));
      });
    });
  }

  #drawAngles({ name, top, height }) {
    const { pen, clock } = this;
    const range = this.ranges[name];
    const y = (degrees) => top + height - 4 - ((degrees - range[0]) / (range[1] - range[0])) * (height - 8);
    const last = Math.min(Math.ceil((this.startS + this.spanS) * clock.fps), Math.round(clock.durationS * clock.fps) - 1);
    this.#box(GUTTER, top + height, this.width, 1, colour("--line"));
    for (const side of SIDES) {
      const key = `${side}_${name.toLowerCase()}`;
      pen.beginPath();
      for (let frame = Math.floor(this.startS * clock.fps), isDown = false; frame <= last; frame++) {
        const degrees = this.frames.angle(key, frame);
        if (degrees !== null) {
          range[0] = Math.min(range[0], degrees);
          range[1] = Math.max(range[1], degrees);
          pen[isDown ? "lineTo" : "moveTo"](this.#x(frame / clock.fps), y(degrees));
        }
        isDown = degrees !== null;
      }
      Object.assign(pen, { strokeStyle: colour(`--${side}`), lineWidth: 1.6 }).stroke();
    }
  }

  #drawReadout({ name, top, height }) {
    this.#text(name, 0, top + height / 2 - 12);
    SIDES.forEach((side, row) => {
      const degrees = this.frames.angle(`${side}_${name.toLowerCase()}`, this.clock.frame);
      this.#text(degrees === null ? "–" : `${Math.round(degrees)}°`, 0, top + height / 2 + 1 + 12 * row, `--${side}`);
    });
  }

  #fitted(text, width) {
    const share = width / this.pen.measureText(text).width;
    return share >= 1 ? text : `${text.slice(0, Math.max(0, Math.floor(text.length * share) - 2))}…`;
  }

  #box(x, y, width, height, fill, radius = 0) {
    this.pen.fillStyle = fill;
    this.pen.beginPath();
    this.pen.roundRect(x, y, width, height, radius);
    this.pen.fill();
  }

  #text(text, x, y, token = "--muted", textAlign = "left") {
    Object.assign(this.pen, { fillStyle: colour(token), textAlign }).fillText(text, x, y);
  }
}
