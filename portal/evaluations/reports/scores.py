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


def in_words(key: str) -> str:
    return key.replace("_", " ").capitalize()


def score(name: str) -> Score:
    return SCORES.get(name) or Score(in_words(name), better=0)
