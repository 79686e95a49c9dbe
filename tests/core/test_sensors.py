"""The adapters, on their libraries' own classes, with only the device's driver made up."""

import ctypes
import math
import sys
from dataclasses import replace
from itertools import islice
from unittest.mock import MagicMock
from uuid import uuid4

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gait_core
from gait_core.errors import GaitError
from gait_core.sensors import SENSORS, Body, Frame, protocol, replay
from gait_core.sensors.tracks import as_motion, rows_by_body
from gait_core.skeletons import AZURE_KINECT, KINECT_V2
from gait_core.synthetic import SyntheticWalker

WALK = SyntheticWalker().walk(4)
SENSOR_HEIGHT_M = 1.0


def facing_the_sensor(skeleton):
    """The walk in metres, right-handed: Y up, Z away from a sensor, and so X to its left."""
    hips = WALK.landmark("left_hip") - WALK.landmark("right_hip")
    assert hips[:, 0].mean() > 0 < np.diff(WALK.landmark("pelvis")[:, 2]).mean()
    joints = np.repeat(WALK.landmark("pelvis")[:, None], len(skeleton.joints), axis=1)
    for name in WALK.joints:
        for joint in skeleton.landmarks.get(name, ()):
            joints[:, skeleton.joints.index(joint)] = WALK.landmark(name)
    return joints * (-1, 1, -1) + (0, -SENSOR_HEIGHT_M, 7)


def check_walk(feed, body):
    """Upright, in metres, with its left on the left; before cleaning could repair any of that."""
    frames = list(islice(feed.frames, WALK.frame_count))
    feed.frames.close()
    sent = [orjson.loads(protocol.encode_frame(*numbered)) for numbered in enumerate(frames)]
    joints = len(feed.layout.skeleton.joints)
    rows = rows_by_body((protocol.decode_frame(one, joints)[1] for one in sent), feed.layout)
    assert list(rows) == [body]
    names = ["head", "pelvis", "left_hip", "right_hip"]
    head, pelvis, left, right = feed.layout.skeleton.locate(
        rows[body]["positions"], names
    ).swapaxes(0, 1)
    up, forward = (head - pelvis).mean(axis=0), pelvis[-1] - pelvis[0]
    assert up == pytest.approx(
        (WALK.landmark("head") - WALK.landmark("pelvis")).mean(axis=0) * (-1, 1, -1), abs=0.01
    )
    assert np.cross(up, forward) @ (left - right).mean(axis=0) > 0

    motion = as_motion(rows[body], feed.layout, body)
    found, expected = gait_core.detect_cycles(motion), gait_core.detect_cycles(WALK)
    assert [cycle.side for cycle in found] == [cycle.side for cycle in expected] != []
    assert motion.fps == 30
    assert motion.sensor_position[1] == pytest.approx(SENSOR_HEIGHT_M, abs=0.05)
    assert "sides" not in [note.topic for note in motion.notes]
    return rows[body]


@pytest.fixture
def kinect():
    return pytest.importorskip("kinect_next")


def kinect_frames(kinect, body_id):
    def body(tracking_id, points, is_tracked=True):
        states = {kinect.JointType.THUMB_LEFT: 0, kinect.JointType.THUMB_RIGHT: 1}
        joints = {
            kind: kinect.Joint(
                kind,
                kinect.Vector3(*points[KINECT_V2.joints.index(kind.name.title().replace("_", ""))]),
                kinect.TrackingState(states.get(kind, 2)),
                kinect.Quaternion(0, 0, 0, 1),
            )
            for kind in reversed(kinect.JointType)
        }
        hand = kinect.Hand(kinect.HandState(0), kinect.TrackingConfidence(0))
        rest = hand, hand, kinect.Point2D(0, 0), kinect.TrackingState(0), kinect.FrameEdges(0)
        return kinect.Body(tracking_id, is_tracked, False, kinect.JointCollection(joints), *rest)

    for number, points in enumerate(facing_the_sensor(KINECT_V2)):
        yield kinect.FrameSet()  # a tick whose body frame was not ready
        yield kinect.FrameSet(
            bodies=[body(0, 0 * points, is_tracked=False), body(body_id, points)],
            floor_clip_plane=kinect.Vector4(0, 1, 0, SENSOR_HEIGHT_M)
            if number
            else kinect.Vector4(0, 0, 0, 0),
            relative_time_ns=10**12 + round(number * 1e9 / 30),
        )


def plug_in_kinect(kinect, monkeypatch, answers):
    monkeypatch.setattr(kinect.KinectSensor, "open", lambda sensor: None)
    monkeypatch.setattr(kinect.KinectSensor, "_wait_for_frames", MagicMock(side_effect=answers))


def test_kinect_v2_gives_an_upright_unmirrored_walk(kinect, monkeypatch):
    body_id = 2**56 + 1
    plug_in_kinect(kinect, monkeypatch, kinect_frames(kinect, body_id))

    rows = check_walk(SENSORS["kinect-v2"](), str(body_id))

    assert rows["confidence"][0, 21:].tolist() == [1, 0, 1, 0.5]
    assert np.isnan(rows["floor"][0]).all()


def test_an_unplugged_kinect_v2_is_a_plain_message(kinect, monkeypatch):
    plug_in_kinect(kinect, monkeypatch, kinect.KinectTimeoutError("Timed out"))

    with pytest.raises(GaitError, match="sends nothing"):
        next(SENSORS["kinect-v2"]().frames)


@pytest.mark.skipif(sys.platform == "win32", reason="the SDK may be there")
@pytest.mark.usefixtures("kinect")
def test_kinect_v2_says_what_it_needs():
    with pytest.raises(GaitError, match=r"Kinect SDK 2\.0"):
        next(SENSORS["kinect-v2"]().frames)


class Driver:
    """The SDK's C functions, each of which succeeds unless it is told what to do."""

    def __getattr__(self, name):
        setattr(self, name, function := MagicMock(return_value=0))
        return function


@pytest.fixture
def azure(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", MagicMock())  # only for drawing, and needs a display
    return pytest.importorskip("pykinect_azure")


@pytest.fixture
def driver(azure, monkeypatch):
    driver = Driver()
    monkeypatch.setattr(ctypes, "CDLL", lambda path: driver)
    monkeypatch.setattr(ctypes.cdll, "LoadLibrary", lambda path: driver)
    # The sensor's own axes: millimetres, X to its right, Y down, Z ahead.
    walk = facing_the_sensor(AZURE_KINECT) * (-1000, -1000, 1000)
    results = driver.k4abt_tracker_pop_result

    def give_handle(handle):
        handle.contents = handle._type_()
        return 0

    def fill_skeleton(frame, index, skeleton):
        for name in AZURE_KINECT.joints:
            joint = skeleton.joints[getattr(azure, f"K4ABT_JOINT_{name}")]
            joint.position.v[:] = walk[results.call_count - 1, AZURE_KINECT.joints.index(name)]
            joint.confidence_level = {"EAR_LEFT": 0, "EAR_RIGHT": 1}.get(name, 2)
        return 0

    driver.k4a_device_open.side_effect = lambda index, handle: give_handle(handle)
    results.side_effect = lambda tracker, handle, timeout: give_handle(handle)
    driver.k4abt_frame_get_num_bodies.return_value = 1
    driver.k4abt_frame_get_body_id.return_value = 7
    driver.k4abt_frame_get_body_skeleton.side_effect = fill_skeleton
    driver.k4abt_frame_get_device_timestamp_usec.side_effect = lambda _: results.call_count * 33_333
    return driver


def test_azure_kinect_gives_an_upright_unmirrored_walk(azure, driver):
    rows = check_walk(SENSORS["azure-kinect"](), "7")

    assert rows["confidence"][0, 28:].tolist() == [1, 0, 1, 0.5]
    settings = driver.k4a_device_start_cameras.call_args.args[1]
    assert settings.color_resolution == azure.K4A_COLOR_RESOLUTION_OFF
    assert settings.depth_mode == azure.K4A_DEPTH_MODE_NFOV_UNBINNED
    driver.k4a_device_close.assert_called_once()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("k4a_device_open", "No Azure Kinect can be opened"),
        ("k4abt_tracker_create", "tracker does not start"),
        ("k4a_device_get_capture", "sends nothing"),
    ],
)
def test_a_failure_of_the_azure_sdk_is_a_plain_message(driver, function, message):
    setattr(driver, function, MagicMock(return_value=1))

    with pytest.raises(GaitError, match=message):
        next(SENSORS["azure-kinect"]().frames)


@pytest.mark.usefixtures("azure")
def test_a_missing_azure_sdk_is_a_plain_message(monkeypatch):
    monkeypatch.setattr(ctypes, "CDLL", MagicMock(side_effect=OSError("no libk4a")))

    with pytest.raises(GaitError, match=r"SDK is not installed.*no libk4a"):
        next(SENSORS["azure-kinect"]().frames)


def test_a_missing_library_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "kinect_next", None)

    with pytest.raises(GaitError, match=r"gait-portal\[kinect-v2\]"):
        next(SENSORS["kinect-v2"]().frames)


def test_replayed_bodies_enter_by_their_clocks_and_six_at_a_time():
    motions = [replace(WALK, clock_s=clock_s) for clock_s in (100, 101, 9000, 0, 0, 0, 0)]

    first, second = replay(motions[:3] * 2 + motions[3:4], math.inf)

    rows = rows_by_body(first.frames, first.layout)
    assert [rows[body]["time_s"][0] for body in "123"] == pytest.approx([0, 1, 5])
    assert len(list(second.frames)) == WALK.frame_count


@given(st.lists(st.floats(width=32, allow_infinity=False), min_size=3, max_size=3))
def test_a_position_crosses_the_socket_exactly(point):
    positions = np.array([point], np.float32)

    text = protocol.encode_frame(0, Frame(0.0, [Body("a", positions)]))

    _, frame = protocol.decode_frame(protocol.decode(text), 1)
    np.testing.assert_array_equal(frame.bodies[0].positions, positions)


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.floats(allow_nan=False)
    | st.integers(-(2**63), 2**63)
    | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=6,
)


@pytest.mark.parametrize(
    "path",
    [
        *("key", "fps", "viewpoints", "walker", "skeleton", "skeleton.joints", "skeleton.bones"),
        *("skeleton.landmarks", "number", "time_s", "floor", "bodies"),
        *("body.id", "body.positions", "body.confidence"),
    ],
)
@given(value=JSON)
def test_any_value_in_any_field_is_taken_or_refused(path, value):
    [feed] = replay([WALK], math.inf)
    hello = orjson.loads(protocol.encode_hello(protocol.Hello(uuid4(), feed.layout)))
    frame = orjson.loads(protocol.encode_frame(0, next(feed.frames)))
    owner, _, field = path.rpartition(".")
    owners = {"skeleton": hello["skeleton"], "body": frame["bodies"][0]}
    owners.get(owner, hello if field in hello else frame)[field] = value

    try:
        layout = protocol.decode_hello(hello).layout
        _, taken = protocol.decode_frame(frame, len(layout.skeleton.joints))
    except protocol.Refusal:
        return
    assert len(rows_by_body([taken], layout)) == len(taken.bodies)
    assert protocol.encode_frame(0, taken)
