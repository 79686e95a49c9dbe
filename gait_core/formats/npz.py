"""Our own NPZ: a `Motion` as plain arrays, which `numpy.load` opens without pickles."""

import io
import json
import math
import zipfile
import zlib
from dataclasses import asdict
from tokenize import TokenError

import numpy as np

from gait_core.errors import GaitError
from gait_core.formats.capture import MAX_POINTS, Capture, check_size
from gait_core.formats.exported import VERSION, check_version, exported_capture
from gait_core.formats.markers import bodies_of, unmapped
from gait_core.formats.source import Source
from gait_core.motion import LabelledEvent, Motion, Note
from gait_core.skeletons import Skeleton

_MOST_BYTES = {"positions": 12 * MAX_POINTS, "confidence": 4 * MAX_POINTS}
_MOST_OTHER_BYTES = 8_000_000
_BOMB_BYTES, _BOMB_RATIO = 64_000_000, 200  # real motion packs to about a half
_DAMAGE = (
    *(AttributeError, EOFError, KeyError, OSError, OverflowError, RuntimeError, TypeError),
    *(SyntaxError, TokenError, ValueError, zipfile.BadZipFile, zlib.error),
)


def to_npz(motion: Motion) -> bytes:
    details = {
        "bones": motion.skeleton.bones,
        "landmarks": motion.skeleton.landmarks,
        "body": motion.body,
        "clock_s": motion.clock_s,
        "notes": [asdict(note) for note in motion.notes],
        "labelled_events": [asdict(event) for event in motion.labelled_events],
    }
    arrays = {
        "gait_portal_version": VERSION,
        "positions": motion.positions.astype(np.float32, copy=False),
        "joints": motion.joints,
        "fps": motion.fps,
        "confidence": motion.confidence,
        "sensor_position": motion.sensor_position,
        "details": json.dumps(details),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:  # `numpy.savez`, less the time of day
        for name, value in arrays.items():
            if value is not None:
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                    np.save(member, np.asarray(value), allow_pickle=False)
    return file.getvalue()


def recognises(source: Source) -> bool:
    return source.data.startswith(b"PK\3\4") and b"positions.npy" in source.data


def read(source: Source) -> list[Capture]:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            return _captures(archive, len(source.data))
    except GaitError:
        raise
    except _DAMAGE:
        cause = "it is damaged, or lacks the arrays positions (frames, joints, 3), joints and fps"
        raise source.error(cause) from None


def _captures(archive: zipfile.ZipFile, packed_bytes: int) -> list[Capture]:
    def array(name: str) -> np.ndarray | None:
        return _array(archive, name, packed_bytes) if f"{name}.npy" in archive.namelist() else None

    if (version := array("gait_portal_version")) is not None:
        check_version(int(version))
    joints = tuple(map(str, _array(archive, "joints", packed_bytes)))
    fps = float(_array(archive, "fps", packed_bytes).item())
    positions = _array(archive, "positions", packed_bytes).astype(np.float32, copy=False)
    if positions.shape[1:] != (len(joints), 3):
        raise GaitError(f"its positions must have the shape (frames, {len(joints)}, 3)")
    if (text := array("details")) is None:  # someone's own arrays, to be cleaned like any file
        return list(bodies_of(Capture(positions, unmapped(joints), fps)).values())
    details = json.loads(text.item())
    return [
        exported_capture(
            positions,
            Skeleton.from_json(details | {"joints": joints}),
            fps,
            array("confidence"),
            array("sensor_position"),
            str(details["body"]),
            [Note(**note) for note in details["notes"]],
            [LabelledEvent(**event) for event in details["labelled_events"]],
            details.get("clock_s"),
        )
    ]


def _array(archive: zipfile.ZipFile, name: str, packed_bytes: int) -> np.ndarray:
    """One member, unpacked only if the size in its header is within the limits."""
    with archive.open(f"{name}.npy") as member:
        is_old = np.lib.format.read_magic(member) == (1, 0)
        read = (
            np.lib.format.read_array_header_1_0 if is_old else np.lib.format.read_array_header_2_0
        )
        shape, _, kind = read(member)
        if name == "positions":
            frames, joints, _ = shape
            check_size(frames, joints)
        size = math.prod(shape) * max(kind.itemsize, 1)
        most = min(
            _MOST_BYTES.get(name, _MOST_OTHER_BYTES), _BOMB_BYTES + _BOMB_RATIO * packed_bytes
        )
        if size > most:
            raise GaitError(f"its array {name!r} unpacks to {size:,} bytes, past the limit")
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)
