"""A study's files, in Django's storage.

Write only while the study is locked, under `study.folder`, so that an erasure can find every
file and none appears behind its back.
"""

import hashlib
import logging
import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
import orjson
import safetensors
import safetensors.numpy
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

logger = logging.getLogger(__name__)
FORMAT_VERSION = "1"
LEFTOVERS = "leftovers"  # a folder of lists of what could not be removed yet


def path(name: str) -> Path:
    return Path(default_storage.path(name))


def write(name: str, data: bytes) -> None:
    default_storage.save(name, ContentFile(data))


@dataclass(frozen=True)
class Spooled:
    """Data that waits in a file: cheap to pass to another process, and to store under the lock."""

    path: Path
    size: int
    sha256: str

    @classmethod
    def of(cls, data: bytes, spool: Path) -> Spooled:
        """The spool is a folder of the study's. Any process may write there, with no settings."""
        with NamedTemporaryFile(dir=spool, delete=False) as file:
            file.write(data)
        return cls(Path(file.name), len(data), sha256_of(data))

    def __len__(self) -> int:
        return self.size

    def __bytes__(self) -> bytes:
        return self.path.read_bytes()


def sha256_of(data: bytes | Spooled) -> str:
    return data.sha256 if isinstance(data, Spooled) else hashlib.sha256(data).hexdigest()


def store(folder: str, data: bytes | Spooled) -> str:
    """Write or move it under a new name that holds its hash, by which `verify` checks it."""
    name = f"{folder}/{sha256_of(data)}.{secrets.token_hex(4)}"
    if isinstance(data, Spooled):
        (target := path(name)).parent.mkdir(parents=True, exist_ok=True)
        data.path.replace(target)
    else:
        write(name, data)
    return name


def is_intact(name: str) -> bool:
    """Whether a file that `store` wrote is still there, and the same."""
    try:
        with path(name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == path(name).stem
    except OSError:
        return False


def read(name: str) -> bytes:
    with default_storage.open(name) as file:
        return file.read()


def names_in(folder: str) -> list[str]:
    inside = os.listdir(path(folder)) if path(folder).is_dir() else []  # noqa: PTH208  (quicker)
    return [f"{folder}/{name}" for name in inside]


def flush(*names: str) -> None:
    """Make files outlast a power cut."""
    for name in names:
        with path(name).open("rb+") as file:
            os.fsync(file.fileno())


def remove(name: str) -> None:
    """Remove a file or a whole folder, if it is there.

    Windows refuses that while a process has a file open. `remove_leftovers` takes those later.
    """
    target = path(name)
    if target.is_dir():
        shutil.rmtree(target, ignore_errors=True)
    else:
        with suppress(PermissionError):
            target.unlink(missing_ok=True)
    if target.exists():
        logger.warning("%s cannot be removed yet, and will be tried again.", name)
        inside_first = sorted([target, *target.rglob("*")], reverse=True)
        left = "".join(f"{one.relative_to(path('')).as_posix()}\n" for one in inside_first)
        write(f"{LEFTOVERS}/{hashlib.sha256(name.encode()).hexdigest()}.txt", left.encode())


def remove_leftovers() -> None:
    """Only what was listed goes, so a folder that has since been written to again stays."""
    for listing in path(LEFTOVERS).glob("*.txt"):
        left = [path(name) for name in listing.read_text("utf-8").split("\n")[:-1]]
        for one in left:
            with suppress(OSError):
                one.rmdir() if one.is_dir() else one.unlink()
        if left and not any(one.is_file() for one in left):
            listing.unlink(missing_ok=True)


def remove_unused(folder: str, used: Iterable[str]) -> None:
    """Remove what deleted rows, or a writer that was killed, have left in a folder."""
    for name in set(names_in(folder)).difference(used):
        remove(name)


def pack_arrays(arrays: Mapping[str, np.ndarray], facts: Mapping[str, Any]) -> bytes:
    """Named arrays and JSON facts as one safetensors file, which can be read in part."""
    texts = {key: array.tolist() for key, array in arrays.items() if array.dtype.kind == "U"}
    numbers = {key: np.require(arrays[key], requirements="C") for key in arrays.keys() - texts}
    header = {"version": FORMAT_VERSION, "texts": _as_json(texts), "facts": _as_json(facts)}
    return safetensors.numpy.save(numbers, header)


def read_arrays(
    name: str, prefix: str = "", rows: slice | None = None
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The arrays whose names have a prefix, less that prefix, and the facts."""
    with safetensors.safe_open(path(name), "numpy") as file:
        header = file.metadata()
        arrays = {
            key: file.get_slice(key)[rows] if rows else file.get_tensor(key)
            for key in file.offset_keys()
            if key.startswith(prefix)
        }
    for key, texts in orjson.loads(header["texts"]).items():
        if key.startswith(prefix):
            arrays[key] = np.array(texts[rows] if rows else texts, str)
    return {key.removeprefix(prefix): arrays[key] for key in arrays}, orjson.loads(header["facts"])


def _as_json(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def prefixed(prefix: str, arrays: Mapping[str, Any]) -> dict[str, np.ndarray]:
    """Name a group of arrays, leaving out any that are None."""
    return {prefix + key: array for key, array in arrays.items() if array is not None}
