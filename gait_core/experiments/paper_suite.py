"""The whole evaluation of Balazia and Sojka."""

from gait_core.experiments.base import PAPER_METHODS, Experiment
from gait_core.experiments.bench import Bench, Cell
from gait_core.experiments.clusterability import Clusterability
from gait_core.experiments.comparison import Comparison
from gait_core.experiments.learning_size import LearningSize
from gait_core.experiments.missing_joints import MissingJoints
from gait_core.experiments.noise import Noise
from gait_core.methods import METHODS


class PaperSuite(Experiment):
    """Comparison, learning size, missing joints, noise and clusterability in one run."""

    title = "Paper suite"
    kinds = ("skeleton",)
    default_methods = PAPER_METHODS
    takes_uploads = True

    def cells(self, bench: Bench) -> list[Cell]:
        """Each names the experiment that runs it. The quickest come last, to end level."""
        # As in the paper, joints are taken only from methods that can do without them.
        flexible = [c for c in MissingJoints().cells(bench) if not METHODS[c["method"]].landmarks]
        parts = {
            "comparison": Comparison().cells(bench),
            "clusterability": Clusterability().cells(bench),
            "learning-size": LearningSize().cells(bench),
            "noise": Noise().cells(bench),
            "missing-joints": flexible,
        }
        return [{"experiment": name, **cell} for name, cells in parts.items() for cell in cells]
