"""Short pieces of any motion, for recognition without a whole stride."""

import numpy as np

from gait_core.cycles.cycle import Cycle
from gait_core.cycles.legs import follow_legs
from gait_core.cycles.normalisation import body_poses
from gait_core.errors import GaitError
from gait_core.motion import Motion


def cut_clips(motion: Motion, frames: int = 6) -> list[Cycle]:
    """Consecutive clips, walking or not, each turned to the heading of the motion around it.

    Left out are a last piece that is too short, and clips in which a leg is missing.
    """
    if frames < 1:
        raise GaitError("a clip needs at least 1 frame")
    if motion.frame_count < frames or (legs := follow_legs(motion)) is None:
        return []
    pieces = np.arange(motion.frame_count // frames * frames).reshape(-1, frames)
    pieces = pieces[legs.seen[pieces].all(axis=1)]
    poses, views = body_poses(motion, legs, pieces)
    return [
        Cycle(start, start + frames, None, frames / motion.fps, pose, motion.skeleton, view)
        for start, pose, view in zip(pieces[:, 0].tolist(), poses, views, strict=True)
    ]
