"""What a person asks of an evaluation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gait_core.errors import GaitError

MAX_REPEATS = 100


@dataclass(frozen=True)
class Request:
    """Every field is a JSON value, so `asdict` saves a request and `Request(**saved)` opens it."""

    experiment: str = "comparison"
    methods: Sequence[str] = ()  # none: the experiment's own choice
    parameters: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by method
    learning_walkers: int | None = None  # None: the paper's share, 9 in 64
    evaluation_walkers: int | None = None  # None: all the rest
    repeats: int = 1
    seed: int = 0
    common_skeleton: bool = False
    all_pairs: bool = False  # the paper's rule: two cycles of one take are a pair too
    options: Mapping[str, Any] = field(default_factory=dict)  # the experiment's own

    def __post_init__(self) -> None:
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise GaitError(f"repeats must be from 1 to {MAX_REPEATS}")
        if self.seed < 0:
            raise GaitError("the seed must be 0 or more")
        if not isinstance(self.options, Mapping):
            raise GaitError("options must map names to values")
        by_method = self.parameters.values() if isinstance(self.parameters, Mapping) else [None]
        if not all(isinstance(parameters, Mapping) for parameters in by_method):
            raise GaitError('parameters must be given by method, as in {"mmc": {"variance": 1}}')
