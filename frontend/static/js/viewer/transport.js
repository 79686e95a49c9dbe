// Ties the buttons of parts/transport.html, and the keyboard, to a clock.

/** Space plays, arrows step (by a second with Shift), Home rewinds: anywhere in `keyboard`. */
export function connectTransport(bar, clock, keyboard = bar) {
  const control = (name) => bar.querySelector(`[data-${name}]`);
  const toggle = () => (clock.playing ? clock.pause() : clock.play());
  const [play, scrubber, speed, readout] = ["play", "scrubber", "speed", "readout"].map(control);

  play.addEventListener("click", toggle);
  control("back").addEventListener("click", () => clock.step(-1));
  control("forward").addEventListener("click", () => clock.step(1));
  speed.addEventListener("change", () => (clock.speed = Number(speed.value)));
  scrubber.addEventListener("input", () => clock.seek(scrubber.value / clock.fps));

  keyboard.addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    const taken = `select, textarea, input:not([data-scrubber]), .table-scroll${key === " " ? ", button, summary" : ""}`;
    if (target.matches(taken) || event.altKey || event.ctrlKey || event.metaKey) return;
    if (target.closest("dialog") !== bar.closest("dialog")) return;
    const frames = shiftKey ? Math.round(clock.fps) : 1;
    const actions = { " ": toggle, ArrowLeft: () => clock.step(-frames), ArrowRight: () => clock.step(frames), Home: () => clock.seek(0) };
    if (!actions[key]) return;
    event.preventDefault();
    actions[key]();
  });

  clock.watch((timeS) => {
    play.ariaLabel = clock.playing ? "Pause" : "Play";
    scrubber.max = Math.round(clock.durationS * clock.fps) - 1;
    scrubber.value = clock.frame;
    readout.textContent = `${clockTime(timeS)} / ${clockTime(clock.durationS)}`;
  });
}

export function clockTime(timeS, decimals = 2) {
  const rounded = Number(timeS.toFixed(decimals));
  const seconds = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${Math.floor(rounded / 60)}:${seconds}`;
}
