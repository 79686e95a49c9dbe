"""How well templates tell walkers apart: separability, ranking and clustering."""

from gait_core.metrics.clustering import ClusteringScores, chance_clustering, clustering_scores
from gait_core.metrics.labels import label_codes
from gait_core.metrics.ranking import Ranking, ranking
from gait_core.metrics.separability import Separability, separability
from gait_core.metrics.spaces import check_samples
from gait_core.metrics.verification import Verification, verification

__all__ = [
    "ClusteringScores",
    "Ranking",
    "Separability",
    "Verification",
    "chance_clustering",
    "check_samples",
    "clustering_scores",
    "label_codes",
    "ranking",
    "separability",
    "verification",
]
