import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gait_core import detect_cycles
from gait_core.cleaning import UP_AXES, Capture, clean
from gait_core.errors import GaitError
from gait_core.motion import Overrides
from gait_core.skeletons import BODY
from tests.sample_files import notes_on, walk

WALK = walk(6)
LOWER_LEG = ("knee", "ankle", "foot")
WHOLE_SIDE = ("shoulder", "elbow", "wrist", "hand", "hip", *LOWER_LEG)


def sensed(positions, **fields):
    return clean(Capture(positions, BODY, 30, unit="m", depth_sensor=True, **fields))


def swapped(positions, frames, parts):
    changed = positions.copy()
    for part in parts:
        pair = [BODY.joints.index(f"{side}_{part}") for side in ("left", "right")]
        changed[frames, pair[0]] = positions[frames, pair[1]]
        changed[frames, pair[1]] = positions[frames, pair[0]]
    return changed


@given(st.floats(0, 360), st.sampled_from(list(UP_AXES)), st.booleans())
def test_a_good_walk_is_only_stood_upright(heading_deg, axis, depth_sensor):
    original = walk(3, 30, heading_deg).positions
    motion = clean(Capture(original @ UP_AXES[axis], BODY, 30, depth_sensor=depth_sensor))
    np.testing.assert_allclose(motion.positions, original, atol=1e-5)
    assert np.linalg.det(UP_AXES[axis]) == 1


def test_someone_lying_on_the_floor_stays_there():
    lying = WALK.positions[:1] - WALK.landmark("pelvis")[0]
    lying = lying @ UP_AXES["z"] * (1, 0.3, 1) + (0, 0.2, 0)
    motion = clean(Capture(lying, BODY, 30, unit="m", up_axis="y"))
    np.testing.assert_allclose(motion.positions, lying, atol=1e-6)


def test_overrides_win_and_an_implausible_one_is_noted():
    motion = clean(Capture(WALK.positions, BODY, 30), Overrides(fps=25, unit="cm", up_axis="z"))
    np.testing.assert_allclose(motion.positions[..., 1], WALK.positions[..., 2] / 100, atol=1e-6)
    assert motion.fps == 25
    assert "Check the unit" in notes_on(motion, "unit")
    with pytest.raises(GaitError, match="furlong"):
        clean(Capture(WALK.positions, BODY, 30), Overrides(unit="furlong"))


def test_left_handed_axes_are_mirrored_back():
    motion = clean(Capture(WALK.positions * (1, 1, -1), BODY, 30))
    np.testing.assert_allclose(motion.positions, WALK.positions)
    assert "mirror" in notes_on(motion, "sides")


@pytest.mark.parametrize("heading_deg", [180, 90, 135])
@pytest.mark.parametrize("has_plane", [False, True])
def test_a_tilted_sensor_is_levelled_along_with_its_position(heading_deg, has_plane):
    original = walk(3, 30, heading_deg).positions
    tilt = Rotation.from_euler("x", 6, degrees=True).as_matrix()
    plane = np.append(tilt[:, 1], 0.9) if has_plane else None
    motion = sensed((original - (0, 0.9, 0)) @ tilt.T, floor_plane=plane)
    heights_m = (motion.positions - original)[..., 1]
    assert np.abs(heights_m).max() < (1e-5 if has_plane else 0.04)
    np.testing.assert_allclose(motion.sensor_position, (0, 0.9, 0), atol=0.12)
    assert notes_on(motion, "levelling")


@pytest.mark.parametrize(
    ("frames", "parts"),
    [
        (slice(40, 44), LOWER_LEG),
        (slice(40, 41), WHOLE_SIDE),
        (slice(70, 150), LOWER_LEG),
        (slice(90, None), WHOLE_SIDE),
        (slice(None), WHOLE_SIDE),
    ],
)
def test_swapped_sides_are_put_back(frames, parts):
    motion = sensed(swapped(WALK.positions, frames, parts))
    np.testing.assert_array_equal(motion.positions, WALK.positions)
    assert "swapped" in notes_on(motion, "sides")


def test_legs_swapped_as_they_pass_are_put_back():
    # From the side, the depth between the legs is lost as they pass, and with it the jump.
    positions = WALK.positions.copy()
    lead_m = (WALK.landmark("left_ankle") - WALK.landmark("right_ankle"))[:, 2]
    positions[..., 0] *= np.minimum(np.abs(lead_m) / 0.5, 1)[:, None] ** 2
    confused = swapped(positions, lead_m > 0, LOWER_LEG)
    motion = sensed(confused)
    assert (motion.positions == positions).all(axis=(1, 2)).mean() > 0.9
    assert len(detect_cycles(motion)) >= 3


def test_walking_backwards_is_no_swap():
    np.testing.assert_array_equal(sensed(WALK.positions[::-1]).positions, WALK.positions[::-1])


def test_a_limp_in_which_one_foot_always_leads_is_no_swap():
    lead_m = (WALK.landmark("left_ankle") - WALK.landmark("right_ankle"))[:, 2]
    slow = np.repeat(WALK.positions[lead_m > 0], 2, axis=0)
    assert not notes_on(sensed(slow), "sides")


@pytest.mark.parametrize("length", [5, 25, 32])
def test_a_swap_of_any_length_is_put_back_wherever_it_falls(length):
    for start in range(0, 60, 4):
        motion = sensed(swapped(WALK.positions, slice(start, start + length), WHOLE_SIDE))
        np.testing.assert_array_equal(motion.positions, WALK.positions)


def test_left_handed_axes_are_known_by_the_knees_where_there_are_no_toes():
    motion = clean(
        Capture(WALK.positions * (1, 1, -1), BODY, 30),
        Overrides(mapping={"left_foot": [], "right_foot": []}),
    )
    np.testing.assert_allclose(motion.positions, WALK.positions)


def test_a_steeply_tilted_sensor_at_a_treadmill_is_levelled_by_the_body():
    on_the_spot = WALK.positions - WALK.landmarks(["pelvis"]) * (1, 0, 1) + (0, 0, 3)
    motion = sensed(on_the_spot @ Rotation.from_euler("x", 20, degrees=True).as_matrix())
    assert np.ptp((motion.positions - on_the_spot)[..., 1]) < 0.07  # as tilted, 0.4
