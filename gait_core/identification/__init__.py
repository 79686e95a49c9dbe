"""Who is this? Search, thresholds, clusters and a map, on one pooled template a recording.

Every function takes the fitted model first. Labels are integer arrays, with -1 for none.
"""

from gait_core.identification.calibration import Calibration, calibrate
from gait_core.identification.clusters import Clusters, assign, cluster
from gait_core.identification.layout import walker_map
from gait_core.identification.ranking import search
from gait_core.identification.suspects import Suspect, mislabelled

__all__ = [
    "Calibration",
    "Clusters",
    "Suspect",
    "assign",
    "calibrate",
    "cluster",
    "mislabelled",
    "search",
    "walker_map",
]
