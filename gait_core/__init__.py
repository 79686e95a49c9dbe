"""The science of Gait Portal: arrays in, arrays out.

Names load on first use, because importing scikit-learn and numba takes about a second.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Cycle": "cycles",
    "Motion": "motion",
    "Overrides": "motion",
    "ReadError": "errors",
    "cut_clips": "cycles",
    "detect_cycles": "cycles",
    "foot_events": "cycles",
    "method": "methods",
    "read": "reading",
    "read_all": "reading",
    "separability": "metrics",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
