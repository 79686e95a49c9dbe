from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gait_core import Motion, cut_clips, detect_cycles, foot_events
from gait_core.cycles import (
    analyse_gait,
    angle_curves,
    gait_parameters,
    stack_landmarks,
    walk_fingerprint,
)
from gait_core.cycles.walking import Fault
from gait_core.errors import GaitError
from gait_core.skeletons import BODY, Skeleton
from gait_core.synthetic import SyntheticWalker

STEADY = SyntheticWalker(variability=0, stride_s=1)
WALK = STEADY.walk(6)  # left strikes at 0.25 s, 1.25 s and so on


def moved(motion, positions):
    return replace(motion, positions=positions.astype(np.float32))


def without(motion, joint, frames):
    positions = motion.positions.copy()
    positions[frames, motion.joints.index(joint)] = np.nan
    return moved(motion, positions)


def on_treadmill(motion):
    return moved(motion, motion.positions - motion.landmarks(["pelvis"]) * [1, 0, 1])


def spans(motion):
    return [(cycle.start, cycle.stop, cycle.side) for cycle in detect_cycles(motion)]


@pytest.mark.parametrize("fps", [15, 30, 120])
def test_events_fall_where_the_walker_put_them(fps):
    events = foot_events(STEADY.walk(4, fps))
    for side, kind, first_s in [
        ("left", "strike", 0.25),
        ("right", "strike", 0.75),
        ("right", "off", 0.37),
    ]:
        times_s = [e.time_s for e in events if (e.side, e.kind) == (side, kind)]
        assert times_s[:3] == pytest.approx(first_s + np.arange(3), abs=0.05)


def test_cycles_follow_each_other_and_begin_at_the_left_strike_whichever_foot_bounds_them():
    left, right = (detect_cycles(STEADY.walk(6, start_phase=phase)) for phase in (0.75, 0.25))
    assert [cycle.side for cycle in left + right] == ["left"] * 5 + ["right"] * 5
    assert all(first.stop == second.start for first, second in pairwise(left))
    assert right[2].positions == pytest.approx(left[2].positions, abs=0.02)
    pelvis, hip, ankle = stack_landmarks(left, ["pelvis", "left_hip", "left_ankle"])[2, 0]
    assert pelvis == pytest.approx(0, abs=1e-5)
    assert hip[0] > 0.05
    assert ankle[2] > 0.25


@given(st.floats(-180, 180), st.floats(-30, 30), st.integers(0, 99))
def test_turning_and_moving_a_recording_changes_no_cycle(degrees, shift_m, seed):
    walk = SyntheticWalker.random(seed).walk(noise_m=0.005, curve_deg_per_m=10)
    walk = replace(walk, sensor_position=np.array([3.0, 1, 2]))
    turn = Rotation.from_euler("y", degrees, degrees=True).as_matrix().T
    other = moved(walk, walk.positions @ turn + shift_m)
    other = replace(other, sensor_position=walk.sensor_position @ turn + shift_m)
    assert spans(walk) == spans(other) != []
    for cut in (detect_cycles, cut_clips):
        for here, there in zip(cut(walk), cut(other), strict=True):
            assert np.allclose(here.positions, there.positions, atol=1e-3)
            assert np.allclose(here.view, there.view, atol=1e-3)


@pytest.mark.parametrize(
    "motion",
    [
        on_treadmill(WALK),
        STEADY.walk(6, curve_deg_per_m=35),
        STEADY.walk(6, noise_m=0.02),
        replace(STEADY, right_strike_phase=0.42).walk(6),
        replace(moved(WALK, WALK.positions * 0.5), fps=42),
    ],
    ids=["treadmill", "circle", "noisy", "limp", "child"],
)
def test_one_detector_serves_every_kind_of_walk(motion):
    analysis = analyse_gait(motion)
    starts = [cycle.start for cycle in analysis.cycles]
    assert starts == pytest.approx([7.5, 37.5, 67.5, 97.5, 127.5], abs=2)
    assert not analysis.notes


def test_out_and_back_gives_the_same_cycles_both_ways():
    back = WALK.positions * [-1, 1, -1] + WALK.landmark("pelvis")[-1] * [1, 0, 1]
    cycles = detect_cycles(moved(WALK, np.concatenate([WALK.positions, back])))
    assert sum(cycle.start >= 180 for cycle in cycles) >= 4
    assert not any(cycle.start < 175 < 185 < cycle.stop for cycle in cycles)
    assert cycles[-2].positions == pytest.approx(cycles[1].positions, abs=0.02)


def sidestepping():
    """The feet swing along the line of the hips, and the knees bend across it."""
    positions = WALK.positions.copy()
    for side in ("left", "right"):
        hip, knee, ankle = (
            BODY.joints.index(f"{side}_{part}") for part in ("hip", "knee", "ankle")
        )
        positions[:, knee] = (positions[:, hip] + positions[:, ankle]) / 2 + [0.08, 0, 0]
    return moved(WALK, positions)


@pytest.mark.parametrize(
    ("motion", "fault"),
    [
        (moved(WALK, WALK.positions[::-1]), Fault.BACKWARDS),
        (on_treadmill(moved(WALK, WALK.positions[::-1])), Fault.BACKWARDS),
        (sidestepping(), Fault.SIDEWAYS),
        (moved(WALK, WALK.positions + np.arange(180)[:, None, None] * [0, 0.012, 0]), Fault.CLIMB),
    ],
)
def test_other_steps_are_rejected_with_their_reason(motion, fault):
    analysis = analyse_gait(motion)
    assert not analysis.cycles
    assert analysis.reason == fault
    assert {candidate.reason for candidate in analysis.rejected} == {fault}


@pytest.mark.parametrize("pose", [0, 8])
def test_standing_has_no_cycles_or_events(pose):
    shake = np.random.default_rng(0).normal(0, 0.01, WALK.positions.shape)
    analysis = analyse_gait(moved(WALK, WALK.positions[pose] + shake))
    assert (analysis.cycles, analysis.events) == ([], [])
    assert "do not step" in analysis.reason


@pytest.mark.parametrize("factor", [2, 0.25])
def test_an_impossible_cadence_doubts_the_frame_rate(factor):
    (note,) = analyse_gait(replace(WALK, fps=30 * factor)).notes
    assert (note.topic, note.level) == ("fps", "warning")


def test_a_stride_with_a_missing_leg_is_rejected():
    analysis = analyse_gait(without(WALK, "left_knee", slice(75, 80)))
    assert len(analysis.cycles) >= 4
    assert not any(cycle.start < 80 and cycle.stop > 75 for cycle in analysis.cycles)
    assert np.isfinite(stack_landmarks(analysis.cycles)).all()


def test_legs_that_come_into_view_make_no_false_strike():
    events = foot_events(without(WALK, "left_ankle", slice(0, 12)))
    assert next(e.time_s for e in events if e.kind == "strike") == pytest.approx(0.75, abs=0.05)


def test_another_joint_is_whole_or_missing_in_each_cycle():
    cycles = detect_cycles(without(WALK, "head", slice(30, 66)))
    missing = np.isnan(stack_landmarks(cycles, ["head"])).mean(axis=(1, 2, 3))
    assert missing.tolist() == [0, 1, 0, 0, 0]


def test_the_lower_body_is_enough_and_less_is_named():
    def mapped(*parts):
        names = {name: {name: 1.0} for name in BODY.joints if name.endswith(parts)}
        return replace(WALK, skeleton=Skeleton(BODY.joints, (), names))

    assert spans(mapped("pelvis", "hip", "knee", "ankle")) == spans(WALK)
    assert "left knee, right knee" in analyse_gait(mapped("pelvis", "hip", "ankle")).reason


def test_a_growing_recording_gives_each_cycle_soon_after_its_end():
    walk = SyntheticWalker.random(3).walk(8, noise_m=0.005)
    found, first = [], 0
    for last in range(walk.frame_count + 1):
        for cycle in detect_cycles(moved(walk, walk.positions[first:last])):
            found.append((first + cycle.start, first + cycle.stop))
            assert (last - found[-1][1]) / walk.fps <= 0.3
            first = found[-1][1] - 9
    assert np.array(found) == pytest.approx(np.array([span[:2] for span in spans(walk)]), abs=1)


def test_clips_cover_the_motion_and_face_the_way_of_the_walk():
    clips = cut_clips(STEADY.walk(2, heading_deg=130), frames=6)
    assert [(clip.start, clip.stop) for clip in clips] == [(i, i + 6) for i in range(0, 60, 6)]
    expected = (WALK.positions - WALK.landmarks(["pelvis"]))[:60]
    assert np.concatenate([clip.positions for clip in clips]) == pytest.approx(expected, abs=0.02)
    with pytest.raises(GaitError):
        cut_clips(WALK, frames=0)


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(name, marks=pytest.mark.filterwarnings("ignore" if name == "inf" else "error"))
        for name in ("nan", "inf", "zero", "noise", "holes")
    ],
)
@given(
    frames=st.sampled_from([0, 1, 2, 5, 40, 180]),
    fps=st.sampled_from([0.01, 1, 5, 30, 240, 1e6]),
    seed=st.integers(0, 99),
)
def test_any_motion_has_an_answer(damage, frames, fps, seed):
    rng, walk = np.random.default_rng(seed), WALK.positions[:frames]
    positions = {
        "nan": walk * np.nan,
        "inf": np.where(rng.random(walk.shape) < 0.001, np.inf, walk),
        "zero": walk * 0,
        "noise": rng.normal(size=walk.shape),
        "holes": np.where(rng.random(walk.shape) < 0.002, np.nan, walk),
    }[damage]
    motion = Motion(positions.astype(np.float32), BODY, fps)
    analysis = analyse_gait(motion)
    assert bool(analysis.cycles) != bool(analysis.reason)
    bars = sorted((span.start, span.stop) for span in analysis.cycles + analysis.rejected)
    assert all(0 <= start <= stop <= frames for start, stop in bars)
    assert all(first[1] <= second[0] for first, second in pairwise(bars))
    for parameter in gait_parameters(motion, analysis.cycles, analysis.events):
        assert parameter.reason or np.isfinite(parameter.value)
    angle_curves(motion, analysis.cycles, analysis.events)
    cut_clips(motion)
    walk_fingerprint(motion)


@pytest.mark.parametrize(
    "manner",
    [
        {"stride_m": 0.35},
        {"stride_m": 0.7, "stride_s": 3.4},
        {"stride_m": 0.8, "knee_bend_deg": 0, "foot_lift_m": 0.005},
        {"stride_m": 0.9, "knee_bend_deg": 45},
    ],
    ids=["shuffle", "very slow", "stiff", "crouched"],
)
def test_unusual_walks_have_their_cycles(manner):
    walker = replace(STEADY, **manner)
    cycles = detect_cycles(walker.walk(5 * walker.stride_s))
    assert [c.duration_s for c in cycles] == pytest.approx([walker.stride_s] * 4, rel=0.05)


def test_a_few_short_steps_are_no_walk():
    assert analyse_gait(replace(STEADY, stride_m=0.35).walk(2.1)).reason == Fault.SHORT


def test_running_and_jumping_give_no_cycles():
    run = replace(STEADY, stride_s=0.7, stride_m=1.5, knee_bend_deg=45, foot_lift_m=0.3).walk(4)
    bounce_m = 0.06 * np.cos(4 * np.pi * (0.75 + np.arange(120) / 21))  # highest with feet apart
    assert (
        analyse_gait(moved(run, run.positions + bounce_m[:, None, None] * [0, 1, 0])).reason
        == Fault.RUN
    )
    hops = np.array([np.zeros(120), np.abs(np.sin(np.arange(120) / 6)) / 3, np.arange(120) / 30])
    assert not detect_cycles(moved(WALK, WALK.positions[0] + hops.T[:, None]))
