"""Every method, by the name that scripts and pages use."""

from typing import Any

from gait_core.errors import GaitError
from gait_core.methods.ahmed import Ahmed
from gait_core.methods.ahmed_dtw import AhmedDtw
from gait_core.methods.ali import Ali
from gait_core.methods.andersson import Andersson
from gait_core.methods.ball import Ball
from gait_core.methods.base import Method, check_settings
from gait_core.methods.bone_lengths import BoneLengths
from gait_core.methods.components import Components
from gait_core.methods.dikovski import Dikovski
from gait_core.methods.gei import GaitEnergyImage
from gait_core.methods.jiang import Jiang
from gait_core.methods.krzeszowski import Krzeszowski
from gait_core.methods.kumar import Kumar
from gait_core.methods.kwolek import Kwolek
from gait_core.methods.mmc import MaximumMargin
from gait_core.methods.pca_lda import PcaLda
from gait_core.methods.preis import Preis
from gait_core.methods.raw import Raw
from gait_core.methods.sedmidubsky import Sedmidubsky
from gait_core.methods.signature import Signature
from gait_core.methods.sinha import Sinha

METHODS: dict[str, type[Method]] = {
    "signature": Signature,
    "mmc": MaximumMargin,
    "pca-lda": PcaLda,
    "raw": Raw,
    "bone-lengths": BoneLengths,
    "ahmed": Ahmed,
    "ali": Ali,
    "andersson": Andersson,
    "ball": Ball,
    "dikovski": Dikovski,
    "kwolek": Kwolek,
    "preis": Preis,
    "sinha": Sinha,
    "ahmed-dtw": AhmedDtw,
    "jiang": Jiang,
    "krzeszowski": Krzeszowski,
    "kumar": Kumar,
    "sedmidubsky": Sedmidubsky,
    "components": Components,
    "gei": GaitEnergyImage,
}


def method(name: str, /, **parameters: Any) -> Method:
    """A new, unfitted method."""
    if name not in METHODS:
        raise GaitError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    model = METHODS[name]()
    check_settings(name, parameters, model.get_params())
    model.set_params(**parameters).check_parameters()
    return model


def method_name(model: Method) -> str:
    return next(name for name, kind in METHODS.items() if type(model) is kind)
