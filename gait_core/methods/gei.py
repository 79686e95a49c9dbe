"""The whole-silhouette baseline, after Han and Bhanu."""

from collections.abc import Sequence

import numpy as np

from gait_core.cycles import Cycle
from gait_core.methods.base import Method
from gait_core.methods.batch import Batch
from gait_core.silhouettes import SilhouetteCycle
from gait_core.silhouettes.rendering import RENDERING_LANDMARKS, as_silhouette_cycle


class GaitEnergyImage(Method):
    """Euclidean distance between a cycle's mean silhouettes, at the customary 64 x 44."""

    title = "Gait energy image"
    kinds = ("skeleton", "silhouette")
    landmarks = RENDERING_LANDMARKS
    learns = False

    def transform(self, cycles: Sequence[Cycle | SilhouetteCycle]) -> np.ndarray:
        return Batch.of(cycles).per_cycle(_energy_images)


def _energy_images(cycles: Batch) -> np.ndarray:
    return np.array([_energy_image(as_silhouette_cycle(cycle).labels) for cycle in cycles])


def _energy_image(labels: np.ndarray) -> np.ndarray:
    counts = (labels > 0).sum(axis=0, dtype=np.uint8)
    rows = counts[::2] + counts[1::2]
    return (rows[:, ::2] + rows[:, 1::2]).ravel() / np.float32(4 * len(labels))
