"""What every recognition method offers."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.metrics.pairwise import euclidean_distances

from gait_core.errors import GaitError
from gait_core.methods.batch import Batch
from gait_core.metrics import label_codes


class Method(BaseEstimator):
    """Constructors store parameters, `fit` learns, and learned attributes end in `_`.

    Learned attributes are arrays or JSON values, so that a model is saved without pickling.
    """

    title: ClassVar[str]
    kinds: ClassVar[tuple[str, ...]] = ("skeleton",)
    landmarks: ClassVar[tuple[str, ...]] = ()  # those it cannot do without
    euclidean: ClassVar[bool] = True  # False where `template_distances` is the method's own
    learns: ClassVar[bool] = True  # False where no distance depends on what `fit` saw
    supervised: ClassVar[bool] = False  # True where `fit` cannot do without walkers

    def fit(
        self,
        cycles: Sequence[Any],
        walkers: ArrayLike | None = None,
        takes: ArrayLike | None = None,
    ) -> Self:
        """Learn from cycles. A walker of None marks an unlabelled cycle."""
        return self

    def transform(self, cycles: Sequence[Any]) -> np.ndarray:
        """The (cycles, features) templates."""
        raise NotImplementedError

    def fit_transform(
        self,
        cycles: Sequence[Any],
        walkers: ArrayLike | None = None,
        takes: ArrayLike | None = None,
    ) -> np.ndarray:
        batch = Batch.of(cycles)
        return self.fit(batch, walkers, takes).transform(batch)

    def pool(self, templates: np.ndarray) -> np.ndarray:
        """The one (features,) template of a recording, from those of its cycles."""
        return templates.mean(axis=0)

    def template_distances(self, probes: np.ndarray, gallery: np.ndarray) -> np.ndarray:
        return euclidean_distances(probes, gallery)

    def distances(self, probe_cycles: Sequence[Any], gallery_cycles: Sequence[Any]) -> np.ndarray:
        """(probes, gallery)."""
        return self.template_distances(self.transform(probe_cycles), self.transform(gallery_cycles))

    def learned(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name.endswith("_")}

    def check_parameters(self) -> None:
        """Raise GaitError for a value that no data could make work."""

    def _labelled(self, cycles: Batch, walkers: Any) -> tuple[Batch, np.ndarray]:
        """The cycles that have a walker, and the (walkers, cycles) mask of who has which."""
        codes = label_codes(walkers, len(cycles))
        if codes.max() < 1:
            raise GaitError(f"{self.title} learns from at least two labelled walkers")
        known = np.flatnonzero(codes >= 0)
        members = codes[known] == np.arange(codes.max() + 1)[:, None]
        return cycles if len(known) == len(cycles) else cycles.part(known), members

    def _require_fitted(self) -> None:
        if not self.learned():
            raise GaitError(f"{self.title} must be fitted first")


_KINDS = {bool: "true or false", Real: "a number", str: "text", list | tuple: "a list"}


def check_settings(owner: str, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
    """Refuse a setting that is unknown, or not the kind of value that its default is."""

    def kind(value: Any) -> str | None:
        return next((words for types, words in _KINDS.items() if isinstance(value, types)), None)

    for name, value in given.items():
        if name not in defaults:
            raise GaitError(f"{owner} has no setting {name!r}")
        if kind(defaults[name]) not in (None, kind(value)):
            raise GaitError(f"the {name} of {owner} must be {kind(defaults[name])}")
