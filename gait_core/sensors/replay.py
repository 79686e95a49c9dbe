"""Recorded motion, played as if a sensor saw it."""

import time
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence

from gait_core.motion import Motion
from gait_core.sensors.feed import MOST_BODIES, Body, Feed, Frame, Layout


def replay(motions: Sequence[Motion], speed: float = 1.0) -> list[Feed]:
    """One feed; or several, where the bodies are too many or differ in their joints or rate."""
    alike = defaultdict(list)
    for motion in motions:
        alike[motion.joints, motion.fps].append(motion)
    return [
        _feed(group[start : start + MOST_BODIES], speed)
        for group in alike.values()
        for start in range(0, len(group), MOST_BODIES)
    ]


def _feed(motions: Sequence[Motion], speed: float) -> Feed:
    bodies = {str(number): motion for number, motion in enumerate(motions, 1)}
    viewpoints = {
        body: motion.sensor_position.tolist()
        for body, motion in bodies.items()
        if motion.sensor_position is not None
    }
    layout = Layout(motions[0].skeleton, motions[0].fps, is_clean=True, viewpoints=viewpoints)
    return Feed("Replay", layout, paced(_frames(bodies, layout.fps), speed))


def _frames(bodies: dict[str, Motion], fps: float) -> Iterator[Frame]:
    """Bodies enter by the file's clock, but nobody waits through an empty scene."""
    first_s = min(motion.clock_s or 0 for motion in bodies.values())
    starts, end = {}, 0
    for body, motion in sorted(bodies.items(), key=lambda item: item[1].clock_s or 0):
        starts[body] = min(round(((motion.clock_s or 0) - first_s) * fps), end)
        end = max(end, starts[body] + motion.frame_count)
    for tick in range(end):
        seen = [
            Body(body, one.positions[at], None if one.confidence is None else one.confidence[at])
            for body, one in bodies.items()
            if 0 <= (at := tick - starts[body]) < one.frame_count
        ]
        yield Frame(tick / fps, seen)


def paced(frames: Iterator[Frame], speed: float) -> Generator[Frame]:
    """Give each frame when it is due. Their times count from 0."""
    started = time.monotonic()
    for frame in frames:
        time.sleep(max(0, started + frame.time_s / speed - time.monotonic()))
        yield frame
