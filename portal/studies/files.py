"""A study's files, in Django's storage.

Write only while the study is locked, under `study.folder`, so that an erasure can find every
file and none appears behind its back.
"""

import hashlib
import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import safetensors
import safetensors.numpy
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

FORMAT_VERSION = "1"


def path(name: str) -> Path:
    return Path(default_storage.path(name))


def write(name: str, data: bytes) -> None:
    default_storage.save(name, ContentFile(data))


def store(folder: str, data: bytes, sha256: str = "") -> str:
    """Write under a new name that holds the data's hash, by which `verify` checks it."""
    name = f"{folder}/{sha256 or hashlib.sha256(data).hexdigest()}.{secrets.token_hex(4)}"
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
    """Remove a file or a whole folder, if it is there."""
    if path(name).is_dir():
        shutil.rmtree(path(name))
    else:
        default_storage.delete(name)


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
