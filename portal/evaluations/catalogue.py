"""gait_core's experiments and methods, as people choose and read them."""

from typing import Any

from gait_core.experiments import EXPERIMENTS
from gait_core.methods import METHODS
from portal.evaluations.models import Evaluation


def experiments() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "title": experiment.title,
            "summary": (experiment.__doc__ or "").partition("\n")[0],
            "kinds": experiment.kinds,
            "default_methods": {kind: experiment.defaults(kind) for kind in experiment.kinds},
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


def method_title(name: str) -> str:
    return METHODS[name].title if name in METHODS else name


def describe(evaluation: Evaluation) -> dict[str, Any]:
    """Its titles, and a phrase for each setting that is not the default."""
    request = evaluation.request
    phrases = {
        f"{request['learning_walkers']} learning walkers": request["learning_walkers"] is not None,
        f"{request['evaluation_walkers']} evaluated": request["evaluation_walkers"] is not None,
        f"{request['repeats']} repeats": request["repeats"] > 1,
        f"seed {request['seed']}": request["seed"],
        "common skeleton": request["common_skeleton"],
        "all pairs": request["all_pairs"],
        "learned on another study": evaluation.learning_study_id,
    }
    settings = {
        f"{m} {k}": v for m, given in request["parameters"].items() for k, v in given.items()
    }
    return {
        "title": EXPERIMENTS[request["experiment"]].title,
        "parts": {part: EXPERIMENTS[part].title for part in evaluation.parts},
        "methods": [method_title(name) for name in evaluation.methods],
        "settings": [phrase for phrase, applies in phrases.items() if applies]
        + [f"{name} {_in_words(value)}" for name, value in (request["options"] | settings).items()],
    }


def _in_words(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
