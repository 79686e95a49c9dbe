"""Masks, body components and their cycles."""

from gait_core.silhouettes.images import is_frame, label_png, sequence_of
from gait_core.silhouettes.labels import LABELS, PALETTE, component_groups
from gait_core.silhouettes.reading import read_silhouettes
from gait_core.silhouettes.sequence import (
    Pass,
    SilhouetteCycle,
    Silhouettes,
    silhouette_cycles_from_arrays,
    silhouette_cycles_to_arrays,
    silhouettes_from_arrays,
    silhouettes_to_arrays,
)
from gait_core.silhouettes.strides import detect_silhouette_cycles

__all__ = [
    "LABELS",
    "PALETTE",
    "Pass",
    "SilhouetteCycle",
    "Silhouettes",
    "component_groups",
    "detect_silhouette_cycles",
    "is_frame",
    "label_png",
    "read_silhouettes",
    "sequence_of",
    "silhouette_cycles_from_arrays",
    "silhouette_cycles_to_arrays",
    "silhouettes_from_arrays",
    "silhouettes_to_arrays",
]
