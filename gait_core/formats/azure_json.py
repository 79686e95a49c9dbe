"""The JSON that the Azure Kinect Body Tracking SDK's `offline_processor` sample writes."""

import json
from collections import defaultdict
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.formats.capture import Capture, check_size
from gait_core.formats.source import Source
from gait_core.skeletons import AZURE_KINECT, map_points
from gait_core.skeletons.kinect import as_kinect
from gait_core.skeletons.names import distinct


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("{") and b'"joint_positions"' in source.text


def read(source: Source) -> list[Capture]:
    try:
        document = json.loads(source.text, object_hook=_compact)
        joints = distinct(map(str, document.get("joint_names", AZURE_KINECT.joints)))
        check_size(len(document["frames"]), len(joints))
        tracks = defaultdict(list)
        for frame in document["frames"]:
            time_s = float(frame["timestamp_usec"]) / 1e6
            for body in frame.get("bodies") or ():
                tracks[str(body["body_id"])].append((time_s, body["joint_positions"]))
    except json.JSONDecodeError as error:
        raise source.error(f"it is cut short or not JSON: {error.msg}", error.lineno) from None
    except (
        AttributeError,
        KeyError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        if isinstance(error, GaitError):
            raise
        cause = "each frame needs timestamp_usec, and each body a body_id and joint_positions"
        raise source.error(cause) from None
    check_size(sum(map(len, tracks.values())), len(joints), len(tracks))
    if any(points.shape != (len(joints), 3) for track in tracks.values() for _, points in track):
        raise source.error(f"each body needs x, y and z for {len(joints)} joints")
    return [
        Capture(
            np.stack([points for _, points in track]),
            as_kinect(joints) or map_points(joints),
            times_s=np.array([time_s for time_s, _ in track]),
            unit="mm",
            up_axis="-y",
            depth_sensor=True,
            body=body,
        )
        for body, track in tracks.items()
    ]


def _compact(node: dict[str, Any]) -> Any:
    """Shrink each body as it is parsed: Python's lists of floats take ten times the memory."""
    if "joint_positions" in node:
        points = np.array(node["joint_positions"], np.float32)
        return {"body_id": node["body_id"], "joint_positions": points}
    return node
