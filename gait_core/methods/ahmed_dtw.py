"""Joint relative distances and angles under time warping, after F. Ahmed, Paul and Gavrilova."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, Self

import numpy as np

from gait_core.cycles import Cycle
from gait_core.methods.body import Body, norm
from gait_core.methods.geometric import ROUNDING
from gait_core.methods.warping import WarpingMethod
from gait_core.skeletons import BODY_LANDMARKS

_DISTANCES, _ANGLES = 20, 16


def _distance(body: Body, first: str, second: str) -> np.ndarray:
    return norm(body.vector(first, second))


def _angle(body: Body, first: str, second: str) -> np.ndarray:
    return body.angle(first, "spine", second)


class AhmedDtw(WarpingMethod):
    """The summed DTW distance of the 20 distances and 16 angles that best tell walkers apart."""

    title = "Ahmed DTW"
    landmarks = BODY_LANDMARKS
    supervised = True
    learns = True

    def fit(self, cycles: Sequence[Cycle], walkers: Any = None, takes: Any = None) -> Self:
        batch, members = self._labelled(self._checked(cycles), walkers)
        body, sizes = batch.once(Body), members.sum(axis=1, dtype=np.float32)
        averaging = members.T / sizes

        def best(signal: Callable[..., np.ndarray], names: Sequence[str], count: int) -> list[Any]:
            def between_share(pair: tuple[str, str]) -> float:
                """Rises with the ratio of the variance between walkers to that within them."""
                values = signal(body, *pair)
                values -= values.mean(axis=1, keepdims=True)
                total = max(np.square(values).sum(), values.size * ROUNDING**2)
                return (np.square(values @ averaging) * sizes).sum() / total

            pairs = sorted(combinations(names, 2), key=between_share, reverse=True)
            return [list(pair) for pair in pairs[:count]]

        self.distance_pairs_ = best(_distance, BODY_LANDMARKS, _DISTANCES)
        self.angle_pairs_ = best(_angle, [n for n in BODY_LANDMARKS if n != "spine"], _ANGLES)
        return self

    def transform(self, cycles: Sequence[Cycle]) -> np.ndarray:
        self._require_fitted()
        body = self._checked(cycles).once(Body)
        signals = [_distance(body, *pair) for pair in self.distance_pairs_]
        signals += [_angle(body, *pair) for pair in self.angle_pairs_]
        return np.ascontiguousarray(np.vstack(signals).T)
