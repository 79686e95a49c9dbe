"""Features learned by the maximum margin criterion, after Balazia and Sojka."""

import numpy as np

from gait_core.errors import GaitError
from gait_core.methods.linear import LinearMethod
from gait_core.methods.principal_axes import PrincipalAxes


class MaximumMargin(LinearMethod):
    """Directions in which the walkers' means spread by at least half of the total scatter."""

    title = "MMC"

    def __init__(self, variance: float = 0.99) -> None:
        self.variance = variance  # the share of the total scatter to keep; 1 fits noise

    def check_parameters(self) -> None:
        if not 0 < self.variance <= 1:
            raise GaitError("variance must be above 0 and at most 1")

    def _directions(self, axes: PrincipalAxes, averaging: np.ndarray) -> np.ndarray:
        held = axes.variances.cumsum()
        means = axes.whitened(int(held.searchsorted(self.variance * held[-1])) + 1, averaging)
        directions, spreads, _ = np.linalg.svd(means.T, full_matrices=False)
        return directions[:, : np.clip((spreads**2 >= 0.5).sum(), 1, len(means) - 1)]
