"""Splits and sweeps, as lists of independent cells."""

from gait_core.experiments.base import Cell, Experiment, Result
from gait_core.experiments.dataset import Dataset, Walk
from gait_core.experiments.evaluation import Evaluation
from gait_core.experiments.registry import EXPERIMENTS
from gait_core.experiments.request import Request
from gait_core.experiments.upload import Upload

__all__ = [
    "EXPERIMENTS",
    "Cell",
    "Dataset",
    "Evaluation",
    "Experiment",
    "Request",
    "Result",
    "Upload",
    "Walk",
]
