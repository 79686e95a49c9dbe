"""Kinect v2, through `kinect-next`. Its camera space is already metres, right-handed and Y up."""

from collections.abc import Generator
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.sensors.feed import SENSOR_TIMEOUT_MS, Body, Feed, Frame, Layout, sensor_library
from gait_core.skeletons import KINECT_V2


def kinect_v2() -> Feed:
    return Feed("Kinect v2", Layout(KINECT_V2, 30), _frames())


def _frames() -> Generator[Frame]:
    kinect = sensor_library("kinect_next", "kinect-v2")
    try:
        with kinect.KinectSensor(streams=kinect.StreamType.BODY) as sensor:
            while True:
                frames = sensor.wait_for_frames(timeout_ms=SENSOR_TIMEOUT_MS)
                if frames.relative_time_ns:  # else the tick's body frame was not ready
                    yield _frame(frames)
    except kinect.KinectTimeoutError as error:
        raise GaitError("The Kinect v2 sends nothing. Check its power and USB 3 cable.") from error
    except kinect.KinectError as error:
        needs = "It needs 64-bit Windows, the Kinect SDK 2.0 and a USB 3 port."
        raise GaitError(f"The Kinect v2 cannot be read: {error}\n{needs}") from error


def _frame(frames: Any) -> Frame:
    floor = frames.floor_clip_plane
    return Frame(
        frames.relative_time_ns / 1e9,
        [_body(body) for body in frames.tracked_bodies],
        floor.as_tuple() if floor and floor.y else None,  # zeros until it has seen the floor
    )


def _body(body: Any) -> Body:
    joints = [body.joints[number] for number in range(len(KINECT_V2.joints))]
    return Body(
        str(body.tracking_id),
        np.array([joint.position.as_tuple() for joint in joints], np.float32),
        np.array([joint.tracking_state / 2 for joint in joints], np.float32),
    )
