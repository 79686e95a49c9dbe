"""Lower limb triangles, after Ali and others."""

import numpy as np

from gait_core.methods.body import Body, each_side, sided
from gait_core.methods.geometric import GeometricMethod, summarise


class Ali(GeometricMethod):
    """The mean area of each hip-knee-ankle triangle."""

    title = "Ali"
    landmarks = sided("hip", "knee", "ankle")

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        return summarise([body.area(*leg) for leg in each_side(("hip", "knee", "ankle"))], "mean")
