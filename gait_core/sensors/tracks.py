"""One body's frames as rows of a fixed size, which can be appended to a file; and as a `Motion`."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np

from gait_core.motion import Motion
from gait_core.sensors.feed import Frame, Layout


@cache
def row_type(joints: int) -> np.dtype:
    """NaN stands for a floor or a confidence that was not given."""
    return np.dtype(
        [
            ("time_s", "<f8"),
            ("floor", "<f4", 4),
            ("positions", "<f4", (joints, 3)),
            ("confidence", "<f4", (joints,)),
        ]
    )


def rows_by_body(frames: Iterable[Frame], layout: Layout) -> dict[str, np.ndarray]:
    rows = defaultdict(list)
    for frame in frames:
        for body in frame.bodies:
            confidence = np.nan if body.confidence is None else body.confidence
            rows[body.id].append((frame.time_s, frame.floor or np.nan, body.positions, confidence))
    kind = row_type(len(layout.skeleton.joints))
    return {body: np.array(own, kind) for body, own in rows.items()}


def visits(rows: np.ndarray, layout: Layout) -> list[np.ndarray]:
    """Split a body's rows wherever it had left."""
    return np.split(rows, np.flatnonzero(np.diff(rows["time_s"]) > layout.absence_s) + 1)


def as_motion(rows: np.ndarray, layout: Layout, body: str) -> Motion:
    """Clean a sensor's rows as a file's would be. Clean ones stay exactly as they are."""
    from gait_core.cleaning import Capture, clean  # the formats are slow to import

    times_s, confidence, floors = rows["time_s"], rows["confidence"], rows["floor"]
    is_steady = layout.is_clean and (np.diff(times_s * layout.fps).round() == 1).all()
    floors = floors[floors[:, 1] > 0]
    viewpoint = layout.viewpoints.get(body) if layout.is_clean else (0, 0, 0)
    capture = Capture(
        rows["positions"].copy(),
        layout.skeleton,
        layout.fps,
        None if is_steady else times_s,
        None if np.isnan(confidence).all() else np.nan_to_num(confidence, nan=1),
        unit="m",
        up_axis="y",
        depth_sensor=not layout.is_clean,
        sensor_position=None if viewpoint is None else np.array(viewpoint, float),
        floor_plane=np.median(floors, axis=0) if len(floors) else None,
        is_clean=layout.is_clean,
    )
    return clean(capture)
