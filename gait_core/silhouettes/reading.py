"""From a folder's images to a silhouette recording."""

from collections.abc import Mapping

import numpy as np

from gait_core.errors import ReadError
from gait_core.motion import Note
from gait_core.silhouettes.framing import crop_bodies, facing_from_feet
from gait_core.silhouettes.images import decode_frames
from gait_core.silhouettes.labels import HEIGHT, WIDTH
from gait_core.silhouettes.sequence import Pass, Silhouettes
from gait_core.silhouettes.splitting import split_components
from gait_core.silhouettes.tracking import find_runs, split_by_direction, track_body, without_specks

ASSUMED_FPS = 25.0
MAX_FPS = 1000
EDGE_MARGIN = 0.12  # in body heights; nearer the side of the image, the walker is cut off
SHORTEST_PASS_S = 0.5


def read_silhouettes(
    name: str, frames: Mapping[str, bytes], fps: float | None = None
) -> Silhouettes:
    """Read one sequence from its images, given by path."""
    notes = []
    if fps is None:
        fps = ASSUMED_FPS
        notes.append(Note("fps", f"Images carry no frame rate, so {fps:g} Hz is assumed."))
    if not 0 < fps <= MAX_FPS:
        raise ReadError(name, f"the frame rate must be above 0 and at most {MAX_FPS} Hz")
    numbers, images = decode_frames(name, frames)
    ticks = _ticks(numbers)
    highest = images.max(axis=(1, 2))
    derived = bool(np.sum(highest == 1) >= np.sum(highest > 1))
    if derived:
        np.minimum(images, 1, out=images)
        text = (
            "The images are binary masks, so the components are derived from body proportions. "
            "Left and right are merged, and so are the arms and the torso."
        )
        notes.append(Note("components", text))

    labels = np.zeros((len(images), HEIGHT, WIDTH), np.uint8)
    passes = []
    masks = without_specks(images)
    for run in find_runs(masks, ticks, fps):
        track = track_body(masks[run], ticks[run], fps)
        bodies = crop_bodies(images[run], track, derived)
        clearance = np.minimum(track.centre, images.shape[2] - track.centre) / track.height
        for stretch, travel in split_by_direction(track, ticks[run], fps):
            direction = travel or facing_from_feet(bodies[stretch])
            facing_right = bodies[stretch, :, ::direction]
            labels[run[stretch]] = split_components(facing_right) if derived else facing_right
            whole = run[stretch][clearance[stretch] > EDGE_MARGIN]
            if len(whole) >= SHORTEST_PASS_S * fps:
                passes.append(Pass(int(whole[0]), int(whole[-1]) + 1, direction))
    if not labels.any():
        raise ReadError(name, "no image shows a body: they are blank, or the figure is too small")
    return Silhouettes(labels, ticks, float(fps), tuple(passes), derived, tuple(notes))


def _ticks(numbers: np.ndarray) -> np.ndarray:
    """Frame numbers may count in any steady step, or be time stamps."""
    steps = np.diff(numbers)
    usual = np.quantile(steps, 0.25, method="lower") if len(steps) else 1
    return np.concatenate([[0], np.maximum(1, np.rint(steps / usual)).cumsum()]).astype(np.int64)
