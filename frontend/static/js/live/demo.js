// Sends a synthetic walk through the senders' socket, as a sensor would.

import { api, ApiError, pause } from "../api.js";
import { openSocket } from "./socket.js";

const WALKERS = 24;
let played = 0;

/** Resolves when the walk is over, or `signal` is aborted. `onReady` gets the stream's id. */
export async function playDemo(study, signal, onReady) {
  const [hello, ...frames] = await api(`streams/demo/?walker=${played++ % WALKERS}`);
  const end = frames.pop();
  const socket = openSocket(study, "stream");
  const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  const ready = await new Promise((resolve, reject) => {
    socket.onopen = () => send(hello);
    socket.onmessage = ({ data }) => resolve(JSON.parse(data));
    socket.onclose = ({ reason }) => reject(new ApiError(reason || "The portal did not take the demo."));
  });
  onReady(ready.stream);
  const startedMs = performance.now();
  for (const frame of frames) {
    const waitMs = startedMs + 1000 * frame.time_s - performance.now();
    if (waitMs > 0) await pause(waitMs);
    if (signal.aborted || socket.readyState !== WebSocket.OPEN) break;
    send(frame);
  }
  send(end);
}
