"""Labels of any type, as integers."""

from typing import Any

import numpy as np

from gait_core.errors import GaitError


def label_codes(labels: Any, count: int | None = None) -> np.ndarray:
    """0, 1, 2... in order of first appearance, and -1 for None or NaN, or for no labels."""
    if labels is None and count is not None:
        return np.full(count, -1)
    values = labels.tolist() if isinstance(labels, np.ndarray) else list(labels)
    if count is not None and len(values) != count:
        raise GaitError(f"there are {len(values)} labels for {count} samples")
    known = (value for value in dict.fromkeys(values) if value is not None and value == value)
    codes = {value: code for code, value in enumerate(known)}
    return np.array([codes.get(value, -1) for value in values], np.intp)


def take_codes(takes: Any, count: int) -> np.ndarray:
    """As `label_codes`, but a sample with no take is a take of its own."""
    codes = label_codes(takes, count)
    return np.where(codes < 0, count + np.arange(count), codes)


def joint_codes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A code from 0 for each pair of codes that occurs."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]
