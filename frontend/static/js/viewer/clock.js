// The one time cursor that views, curves and bars follow.

export class Clock {
  timeS = 0;
  speed = 1;
  playing = false;
  #listeners = new Set();
  #request;

  /** Loops over `durationS`, and steps by one frame at `fps`. */
  constructor(durationS, fps = 30) {
    Object.assign(this, { durationS, fps });
  }

  get frame() {
    return Math.floor(this.timeS * this.fps + 1e-6);
  }

  /** Calls `listener(timeS)` now and at every change. */
  watch(listener) {
    this.#listeners.add(listener);
    listener(this.timeS);
  }

  seek(timeS) {
    this.timeS = Math.max(0, Math.min(timeS, this.durationS - 1 / this.fps));
    this.announce();
  }

  step(frames) {
    this.pause();
    this.seek((this.frame + frames) / this.fps);
  }

  play() {
    if (this.playing) return;
    this.playing = true;
    let beforeMs;
    const tick = (nowMs) => {
      const elapsedS = Math.min((nowMs - (beforeMs ?? nowMs)) / 1000, 0.25); // a hidden tab gets no ticks
      beforeMs = nowMs;
      this.timeS = (this.timeS + elapsedS * this.speed) % this.durationS;
      this.#request = requestAnimationFrame(tick);
      this.announce();
    };
    this.#request = requestAnimationFrame(tick);
    this.announce();
  }

  /** Plays, unless the person has asked their system for less motion. */
  autoplay() {
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.play();
  }

  pause() {
    this.playing = false;
    cancelAnimationFrame(this.#request);
    this.announce();
  }

  announce() {
    for (const listener of this.#listeners) listener(this.timeS);
  }
}
