"""Which skeleton file belongs to an AMC. A wrong one would give a walker another's bones."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath


def is_skeleton_file(name: str) -> bool:
    return name.lower().endswith(".asf")


def choose_skeleton(amc_path: str, asf_paths: Sequence[str]) -> str | None:
    """The ASF that belongs to an AMC, or None where none surely does.

    That is one whose name the AMC's begins with (`07.asf` for `07_01.amc`), in the same folder if
    possible. Failing that, it is the only ASF of the AMC's folder, unless their names are at odds.
    """
    amc = PurePosixPath(amc_path)
    candidates = [PurePosixPath(path) for path in asf_paths]
    beside = [asf for asf in candidates if asf.parent == amc.parent]
    named = [asf for asf in candidates if _is_named_after(amc.stem, asf.stem)]
    chosen = (
        sorted((asf for asf in named if asf in beside), key=lambda asf: len(asf.stem))[-1:]
        or [asf for asf in named if _reaches_across_folders(amc, asf)]
        or [asf for asf in beside if len(beside) == 1 and _may_share(amc, asf)]
    )
    return asf_paths[candidates.index(chosen[0])] if len(chosen) == 1 else None


def _is_named_after(trial: str, walker: str) -> bool:
    rest = trial.lower().removeprefix(walker.lower())
    runs_on = rest[:1].isdigit() if walker[-1:].isdigit() else rest[:1].isalpha()
    return len(rest) < len(trial) and not runs_on


def _reaches_across_folders(amc: PurePosixPath, asf: PurePosixPath) -> bool:
    """Only a walker's number does, since any folder may have a `walk.asf` or a `01.asf`."""
    folders = {_number(amc.parent.name), _number(asf.parent.name)} - {None}
    return _number(asf.stem) is not None and len(asf.stem) < len(amc.stem) and len(folders) < 2


def _may_share(amc: PurePosixPath, asf: PurePosixPath) -> bool:
    """Whether nothing in the AMC's name, as in `08_01` or `s08_walk`, points to another walker."""
    if walker := re.match(r"\D*\d+(?=[-_ ].)", amc.stem):
        own = _number(asf.stem)
        return _number(walker[0]) == (_number(asf.parent.name) if own is None else own)
    return bool(amc.parent.name) or re.search("[-_ ]", amc.stem) is None


def _number(name: str) -> int | None:
    digits = re.search(r"\d{1,18}", name)
    return int(digits[0]) if digits else None
