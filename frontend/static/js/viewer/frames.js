// A skeleton recording's frames, fetched a window at a time so that its length does not matter.

import { api } from "../api.js";
import { toast } from "../dom.js";

const WINDOW = 600;
const KEPT_WINDOWS = 16;
const MOST_ON_THEIR_WAY = 3;
const RETRY_MS = 5000;

export class Frames {
  #windows = new Map(); // by number, oldest first; null while on its way

  /** `recording` has id, fps and frame_count. `loaded` is called whenever a window arrives. */
  constructor(recording, loaded) {
    Object.assign(this, { recording, loaded });
  }

  /** {positions, confidence} at any time, between frames too; null until its window has come. */
  at(timeS) {
    const { fps, frame_count: frameCount } = this.recording;
    const exact = Math.min(Math.max(timeS * fps, 0), frameCount - 1);
    const frame = Math.floor(exact + 1e-6);
    const here = this.#row(frame);
    this.#window(Math.floor(((frame + WINDOW) % frameCount) / WINDOW)); // ahead of need
    if (!here) return null;
    const next = this.#row(Math.min(frame + 1, frameCount - 1)) ?? here;
    const positions = here.positions.map((value, index) => value + (next.positions[index] - value || 0) * (exact - frame));
    return { positions, confidence: here.confidence };
  }

  /** A joint angle in degrees, such as "left_knee"; null where unknown. */
  angle(name, frame) {
    return this.#window(Math.floor(frame / WINDOW))?.angles[name]?.[frame % WINDOW] ?? null;
  }

  #row(frame) {
    const window = this.#window(Math.floor(frame / WINDOW));
    if (!window) return null;
    const row = frame % WINDOW;
    return { positions: window.positions.subarray(row * window.width, (row + 1) * window.width), confidence: window.confidence?.[row] };
  }

  #window(number) {
    if (!this.#windows.has(number)) this.#fetch(number);
    return this.#windows.get(number);
  }

  async #fetch(number) {
    // Scrubbing passes over many windows. Those still wanted are asked for again at each arrival.
    if ([...this.#windows.values()].filter((window) => !window).length >= MOST_ON_THEIR_WAY) return;
    this.#windows.set(number, null);
    if (this.#windows.size > KEPT_WINDOWS) this.#windows.delete(this.#windows.keys().next().value);
    try {
      const { positions, confidence, angles } = await api(`recordings/${this.recording.id}/frames/?start=${number * WINDOW}&count=${WINDOW}`);
      this.floorM ??= floorOf(positions);
      this.#windows.set(number, { positions: packed(positions), width: 3 * positions[0].length, confidence, angles });
      this.loaded();
    } catch (error) {
      toast(error.message, "bad");
      setTimeout(() => this.#windows.delete(number), RETRY_MS);
    }
  }
}

function packed(positions) {
  const values = new Float32Array(positions.length * positions[0].length * 3);
  let index = 0;
  for (const joints of positions) for (const point of joints) for (const value of point) values[index++] = value ?? NaN;
  return values;
}

/** The height of the floor, a sole below the lowest joint. Not every file has it at zero. */
function floorOf(positions) {
  const lowest = positions.map((joints) => Math.min(...joints.map(([, y]) => y ?? Infinity))).filter(Number.isFinite);
  return lowest.length ? lowest.sort((a, b) => a - b)[Math.floor(0.4 * lowest.length)] - 0.025 : undefined;
}
