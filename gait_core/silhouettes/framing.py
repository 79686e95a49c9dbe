"""Cropping the tracked body to a standard frame."""

import numpy as np
from PIL import Image
from scipy import ndimage

from gait_core.silhouettes.labels import HEIGHT, WIDTH
from gait_core.silhouettes.tracking import Track

# How far from the midline a piece of a body may be centred, from the head to the feet.
_REACH = HEIGHT * np.interp(np.arange(HEIGHT) / HEIGHT, [0, 0.2, 0.5, 1], [0.1, 0.14, 0.24, 0.36])


def crop_bodies(images: np.ndarray, track: Track, is_mask: bool) -> np.ndarray:
    """(frames, 128, 88): the body at full height, with its torso in the middle."""
    frames = np.empty((len(images), HEIGHT, WIDTH), np.uint8)
    half_widths = track.height * WIDTH / HEIGHT / 2
    boxes = np.c_[track.centre - half_widths, track.top, track.centre + half_widths, track.bottom]
    for frame, image, box in zip(frames, images, boxes.tolist(), strict=True):
        if is_mask:
            frame[:] = _without_strays(_crop(image * 255, box, Image.Resampling.BILINEAR) > 127)
        else:
            frame[:] = _crop(image, box, Image.Resampling.NEAREST)
    return frames


def facing_from_feet(frames: np.ndarray) -> int:
    """1 for right and -1 for left: under a centred body, the foot on the ground slides back."""
    soles = (frames[:, -HEIGHT // 16 :] > 0).astype(np.float32)
    soles = ndimage.gaussian_filter1d(soles, 3, axis=2)
    flow = -np.sum(np.diff(soles, axis=0) * np.gradient(soles[1:] + soles[:-1], axis=2))
    return -1 if flow > 0 else 1


def _crop(image: np.ndarray, box: list[float], resampling: Image.Resampling) -> np.ndarray:
    source = Image.fromarray(image)
    return np.asarray(source.transform((WIDTH, HEIGHT), Image.Transform.EXTENT, box, resampling))


def _without_strays(mask: np.ndarray) -> np.ndarray:
    pieces, count = ndimage.label(mask)
    if count < 2:
        return mask
    rows, columns = np.nonzero(mask)
    within = np.abs(columns + 0.5 - WIDTH / 2) < _REACH[rows]
    votes = np.bincount(pieces[rows, columns], weights=2 * within - 1)
    return (votes > 0)[pieces]
