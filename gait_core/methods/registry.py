"""Every method, by the name that scripts and pages use."""

from typing import Any

from gait_core.errors import GaitError
from gait_core.methods.base import Method
from gait_core.methods.bone_lengths import BoneLengths
from gait_core.methods.mmc import MaximumMargin
from gait_core.methods.pca_lda import PcaLda
from gait_core.methods.raw import Raw

METHODS: dict[str, type[Method]] = {
    "mmc": MaximumMargin,
    "pca-lda": PcaLda,
    "raw": Raw,
    "bone-lengths": BoneLengths,
}


def method(name: str, **parameters: Any) -> Method:
    """A new, unfitted method."""
    if name not in METHODS:
        raise GaitError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    model = METHODS[name]()
    if unknown := sorted(set(parameters) - set(model.get_params())):
        raise GaitError(f"{name} has no parameter {', '.join(unknown)}")
    return model.set_params(**parameters)


def method_name(model: Method) -> str:
    return next(name for name, kind in METHODS.items() if type(model) is kind)
