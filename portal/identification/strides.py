"""One stride that stands for a query or a match, so that two can be played in phase."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np

from gait_core.cycles import stack_landmarks
from gait_core.skeletons import BODY
from portal.recordings.models import Recording


def typical_stride(kind: str, cycles: Sequence[Any]) -> dict[str, Any]:
    """The mean of skeleton cycles, or the middle one of silhouette cycles."""
    stride = {"kind": kind, "duration_s": float(np.median([one.duration_s for one in cycles]))}
    if kind == Recording.Kind.SILHOUETTE:
        labels = cycles[len(cycles) // 2].labels
        return {**stride, "shape": labels.shape, "labels": b64encode(labels.tobytes()).decode()}
    mean = np.ma.masked_invalid(stack_landmarks(cycles)).mean(axis=0).filled(np.nan)
    return {**stride, "skeleton": BODY.to_json(), "positions": np.ascontiguousarray(mean.round(4))}
