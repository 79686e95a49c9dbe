"""How many walkers does a method need to learn from?"""

from gait_core.errors import GaitError
from gait_core.experiments.base import PAPER_METHODS, Experiment, Result, undamaged_row
from gait_core.experiments.bench import Bench, Cell


class LearningSize(Experiment):
    """Moves one walker at a time from evaluation to learning, until the sides are equal."""

    title = "Learning size"
    default_methods = PAPER_METHODS
    takes_uploads = True

    def cells(self, bench: Bench) -> list[Cell]:
        splitter, total = bench.splitter, len(bench.data.labels)
        if splitter.separate:  # the evaluated walkers stay, and the other study's join one by one
            most, evaluation = splitter.sizes(2)
            sizes = [(learning, evaluation) for learning in range(2, most + 1)]
        else:
            sizes = [(learning, total - learning) for learning in range(2, total // 2 + 1)]
        if not sizes:
            raise GaitError(f"too few walkers: this needs 4 with cycles, and there are {total}")
        sweep = [{"learning_walkers": pair[0], "evaluation_walkers": pair[1]} for pair in sizes]
        return bench.split_cells([*bench.request.methods, *bench.uploads], sweep)

    def run(self, bench: Bench, cell: Cell) -> Result:
        return Result(undamaged_row(bench, cell))
