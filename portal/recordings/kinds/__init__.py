"""One module a kind of recording. All have the same public functions.

None imports a model, so a process that only reads files need not start Django.
"""

from importlib import import_module
from types import ModuleType


def of_kind(kind: str) -> ModuleType:
    """Imported on first use, so that the portal starts without waiting for SciPy and numba."""
    return import_module(f"{__name__}.{kind}")
