"""The JSON messages of a sender's socket, as docs/live.md describes them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
import orjson

from gait_core.errors import GaitError
from gait_core.sensors.feed import MOST_BODIES, Body, Frame, Layout
from gait_core.skeletons import AZURE_KINECT, KINECT_V1, KINECT_V2, Skeleton

VERSION = 1
SENDER_PATH = "ws/v1/studies/{study}/stream/"
MESSAGE_BYTES = 256 << 10
WINDOW_FRAMES = 1_000  # unacknowledged; as they are acknowledged each second, also the top rate
TEXT_LENGTH = 100
MALFORMED, FORBIDDEN, TOO_LARGE, TOO_FREQUENT = 4400, 4403, 4413, 4429  # close codes
SKELETONS = {"kinect-v1": KINECT_V1, "kinect-v2": KINECT_V2, "azure-kinect": AZURE_KINECT}


class Refusal(GaitError):
    """A reason to close a socket, which trying again would not mend."""

    def __init__(self, reason: str, code: int = MALFORMED) -> None:
        super().__init__(reason)
        self.code = code


@dataclass(frozen=True)
class Hello:
    key: UUID  # the sender's own choice; the same one resumes the stream
    layout: Layout
    sensor: str = ""
    site: str = ""
    walker: str = ""
    capture: bool = False


def encode(kind: str, **fields: Any) -> str:
    """A float32 is written with the digits that give it back exactly, and NaN as null."""
    message = {"type": kind, **fields}
    return orjson.dumps(message, np.ndarray.tolist, orjson.OPT_SERIALIZE_NUMPY).decode()


def encode_hello(hello: Hello) -> str:
    fields = {name: getattr(hello, name) for name in ("key", "sensor", "site", "walker", "capture")}
    return encode("hello", **fields, **layout_to_json(hello.layout))


def encode_frame(number: int, frame: Frame, **more: Any) -> str:
    return encode("frame", number=number, **vars(frame), **more)


def layout_to_json(layout: Layout) -> dict[str, Any]:
    return {
        "version": VERSION,
        "skeleton": layout.skeleton.to_json(),
        "fps": layout.fps,
        "clean": layout.is_clean,
        "viewpoints": layout.viewpoints,
    }


def layout_from_json(fields: dict[str, Any]) -> Layout:
    named = fields["skeleton"]
    skeleton = SKELETONS[named] if isinstance(named, str) else Skeleton.from_json(named)
    viewpoints = {
        _text(body, "a body's id"): _numbers(point, 3, "a viewpoint")
        for body, point in fields.get("viewpoints", {}).items()
    }
    return Layout(skeleton, float(fields["fps"]), fields.get("clean") is True, viewpoints)


def decode(text: str | None) -> dict[str, Any]:
    if text is None:
        raise Refusal("A message must be text, not binary.")
    if len(text) > MESSAGE_BYTES:
        raise Refusal(f"A message may hold at most {MESSAGE_BYTES >> 10} KB.", TOO_LARGE)
    with _reading("message"):
        message = orjson.loads(text)
        _require(
            isinstance(message, dict) and "type" in message, "it must be an object with a type"
        )
    return message


def decode_hello(message: dict[str, Any]) -> Hello:
    with _reading("hello"):
        _require(message["type"] == "hello", "it must come first")
        _require(message["version"] == VERSION, f"this portal speaks version {VERSION}")
        layout = layout_from_json(message)
        _require(1 <= layout.fps <= 2000, "fps must be from 1 to 2,000")
        _check_skeleton(layout.skeleton)
        labels = (_text(message.get(name, ""), name) for name in ("sensor", "site", "walker"))
        sensor, site, walker = map(str.strip, labels)
        capture = message.get("capture") is True
        return Hello(UUID(message["key"]), layout, sensor, site, walker, capture)


def decode_frame(message: dict[str, Any], joints: int) -> tuple[int, Frame]:
    with _reading("frame"):
        _require(message["type"] == "frame", "after hello, the type must be frame or end")
        number, time_s, bodies = message["number"], message["time_s"], message["bodies"]
        _require(type(number) is int and 0 <= number < 1 << 53, "number must be a whole number")
        _require(abs(time_s) < 1e10, "time_s must be in seconds")
        _require(len(bodies) <= MOST_BODIES, f"it may hold at most {MOST_BODIES} bodies")
        _require(len({body["id"] for body in bodies}) == len(bodies), "two bodies have one id")
        floor = None if message.get("floor") is None else _numbers(message["floor"], 4, "floor")
        return number, Frame(float(time_s), [_body(body, joints) for body in bodies], floor)


def _body(fields: dict[str, Any], joints: int) -> Body:
    positions, confidence = np.array(fields["positions"], np.float32), fields.get("confidence")
    _require(positions.shape == (joints, 3), f"positions must be {joints} lists of x, y and z")
    if confidence is not None:
        confidence = np.array(confidence, np.float32)
        is_sound = confidence.shape == (joints,) and not (abs(confidence - 0.5) > 0.5).any()
        _require(is_sound, f"confidence must be {joints} numbers from 0 to 1")
    return Body(_text(fields["id"], "a body's id"), positions, confidence)


def _check_skeleton(skeleton: Skeleton) -> None:
    from gait_core.formats.capture import check_size  # the formats are slow to import
    from gait_core.formats.exported import exported_capture

    for joint in skeleton.joints:
        _text(joint, "a joint's name")
    check_size(1, len(skeleton.joints))
    exported_capture(np.empty(0), skeleton, 1, None, None, "", (), (), None)


def _text(value: Any, name: str) -> str:
    is_sound = isinstance(value, str) and len(value) <= TEXT_LENGTH and value.isprintable()
    _require(is_sound, f"{name} must be text of at most {TEXT_LENGTH} printable characters")
    return value


def _numbers(values: Any, count: int, name: str) -> list[float]:
    is_sound = len(values) == count and all(abs(value) < 1e6 for value in values)
    _require(is_sound, f"{name} must be {count} numbers")
    return [float(value) for value in values]


def _require(is_sound: bool, rule: str) -> None:
    if not is_sound:
        raise GaitError(rule)


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        with np.errstate(over="raise"):
            yield
    except (GaitError, orjson.JSONDecodeError) as error:
        raise Refusal(f"Bad {what}: {error}.") from None
    except KeyError as error:
        raise Refusal(f"Bad {what}: {error} is missing or unknown.") from None
    except ArithmeticError, AttributeError, TypeError, ValueError:
        raise Refusal(f"Bad {what}: a field has the wrong type or shape.") from None
