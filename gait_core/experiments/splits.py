"""Which walkers a method learns from, and which it is scored on."""

from dataclasses import dataclass

import numpy as np

from gait_core.errors import GaitError
from gait_core.experiments.dataset import Dataset
from gait_core.experiments.request import Request

_PAPER_SHARE = 9 / 64


@dataclass(frozen=True)
class Split:
    learning: tuple[str, ...]
    evaluation: tuple[str, ...]


class Splitter:
    """Splits of one repeat are nested: a larger side holds every smaller one."""

    def __init__(self, request: Request, data: Dataset, learning: Dataset | None) -> None:
        self.request, self.data = request, data
        self.separate = learning is not None
        self.learners = _strangers(learning, data) if learning else data.labels

    def sizes(self, least_learning: int) -> tuple[int, int]:
        """The numbers of learning and evaluation walkers, or the reason that there are none."""
        total = len(self.data.labels)
        learning, evaluation = self.request.learning_walkers, self.request.evaluation_walkers
        if learning is None:
            learning = max(least_learning, self._usual_learning(total, evaluation))
        if evaluation is None:
            evaluation = max(2, total if self.separate else total - learning)
        self._check(learning, evaluation, least_learning)
        return learning, evaluation

    def _usual_learning(self, total: int, evaluation: int | None) -> int:
        if self.separate:
            return len(self.learners)
        if evaluation is not None:
            return total - evaluation
        return min(max(2, round(total * _PAPER_SHARE)), total - 2)

    def _check(self, learning: int, evaluation: int, least_learning: int) -> None:
        total = len(self.data.labels)
        if learning < least_learning or evaluation < 2:
            raise GaitError(
                f"these methods need at least {least_learning} learning and 2 evaluation walkers"
            )
        if self.separate and learning > len(self.learners):
            raise GaitError(
                f"too few walkers to learn from: {learning} are needed, and the learning study has "
                f"{len(self.learners)} that share no label or recording with the evaluated one"
            )
        needed = evaluation if self.separate else learning + evaluation
        if needed > total:
            raise GaitError(
                f"too few walkers: {learning} to learn from and {evaluation} to evaluate need "
                f"{needed} labelled walkers with cycles here, and there are {total}"
            )
        self._check_genuine_pairs()

    def _check_genuine_pairs(self) -> None:
        if self.request.all_pairs and len(self.data.takes) == len(self.data.labels):
            raise GaitError("no walker has two cycles, so there is nothing to match")
        if not self.request.all_pairs and not self.data.has_second_takes:
            raise GaitError(
                "no walker has cycles in two takes, so there is nothing to match; "
                "add takes, or allow pairs from one take"
            )

    def split(self, repeat: int, learning: int, evaluation: int) -> Split:
        def shuffled(labels: list[str]) -> list[str]:
            order = np.random.default_rng([self.request.seed, repeat]).permutation(len(labels))
            return [labels[index] for index in order]

        return Split(
            tuple(sorted(shuffled(self.learners)[:learning])),
            tuple(sorted(shuffled(self.data.labels)[-evaluation:])),
        )


def _strangers(learning: Dataset, data: Dataset) -> list[str]:
    """The learning study's walkers, less any who may also be in the evaluated one."""
    digests = {walk.digest for walk in data.walks if walk.digest}
    seen = {walk.walker for walk in learning.walks if walk.digest in digests}
    return sorted(set(learning.labels) - seen - set(data.labels))
