// The Recording page: one clock drives the view, the timeline and the row of cycles.

import { attempt } from "../actions.js";
import { api } from "../api.js";
import { pageData } from "../dom.js";
import { refresh } from "../refresh.js";
import { playSilhouettes } from "../silhouettes/player.js";
import { Clock } from "../viewer/clock.js";
import { connectTransport } from "../viewer/transport.js";
import { connectCycleRow } from "./cycle-row.js";
import { showCurves, showParameters } from "./summary.js";
import { Timeline } from "./timeline.js";

const recording = pageData("recording");
const player = document.getElementById("player");
const stage = player.querySelector(".stage");
const clock = new Clock(recording.frame_count / recording.fps, recording.fps);
const gait = {};

async function loadGait() {
  Object.assign(gait, await api(`recordings/${recording.id}/gait/`));
  const cycles = gait.cycles.map((cycle, index) => ({ ...cycle, number: index + 1 }));
  gait.spans = [...cycles, ...(gait.rejected ?? [])].sort((a, b) => a.start - b.start);
  showParameters(gait.parameters ?? []);
  showCurves(gait, recording.path.replaceAll("/", "-"));
  clock.announce();
}

attempt(stage, async () => {
  const [view] = await Promise.all([recording.kind === "skeleton" ? import("./skeleton-view.js") : null, loadGait()]);
  const frames = view?.playSkeleton(stage, recording, clock, gait.skeleton);
  playSilhouettes(stage.querySelector("[data-silhouettes]"), clock);
  new Timeline(document.getElementById("timeline"), clock, gait, frames);
  connectTransport(player.querySelector(".transport"), clock, document);
  connectCycleRow(recording, clock, gait, () => Promise.all([loadGait(), refresh()]));
  player.inert = false;
  const frame = Number(new URLSearchParams(location.search).get("frame"));
  if (frame) clock.seek(frame / clock.fps);
  else clock.autoplay();
});
