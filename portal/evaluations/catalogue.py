"""What gait_core's registries offer to someone who launches an evaluation."""

from typing import Any

from gait_core.experiments import EXPERIMENTS
from gait_core.methods import METHODS


def experiments() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "title": experiment.title,
            "summary": (experiment.__doc__ or "").partition("\n")[0],
            "kinds": experiment.kinds,
            "default_methods": [one for one in experiment.default_methods if one in METHODS],
            "options": dict(experiment.options),
            "takes_own_methods": experiment.takes_uploads,
        }
        for name, experiment in EXPERIMENTS.items()
    ]


def methods() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "title": method.title,
            "kinds": method.kinds,
            "slow": not method.euclidean,
            "parameters": method().get_params(),
        }
        for name, method in METHODS.items()
    ]
