"""Principal components, then linear discriminants."""

import numpy as np

from gait_core.methods.linear import LinearMethod
from gait_core.methods.principal_axes import PrincipalAxes


class PcaLda(LinearMethod):
    """As many principal components as walkers, then one discriminant fewer."""

    title = "PCA+LDA"

    def _directions(self, axes: PrincipalAxes, averaging: np.ndarray) -> np.ndarray:
        # Once the total scatter is white, the discriminants are the between-class scatter's axes.
        means = axes.whitened(len(averaging), averaging)
        weighted = means.T * np.sqrt(np.count_nonzero(averaging, axis=1))
        return np.linalg.svd(weighted, full_matrices=False)[0][:, : len(means) - 1]
