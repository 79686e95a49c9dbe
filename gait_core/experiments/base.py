"""What every experiment offers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from gait_core.experiments.bench import Bench, Cell, Samples
from gait_core.methods import METHODS
from gait_core.metrics import Separability, separability

PAPER_METHODS = (
    *("ahmed", "ali", "andersson", "ball", "dikovski", "kwolek", "preis", "sinha"),
    *("mmc", "pca-lda"),
)
COSTLY_METHODS = ("ahmed-dtw", "jiang", "krzeszowski", "kumar", "sedmidubsky")
SEPARABILITY_SCORES = ("roc_auc", "pr_auc", "eer", "rank1", "rank5", "dbi", "silhouette")


@dataclass(frozen=True)
class Result:
    row: dict[str, Any]
    curves: dict[str, Any] = field(default_factory=dict)


class Experiment:
    """Lists cells from cheap facts, and runs any one of them by itself."""

    title: ClassVar[str]
    kinds: ClassVar[tuple[str, ...]] = ("skeleton", "silhouette")
    default_methods: ClassVar[tuple[str, ...]] = ()
    options: ClassVar[Mapping[str, Any]] = {}  # the names that it takes, with their defaults
    scores: ClassVar[tuple[str, ...]] = SEPARABILITY_SCORES  # None in a row that failed
    takes_uploads: ClassVar[bool] = False

    def defaults(self, kind: str) -> list[str]:
        """The default methods that take this kind of recording, or failing them all that do."""
        able = [name for name in METHODS if kind in METHODS[name].kinds]
        return [name for name in self.default_methods if name in able] or able

    def cells(self, bench: Bench) -> list[Cell]:
        """Loads no cycles. Raises GaitError where the request cannot be met."""
        raise NotImplementedError

    def run(self, bench: Bench, cell: Cell) -> Result:
        """The row needs only what the cell does not say. A GaitError becomes its `error`."""
        raise NotImplementedError


def score(samples: Samples) -> Separability:
    return separability(samples.values, samples.walkers, samples.takes, samples.metric)


def score_row(scores: Separability) -> dict[str, Any]:
    counts = ("genuine_pairs", "impostor_pairs", "unmatched_probes")
    return {
        **{name: getattr(scores, name) for name in (*SEPARABILITY_SCORES, *counts)},
        "cycles": len(scores.ranks),
        "chance_pr_auc": scores.genuine_pairs / (scores.genuine_pairs + scores.impostor_pairs),
        "chance_rank1": 1 / scores.walker_count,
    }


def undamaged_row(bench: Bench, cell: Cell) -> dict[str, Any]:
    """The scores on the data as it is, which several sweeps pass through."""
    name, split = cell["method"], bench.split(cell)
    return bench.keep(
        ("row", name, split), None, lambda: score_row(score(bench.samples(name, split)))
    )
