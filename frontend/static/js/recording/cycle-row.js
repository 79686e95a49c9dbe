// Says what the time cursor is in, a cycle or a rejected candidate, and acts on that cycle.

import { attempt } from "../actions.js";
import { api } from "../api.js";
import { element } from "../dom.js";

const byId = (id) => document.getElementById(id);

export function connectCycleRow(recording, clock, gait, changed) {
  const [exclude, search] = [byId("exclude-cycle"), byId("search-cycle")];
  let span = null;

  clock.watch(() => {
    const current = gait.spans.find(({ start, stop }) => start <= clock.frame && clock.frame < stop);
    if (current === span) return;
    span = current;
    byId("cycle-text").replaceChildren(...describe(span, gait));
    byId("cycle-actions").inert = !span?.number;
    if (exclude) exclude.textContent = span?.excluded ? "Include again" : "Exclude";
    if (search && span) search.search = new URLSearchParams({ recording: recording.id, frame: span.start });
  });

  const goTo = (target) => {
    clock.pause();
    if (target) clock.seek(target.start / clock.fps);
  };
  byId("previous-cycle").addEventListener("click", () => goTo(gait.spans.findLast(({ stop }) => stop <= clock.frame)));
  byId("next-cycle").addEventListener("click", () => goTo(gait.spans.find(({ start }) => start > clock.frame)));

  // Playing on would slip another cycle under a button that the person is about to press.
  for (const type of ["pointerdown", "focusin"]) byId("cycle-actions").addEventListener(type, () => clock.pause());
  byId("use-exemplar")?.addEventListener("click", () => (document.querySelector("#exemplar [name=frame]").value = clock.frame));
  exclude?.addEventListener("click", () =>
    attempt(exclude, async () => {
      await api(`recordings/${recording.id}/exclusions/`, { frame: span.start, excluded: !span.excluded });
      await changed();
    }),
  );
}

function describe(span, { cycles, spans }) {
  const muted = (text) => element("span", { className: "muted" }, text);
  if (!span) return [muted(spans.length ? "No cycle at this moment" : "No cycles")];
  if (!span.number) return [element("strong", {}, "Rejected. "), muted(span.reason)];
  const facts = [`${span.duration_s.toFixed(2)} s`, span.side && `${span.side} foot`, span.excluded && "excluded by hand"];
  return [element("strong", {}, `Cycle ${span.number} of ${cycles.length}`), muted(["", ...facts.filter(Boolean)].join(" · "))];
}
