"""Cropping the tracked body to a standard frame."""

import numpy as np
from PIL import Image
from scipy import ndimage

from gait_core.silhouettes.labels import HEIGHT, WIDTH
from gait_core.silhouettes.tracking import Track

# How far from the midline most of a piece of a body lies, from the head to the feet.
_REACH = HEIGHT * np.interp(np.arange(HEIGHT) / HEIGHT, [0, 0.2, 0.5, 1], [0.1, 0.14, 0.24, 0.36])
_VOTES = np.where(np.abs(np.arange(WIDTH) + 0.5 - WIDTH / 2) < _REACH[:, None], 1.0, -1.0)
_NEIGHBOURS = ndimage.generate_binary_structure(2, 1)


def crop_bodies(images: np.ndarray, track: Track, is_mask: bool) -> np.ndarray:
    """(frames, 128, 88): the body at full height, with its torso in the middle."""
    frames = np.empty((len(images), HEIGHT, WIDTH), np.uint8)
    half_widths = track.height * WIDTH / HEIGHT / 2
    boxes = np.c_[track.centre - half_widths, track.top, track.centre + half_widths, track.bottom]
    for frame, image, box in zip(frames, images, boxes, strict=True):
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


def _crop(image: np.ndarray, box: np.ndarray, resampling: Image.Resampling) -> np.ndarray:
    # Only `crop` may reach outside the image, and only `resize` takes fractions of a pixel.
    left, top, right, bottom = (int(side) for side in np.floor(box) + np.array([-2, -2, 3, 3]))
    around = Image.fromarray(image).crop((left, top, right, bottom))
    return np.asarray(around.resize((WIDTH, HEIGHT), resampling, tuple(box - [left, top] * 2)))


def _without_strays(mask: np.ndarray) -> np.ndarray:
    pieces, count = ndimage.label(mask, _NEIGHBOURS)
    if count < 2:
        return mask
    votes = np.bincount(pieces[mask], weights=_VOTES[mask])
    return (votes > 0).take(pieces)
