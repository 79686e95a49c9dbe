"""From a file's bytes to its analysed bodies. It asks no database, so any process may do it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gait_core.motion import Overrides
from portal.recordings.kinds import of_kind
from portal.recordings.kinds.analysis import Analysis
from portal.studies.files import Spooled

Analysed = tuple[list[Analysis], dict[str, Any]]  # with the overrides that they were read by


@dataclass(frozen=True)
class Reading:
    kind: str
    path: str
    data: bytes | Spooled  # the analyses of a spooled file are spooled beside it
    skeleton: bytes | None = None  # the ASF of an AMC
    overrides: dict[str, Any] = field(default_factory=dict)
    mappings: Mapping[frozenset[str], Any] = field(default_factory=dict)  # the study's, by joints
    exemplar: Any = None

    def bodies(self) -> tuple[list[Any], dict[str, Any]]:
        """Only a first reading shows its joints, and so whether a saved mapping applies."""
        bodies, overrides = self._read(self.overrides), self.overrides
        if mapping := self.mappings.get(frozenset(getattr(bodies[0], "joints", ()))):
            overrides = overrides | {"mapping": mapping}
            bodies = self._read(overrides)
        return bodies, overrides

    def analyse(self) -> Analysed:
        bodies, overrides = self.bodies()
        analyses = [of_kind(self.kind).analyse(body, self.exemplar) for body in bodies]
        if isinstance(self.data, Spooled):
            spool = self.data.path.parent
            analyses = [replace(one, data=Spooled.of(one.data, spool)) for one in analyses]
        return analyses, overrides

    def _read(self, overrides: dict[str, Any]) -> list[Any]:
        data = bytes(self.data)
        return of_kind(self.kind).read(self.path, data, self.skeleton, Overrides(**overrides))
