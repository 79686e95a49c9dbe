"""Values between frames."""

import numpy as np


def sample_at(values: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Interpolate (frames, ...) linearly at fractional frames of any shape."""
    frames = np.minimum(np.maximum(frames, 0), len(values) - 1)
    before = frames.astype(np.intp)
    share = (frames - before).astype(np.float32).reshape(frames.shape + (1,) * (values.ndim - 1))
    sampled = values.take(before, axis=0)
    step = values.take(np.ceil(frames).astype(np.intp), axis=0)
    step -= sampled
    step *= share
    sampled += step
    return sampled
