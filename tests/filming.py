"""Synthetic walks filmed from the side, as label images."""

from functools import cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

from gait_core.silhouettes import LABELS
from gait_core.synthetic import SyntheticWalker

FPS = 25
PIXELS_PER_M = 60


def _limbs(side):
    chains = {"thigh": "hip knee", "lower_leg": "knee ankle foot", "arm": "shoulder elbow hand"}
    return [
        (f"{side}_{part}", [f"{side}_{joint}" for joint in joints.split()], width)
        for (part, joints), width in zip(chains.items(), (9, 7, 5), strict=True)
    ]


STROKES = [
    *_limbs("left"),
    ("torso", ["pelvis", "neck"], 15),
    ("head", ["neck", "head"], 11),
    *_limbs("right"),
]


@cache
def film(walker=None, take=0, duration_s=4):
    """(frames, 140, columns) labels of a walk to the right. The left foot strikes at phase 0."""
    person = SyntheticWalker() if walker is None else SyntheticWalker.random(walker)
    motion = person.walk(duration_s, FPS, seed=take)
    forward = motion.landmark("pelvis")[:, 2]
    width = int(np.ptp(forward) * PIXELS_PER_M) + 120
    frames = []
    for frame in range(motion.frame_count):
        draw = ImageDraw.Draw(image := Image.new("L", (width, 140)))
        for component, joints, thickness in STROKES:
            _, up, ahead = motion.landmarks(joints)[frame].T
            path = np.c_[60 + (ahead - forward[0]) * PIXELS_PER_M, 130 - up * PIXELS_PER_M]
            draw.line(path.ravel().tolist(), LABELS[component], thickness, "curve")
        frames.append(np.asarray(image))
    return np.array(frames)


def encoded(image, suffix="png"):
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    image.save(data := BytesIO(), Image.registered_extensions()[f".{suffix}"])
    return data.getvalue()


def image_files(frames, folder="walk"):
    """{"walk/0.png": bytes, ...}"""
    return {f"{folder}/{number}.png": encoded(frame) for number, frame in enumerate(frames)}
