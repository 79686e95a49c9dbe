"""Every experiment, by the name that scripts and pages use."""

from gait_core.experiments.base import Experiment
from gait_core.experiments.clusterability import Clusterability
from gait_core.experiments.comparison import Comparison
from gait_core.experiments.components import ComponentsExperiment
from gait_core.experiments.learning_size import LearningSize
from gait_core.experiments.missing_joints import MissingJoints
from gait_core.experiments.noise import Noise
from gait_core.experiments.paper_suite import PaperSuite
from gait_core.experiments.short_clips import ShortClips

EXPERIMENTS: dict[str, Experiment] = {
    "comparison": Comparison(),
    "learning-size": LearningSize(),
    "missing-joints": MissingJoints(),
    "noise": Noise(),
    "clusterability": Clusterability(),
    "short-clips": ShortClips(),
    "components": ComponentsExperiment(),
    "paper-suite": PaperSuite(),
}
