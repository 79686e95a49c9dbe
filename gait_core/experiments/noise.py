"""How much noise can a method bear?"""

from dataclasses import dataclass, replace

import numpy as np

from gait_core.cycles import Cycle
from gait_core.errors import GaitError
from gait_core.experiments.base import (
    PAPER_METHODS,
    Experiment,
    Result,
    score,
    score_row,
    undamaged_row,
)
from gait_core.experiments.bench import Bench, Cell
from gait_core.methods import Batch
from gait_core.methods.coordinates import layout_runs

NOISE_KINDS = ("multiplied", "substituted")


@dataclass(frozen=True)
class AddNoise:
    kind: str
    percent: int
    seed: tuple[int, ...]

    def __call__(self, cycles: Batch) -> list[Cycle]:
        random = np.random.default_rng([*self.seed, NOISE_KINDS.index(self.kind), self.percent])
        share = self.percent / 100
        noisy: list[np.ndarray] = []
        for skeleton, positions in cycles.once(layout_runs):
            draws = random.random(positions.shape, np.float32)
            if self.kind == "multiplied":
                noisy += list(positions * (draws * (2 * share) + (1 - share)))
            else:
                # A draw under the share is itself uniform, so it also gives the new value.
                low, high = cycles.once(_ranges)[skeleton.joints]
                values = low + draws * ((high - low) / share)
                noisy += list(np.where((draws < share) & np.isfinite(positions), values, positions))
        return [replace(cycle, positions=new) for cycle, new in zip(cycles, noisy, strict=True)]


def _ranges(cycles: Batch) -> dict[tuple[str, ...], tuple[np.ndarray, np.ndarray]]:
    """The least and greatest value of each coordinate of each layout."""
    ranges: dict[tuple[str, ...], tuple[np.ndarray, np.ndarray]] = {}
    for skeleton, positions in cycles.once(layout_runs):
        low, high = np.fmin.reduce(positions, (0, 1)), np.fmax.reduce(positions, (0, 1))
        before = ranges.get(skeleton.joints, (low, high))
        ranges[skeleton.joints] = np.fmin(low, before[0]), np.fmax(high, before[1])
    return ranges


class Noise(Experiment):
    """Corrupts every cycle, on both sides of the split, by multiplying or substituting values."""

    title = "Noise"
    kinds = ("skeleton",)
    default_methods = PAPER_METHODS
    options = {"percents": list(range(0, 101, 10))}

    def cells(self, bench: Bench) -> list[Cell]:
        percents = bench.request.options.get("percents", self.options["percents"])
        if not percents or not all(percent in range(101) for percent in percents):
            raise GaitError("percents must be a list of whole numbers from 0 to 100")
        sweep = [
            {"noise": kind, "noise_percent": int(percent)}
            for kind in NOISE_KINDS
            for percent in sorted(set(percents))
        ]
        return bench.split_cells(bench.request.methods, sweep)

    def run(self, bench: Bench, cell: Cell) -> Result:
        if not cell["noise_percent"]:
            return Result(undamaged_row(bench, cell))
        noise = AddNoise(cell["noise"], cell["noise_percent"], (bench.request.seed, cell["repeat"]))
        return Result(score_row(score(bench.samples(cell["method"], bench.split(cell), noise))))
