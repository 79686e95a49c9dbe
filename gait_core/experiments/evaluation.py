"""A request on a data set: checked, planned, and run a cell at a time."""

import json
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cache
from math import isfinite
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from gait_core.errors import GaitError
from gait_core.experiments.base import Result
from gait_core.experiments.bench import Bench, Cell
from gait_core.experiments.dataset import Dataset
from gait_core.experiments.registry import EXPERIMENTS
from gait_core.experiments.request import Request
from gait_core.experiments.upload import Upload
from gait_core.methods import METHODS
from gait_core.methods.base import check_settings

MAX_CELLS = 50_000
_thread_pools = cache(ThreadpoolController)


class Evaluation:
    """Keep one for as long as a process runs its cells: it holds the work that they share."""

    def __init__(
        self,
        request: Request,
        data: Dataset,
        learning: Dataset | None = None,
        uploads: Mapping[str, Upload] | None = None,
    ) -> None:
        if request.experiment not in EXPERIMENTS:
            known = ", ".join(EXPERIMENTS)
            raise GaitError(f"there is no experiment {request.experiment!r}; choose from {known}")
        self.experiment = EXPERIMENTS[request.experiment]
        usual = [] if uploads else self.experiment.defaults(data.kind)
        methods = list(dict.fromkeys(request.methods or usual))
        self.request = replace(request, methods=methods)
        self._bench = Bench(self.request, data, learning, uploads or {})

    def plan(self) -> list[list[Cell]]:
        """The cells, in groups that share work. Loads no cycles; refuses what cannot be done."""
        self._check_data()
        self._check_methods()
        cells = self.experiment.cells(self._bench)
        if len(cells) > MAX_CELLS:
            raise GaitError(f"this makes {len(cells):,} cells, and the limit is {MAX_CELLS:,}")
        groups: dict[Hashable, list[Cell]] = {}
        for cell in cells:
            named = {"experiment": self.request.experiment, **cell}
            groups.setdefault(self._group(named), []).append(named)
        return list(groups.values())

    def run(self, cell: Cell) -> Result:
        """The same cell gives the same JSON, whatever ran before it and in whichever process."""
        experiment = EXPERIMENTS[cell["experiment"]]
        row = {**cell, **dict.fromkeys(experiment.scores), "error": None}
        if "learning_walkers" in cell:
            split = self._bench.split(cell)
            row |= {"learning_labels": split.learning, "evaluation_labels": split.evaluation}
        try:
            with _thread_pools().limit(limits=1):  # rounding varies with the number of threads
                result = experiment.run(self._bench, cell)
        except GaitError as error:
            result = Result({"error": str(error)})
        return Result(_as_json(row | result.row), _as_json(result.curves))

    def rows(self) -> list[dict[str, Any]]:
        """Run every cell here and now."""
        return [self.run(cell).row for group in self.plan() for cell in group]

    def _group(self, cell: Cell) -> Hashable:
        """Methods at one point of a sweep go together, but a slow one goes by itself."""
        name = cell["method"]
        if self._bench.shares_matrix(name) and not cell.get("noise_percent"):
            return name
        slow = name in METHODS and not METHODS[name].euclidean
        return json.dumps({**cell, "method": name if slow else None}, sort_keys=True)

    def _check_data(self) -> None:
        request, kind = self.request, self._bench.data.kind
        if kind not in self.experiment.kinds:
            raise GaitError(f"{request.experiment} does not run on {kind} recordings")
        if self._bench.learning.kind != kind:
            raise GaitError(f"the learning study must hold {kind} recordings too")
        if request.common_skeleton and kind != "skeleton":
            raise GaitError("only skeletons can be given a common skeleton")
        check_settings(request.experiment, request.options, self.experiment.options)

    def _check_methods(self) -> None:
        request, bench = self.request, self._bench
        if not request.methods and not bench.uploads:
            raise GaitError("choose at least one method")
        for name in request.methods:
            if bench.data.kind not in bench.model(name).kinds:
                raise GaitError(f"{name} does not take {bench.data.kind} recordings")
        if unused := sorted(set(request.parameters) - set(request.methods)):
            raise GaitError(f"there are parameters for {', '.join(unused)}, which is not being run")
        if bench.uploads and not self.experiment.takes_uploads:
            raise GaitError(f"{request.experiment} cannot score uploaded templates or distances")
        for name, upload in bench.uploads.items():
            if name in METHODS:
                raise GaitError(f"{name} is a built-in method; give the upload another name")
            upload.rows_for(bench.data)


def _as_json(value: Any) -> Any:
    """With plain numbers and lists, and None for what is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return None if isinstance(value, float) and not isfinite(value) else value
