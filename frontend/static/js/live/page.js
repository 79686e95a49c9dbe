// The Live page: one sensor at a time, out of all that send to the study.

import { attempt } from "../actions.js";
import { element, on } from "../dom.js";
import { refresh } from "../refresh.js";
import { headline, showBodies } from "./bodies.js";
import { playDemo } from "./demo.js";
import { watch } from "./socket.js";
import { Stage } from "./stage.js";

const SILENCE_MS = 10_000; // a sensor's status comes each second

const byId = (id) => document.getElementById(id);
const { study } = byId("live").dataset;
const stage = new Stage(byId("live").querySelector(".stage"));
const sensors = new Map(); // by stream: its status, its tab, and the timer that drops it
let chosen;
let demo;

function heard(status) {
  const { stream } = status;
  const before = sensors.get(stream);
  const tab = before?.tab ?? byId("sensors").appendChild(element("button", { onclick: () => choose(stream) }));
  tab.textContent = [status.sensor, status.site].filter(Boolean).join(" · ");
  clearTimeout(before?.timer);
  sensors.set(stream, { status, tab, timer: setTimeout(forget, SILENCE_MS, stream) });
  const known = before?.status.bodies.map(({ track }) => track) ?? [];
  if (status.bodies.some(({ track }) => track && !known.includes(track))) listTracks();
  if (!before) choose(chosen ?? stream);
  else if (stream === chosen) showSensor(status);
}

function forget(stream) {
  clearTimeout(sensors.get(stream)?.timer);
  sensors.get(stream)?.tab.remove();
  sensors.delete(stream);
  choose(sensors.has(chosen) ? chosen : sensors.keys().next().value);
  listTracks();
}

/** While any track is unsaved, the list polls by itself. */
function listTracks() {
  if (!document.querySelector("[data-poll]")) refresh();
}

function choose(stream) {
  if (stream !== chosen) stage.clear();
  chosen = stream;
  for (const [id, { tab }] of sensors) tab.ariaPressed = id === chosen;
  byId("sensors").hidden = sensors.size < 2;
  byId("waiting").hidden = sensors.size > 0;
  byId("live").hidden = !sensors.size;
  if (sensors.has(chosen)) showSensor(sensors.get(chosen).status);
}

function showSensor(status) {
  const { stream, sensor, site, walker, capturing } = status;
  byId("sensor-name").textContent = sensor;
  Object.assign(byId("capture-state"), { textContent: capturing ? "Capturing" : "Not stored", className: capturing ? "badge bad" : "badge" });
  byId("fps").textContent = status.fps?.toFixed(1) ?? "–";
  byId("dropped").textContent = status.dropped_frames.toLocaleString("en");
  byId("site").textContent = site || "–";
  showBodies(status);
  stage.label(new Map(status.bodies.map((body, place) => [body.id, headline(body, place)])));
  if (!byId("capture")) return;
  const call = `PATCH streams/${stream}/`;
  byId("capture").textContent = capturing ? "Stop capture" : "Start capture";
  byId("capture").classList.toggle("primary", !capturing);
  Object.assign(byId("capture").dataset, { api: call, body: JSON.stringify({ capturing: !capturing }) });
  Object.assign(byId("edit-sensor").dataset, { call, fill: JSON.stringify({ sensor, site, walker }) });
}

watch(study, {
  status: heard,
  frame: (frame) => frame.stream === chosen && sensors.has(chosen) && stage.show(frame, sensors.get(chosen).status),
  gone: ({ stream }) => forget(stream),
  opened: () => (byId("offline").hidden = true),
  closed(reason) {
    Object.assign(byId("offline"), { textContent: reason, hidden: false });
    for (const stream of sensors.keys()) forget(stream);
  },
});

on("api-done", "#capture", (button, { detail: { id, capturing } }) => sensors.has(id) && heard({ ...sensors.get(id).status, capturing }));

on("click", "#demo", async (button) => {
  if (demo) return demo.abort();
  const text = button.lastElementChild;
  const offer = text.textContent;
  [demo, text.textContent] = [new AbortController(), "Stop the demo"];
  await attempt(byId("waiting"), () => playDemo(study, demo.signal, choose));
  [demo, text.textContent] = [null, offer];
});

on("click", "[data-source]", (button) => {
  const { source } = button.dataset;
  byId("source").textContent = source;
  for (const other of button.parentElement.children) other.ariaPressed = other === button;
  for (const advice of document.querySelectorAll("[data-for-source]")) advice.hidden = advice.dataset.forSource !== source;
});

on("api-done", "#new-token", (button, { detail }) => {
  byId("token").textContent = detail.key;
  button.disabled = true;
});
