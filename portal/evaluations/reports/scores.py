"""How each score is named and read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    title: str
    better: int = 1  # 1 where more is better, -1 where less is, 0 where neither is
    chance: float | None = None  # where it is fixed; a row may carry its own, as chance_<score>
    digits: int = 3


SCORES = {
    "roc_auc": Score("ROC area", chance=0.5),
    "pr_auc": Score("PR area"),
    "eer": Score("EER", better=-1, chance=0.5),
    "rank1": Score("Rank-1"),
    "rank5": Score("Rank-5"),
    "rank10": Score("Rank-10"),
    "mean_ap": Score("mAP"),
    "dbi": Score("DBI", better=-1, digits=2),
    "silhouette": Score("Silhouette"),
    "purity": Score("Purity"),
    "rand_index": Score("Rand index"),
    "f_measure": Score("F-measure"),
    "jaccard": Score("Jaccard"),
    "fowlkes_mallows": Score("Fowlkes-Mallows"),
    "dbi_percent": Score("DBI (%)", better=0, digits=1),
    "silhouette_percent": Score("Silhouette (%)", better=0, digits=1),
    "roc_auc_percent": Score("ROC area (%)", better=0, digits=1),
    "pr_auc_percent": Score("PR area (%)", better=0, digits=1),
}

MEANINGS = {
    "roc_auc": "The chance that a pair from one walker is nearer than a pair from two",
    "pr_auc": "The area under the curve of precision and recall",
    "eer": "Equal error rate: where false accepts and false rejects are as common. Lower is better",
    **{f"rank{n}": f"How often the right walker is ranked {n} or better" for n in (1, 5, 10)},
    "mean_ap": "Mean average precision: how early all of a walker's own templates are ranked",
    "dbi": "Davies-Bouldin index: each walker's spread over the gap to others. Lower is better",
    "silhouette": "From -1 to 1: how much nearer a template is to its own walker than to the next",
}


def in_words(key: str) -> str:
    return key.replace("_", " ").capitalize()


def score(name: str) -> Score:
    return SCORES.get(name) or Score(in_words(name), better=0)
