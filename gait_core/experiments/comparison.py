"""Methods side by side."""

from gait_core.experiments.base import SEPARABILITY_SCORES, Experiment, Result, score, score_row
from gait_core.experiments.bench import Bench, Cell


class Comparison(Experiment):
    """Each method on the same random splits, with its ROC, PR and CMC curves."""

    title = "Comparison"
    default_methods = ("signature", "mmc", "pca-lda", "bone-lengths", "raw")
    scores = (*SEPARABILITY_SCORES, "mean_ap")
    takes_uploads = True

    def cells(self, bench: Bench) -> list[Cell]:
        return bench.split_cells([*bench.request.methods, *bench.uploads])

    def run(self, bench: Bench, cell: Cell) -> Result:
        scores = score(bench.samples(cell["method"], bench.split(cell)))
        return Result({**score_row(scores), "mean_ap": scores.mean_ap}, scores.curves())
