// The study's sockets.

const FORBIDDEN = 4403;
const RETRY_MS = 1000;

export const openSocket = (study, name) => new WebSocket(`${location.origin.replace("http", "ws")}/ws/v1/studies/${study}/${name}/`);

/** Hands each message to the handler named by its type, and comes back after a drop. */
export function watch(study, handlers) {
  const socket = openSocket(study, "watch");
  socket.onopen = () => handlers.opened();
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    handlers[message.type]?.(message);
  };
  socket.onclose = ({ code, reason }) => {
    if (code === FORBIDDEN) return handlers.closed(reason);
    handlers.closed("The portal does not answer. Trying again; the sensors keep their frames meanwhile.");
    setTimeout(watch, RETRY_MS, study, handlers);
  };
}
