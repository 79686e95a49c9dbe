"""From cycles to features: soft histograms of the length and direction of each body link.

A histogram needs no phase, so it describes a clip as well as a stride, and one wild frame moves
it by no more than that frame's share.
"""

from collections.abc import Sequence

import numpy as np

from gait_core.cycles import Cycle
from gait_core.methods.batch import Batch
from gait_core.methods.coordinates import points_of
from gait_core.methods.signature.discriminants import unit_rows
from gait_core.skeletons import BODY_LANDMARKS, COMPONENTS, SEGMENTS, SIDES

# The segments, and some spans over several, which also serve layouts that lack the joints between.
LINKS = (
    *SEGMENTS,
    ("pelvis", "neck"),
    *((f"left_{part}", f"right_{part}") for part in ("shoulder", "wrist", "hip", "knee", "ankle")),
    *(("head", f"{side}_ankle") for side in SIDES),
)
_STARTS, _ENDS = np.array([[BODY_LANDMARKS.index(name) for name in link] for link in LINKS]).T

# A channel is a link's length, or its direction's X, Y or Z; the last is the stride's duration.
# Changes under these sizes are not magnified, however alike the learning walkers are.
_LEAST_SPREAD = np.array([*np.repeat([0.025, 0.06, 0.06, 0.06], len(LINKS)), 0.05], np.float32)
_RIGID_M = 0.001  # a segment whose length spreads less is rigid
_OTHER_BUILD_M = 0.005  # its least spread, since a change of this much is then another person
_EDGES = (-1, 0, 1)  # of the histogram, in standard deviations
_SHARPNESS = 1.5
_SIDE_VIEW = 0.5  # the sine of the angle from the line of walking beyond which one side is hidden
_SCALE_SAMPLE = 1000  # cycles
_CHUNK = 256  # cycles at a time, to stay in the processor's cache


def other_side(name: str) -> str:
    return name.replace("left", "right") if "left" in name else name.replace("right", "left")


def view_directions(cycles: Sequence[Cycle]) -> np.ndarray:
    """(cycles, 3) unit vectors towards the sensor, and zeros where there is none."""
    views = [(0, 0, 0) if cycle.view is None else cycle.view for cycle in cycles]
    return unit_rows(np.array(views, np.float32))


def seen_from_right(cycles: Sequence[Cycle]) -> np.ndarray:
    return view_directions(cycles)[:, 0] < -_SIDE_VIEW


def view_terms(cycles: Sequence[Cycle]) -> np.ndarray:
    """(cycles, terms): what a sensor's bias is taken to be linear in."""
    left, up, ahead = view_directions(cycles).T
    return np.column_stack([seen_from_right(cycles), left, abs(left), up, ahead, ahead * left])


def channel_scales(cycles: Sequence[Cycle]) -> tuple[np.ndarray, np.ndarray, bool]:
    """Each channel's mean (NaN if no cycle has it) and spread, and whether there is one build.

    There is where most segments never change length, as on one calibrated skeleton.
    """
    channels = _channels(cycles[:: len(cycles) // _SCALE_SAMPLE + 1])
    means, squares = channels.mean(axis=1), np.square(channels).mean(axis=1)
    centres = column_means(means.T)
    variances = np.nan_to_num(column_means(squares.T) - centres**2).clip(0)
    measured = np.flatnonzero(np.isfinite(centres[: len(SEGMENTS)]))
    rigid = measured[variances[measured] < _RIGID_M**2]
    least, one_build = _LEAST_SPREAD.copy(), 2 * len(rigid) > len(measured)
    if one_build:
        least[rigid] = _OTHER_BUILD_M
    return centres, np.sqrt(variances + least**2), one_build


def describe(cycles: Sequence[Cycle], centres: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    """(cycles, features), each from -1 to 1, and NaN where a joint is missing."""
    parts = []
    for start in range(0, len(cycles), _CHUNK):
        channels = _channels(cycles[start : start + _CHUNK])
        channels -= centres[:, None, None]
        channels /= spreads[:, None, None]
        steep = _SHARPNESS * channels
        above = [np.tanh(steep - _SHARPNESS * edge).mean(axis=1) for edge in _EDGES]
        # A depth sensor's bones flicker under a ceiling, and both depend on the body.
        lengths = channels[: len(LINKS)]
        flicker = np.tanh(3 * abs(np.diff(lengths, axis=1, prepend=lengths[:, :1]))).mean(axis=1)
        extremes = np.tanh(lengths.max(axis=1) - 1), np.tanh(lengths.min(axis=1) + 1)
        parts.append(np.concatenate([*above, *extremes, 2 * flicker - 1]).T)
    return np.concatenate(parts)


def feature_components() -> np.ndarray:
    """(components, features): the share of each feature that belongs to each body component.

    A segment belongs to the component of its far end, a span to both ends', and duration to legs.
    """
    owns = np.array([np.isin(BODY_LANDMARKS, own) for own in COMPONENTS.values()], float)
    links = (owns[:, _STARTS] + owns[:, _ENDS]) / 2
    links[:, : len(SEGMENTS)] = owns[:, _ENDS[: len(SEGMENTS)]]
    legs = np.array([name.endswith(("thigh", "leg")) for name in COMPONENTS])
    channels = np.column_stack([np.tile(links, 4), legs / legs.sum()])
    return np.hstack([np.tile(channels, len(_EDGES)), np.tile(links, 3)])


def column_means(values: np.ndarray) -> np.ndarray:
    """As `np.nanmean`, without its warning for a column that is all NaN."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0, dtype=np.float32)


def _channels(cycles: Sequence[Cycle]) -> np.ndarray:
    """(channels, frames, cycles), mirrored so that the side nearer the sensor is the left."""
    points = points_of(Batch(cycles), BODY_LANDMARKS, True).T.copy()
    mirrored = seen_from_right(cycles)
    swapped = [BODY_LANDMARKS.index(other_side(name)) for name in BODY_LANDMARKS]
    points = np.where(mirrored, points[:, swapped], points)
    points[0] *= np.where(mirrored, -1, 1)
    links = points[:, _ENDS] - points[:, _STARTS]
    lengths = np.sqrt(np.square(links).sum(axis=0))
    links /= lengths + 1e-4
    durations = np.array([c.duration_s if c.side else np.nan for c in cycles], np.float32)
    return np.concatenate([lengths, *links, np.broadcast_to(durations, lengths[:1].shape)])
