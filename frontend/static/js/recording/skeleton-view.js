// The 3D view of one recording, and the buttons on it.

import { on } from "../dom.js";
import { Frames } from "../viewer/frames.js";
import { Viewer } from "../viewer/viewer.js";
import { connectMappingEditor } from "./mapping.js";

/** Returns the recording's Frames. */
export function playSkeleton(stage, recording, clock, skeleton) {
  const viewer = new Viewer(stage);
  const body = viewer.addBody(skeleton);
  const frames = new Frames(recording, () => clock.announce());
  const inferredKey = stage.querySelector(".inferred");
  const absent = document.getElementById("no-body");

  clock.watch((timeS) => {
    const frame = frames.at(timeS);
    if (!frame) return;
    body.group.position.y = -(frames.floorM ?? 0);
    body.pose(frame.positions, frame.confidence);
    absent.hidden = body.group.visible;
    if (inferredKey.hidden && frame.confidence?.includes(0.5)) inferredKey.hidden = false;
  });

  const jointsButton = document.getElementById("show-joints");
  const showLayers = () => body.show(jointsButton.ariaPressed === "true" ? "joints" : "figure");
  onToggle(jointsButton, showLayers);
  onToggle(document.getElementById("follow"), (isOn) => {
    viewer.follow = isOn;
    viewer.redraw();
  });
  onToggle(document.getElementById("show-silhouettes"), (isOn) => (document.getElementById("silhouettes").hidden = !isOn));
  on("click", "[data-view]", (button) => viewer.look(button.dataset.view));

  if (document.getElementById("mapping")) connectMappingEditor(recording, viewer, body, clock, showLayers);
  return frames;
}

function onToggle(button, handle) {
  button.addEventListener("click", () => {
    button.ariaPressed = button.ariaPressed !== "true";
    handle(button.ariaPressed === "true");
  });
}
