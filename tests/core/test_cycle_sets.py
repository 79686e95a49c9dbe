"""What is done with cycles once they are found."""

import io
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gait_core import cut_clips, detect_cycles, read
from gait_core.cycles import (
    common_skeleton,
    cycles_from_arrays,
    cycles_to_arrays,
    exemplar_distances,
    filter_by_exemplar,
    same_walks,
    stack_landmarks,
    walk_fingerprint,
)
from gait_core.skeletons import BODY, SEGMENTS
from gait_core.synthetic import SyntheticWalker

WALK = SyntheticWalker().walk(4)
CYCLES = detect_cycles(WALK)


def scaled(cycles, factor):
    return [replace(cycle, positions=cycle.positions * factor) for cycle in cycles]


@pytest.mark.parametrize(
    "cycles", [[], CYCLES, cut_clips(replace(WALK, sensor_position=np.ones(3)))]
)
def test_cycles_survive_a_file(cycles):
    file = io.BytesIO()
    np.savez(file, **cycles_to_arrays(cycles))
    loaded = cycles_from_arrays(np.load(io.BytesIO(file.getvalue())), BODY)
    np.testing.assert_equal([vars(cycle) for cycle in loaded], [vars(cycle) for cycle in cycles])


def test_a_common_skeleton_removes_size_and_keeps_movement():
    common = common_skeleton(scaled(CYCLES, 0.8) + scaled(CYCLES, 1.2))
    assert stack_landmarks(common) == pytest.approx(stack_landmarks(CYCLES * 2), abs=0.003)


def test_a_common_skeleton_takes_its_lengths_from_the_reference_in_any_layout():
    markers = [replace(cycle, skeleton=replace(BODY, bones=())) for cycle in scaled(CYCLES, 2)]
    common = common_skeleton(markers, reference=CYCLES)
    assert stack_landmarks(common) == pytest.approx(stack_landmarks(CYCLES), abs=0.003)


def test_a_common_skeleton_leaves_no_length_or_width_of_a_mocap_subject(unpacked):
    files = [unpacked("cmu-amc") / name for name in ("07/07_01.amc", "35/35_01.amc")]
    common = common_skeleton([cycle for file in files for cycle in detect_cycles(read(file))])
    for ends in [*SEGMENTS, ("left_hip", "right_hip"), ("left_shoulder", "right_shoulder")]:
        lengths_m = np.linalg.norm(np.diff(stack_landmarks(common, ends), axis=2), axis=3)
        assert np.ptp(lengths_m) < 1e-5, ends


def test_the_exemplar_keeps_walks_of_any_size_and_drops_an_odd_one():
    other = detect_cycles(SyntheticWalker.random(1).walk(4))
    tilt = Rotation.from_euler("x", 30, degrees=True).as_matrix()
    odd = replace(CYCLES[0], positions=CYCLES[0].positions @ tilt)
    assert filter_by_exemplar([*other, odd], CYCLES[0]) == other
    assert filter_by_exemplar([], CYCLES[0]) == []
    assert exemplar_distances(scaled(CYCLES[:1], 0.5), CYCLES[0]) == pytest.approx(0, abs=0.01)


def test_a_turned_copy_is_the_same_walk_and_another_walk_is_not():
    walker = SyntheticWalker()
    existing = {seed: walk_fingerprint(walker.walk(seed=seed)) for seed in range(20)}
    new = {"copy": walk_fingerprint(walker.walk(seed=7, heading_deg=90, noise_m=0.002))}
    assert same_walks(new, existing) == [("copy", 7)]


@pytest.mark.parametrize("epoch_s", [10, 1.8e9])
def test_views_are_joined_by_clock_steps_and_folder(epoch_s):
    walk = SyntheticWalker().walk(noise_m=0.01)

    def view(start, stop, late_s=0):
        clock_s = epoch_s + start / walk.fps + late_s
        return walk_fingerprint(
            replace(walk, positions=walk.positions[start:stop], clock_s=clock_s)
        )

    first, folders = {"a": view(0, 90)}, {"a": "one", "b": "one"}
    assert same_walks({"b": view(60, 170)}, first, folders) == [("b", "a")]
    assert not same_walks({"b": view(60, 170)}, first, {"a": "one", "b": "two"})
    assert not same_walks({"b": view(60, 170, late_s=0.5)}, first, folders)
    assert not same_walks({"b": view(60, 170, late_s=30)}, first, folders)


def test_no_two_of_many_similar_walks_are_joined():
    walks = (SyntheticWalker.random(seed // 5).walk(4, seed=seed) for seed in range(300))
    assert not same_walks(dict(enumerate(map(walk_fingerprint, walks))), {})


def test_a_crowd_of_walks_on_a_clock_of_one_minute_is_not_chained():
    walks = (SyntheticWalker.random(seed).walk(4) for seed in range(60))
    prints = {n: walk_fingerprint(replace(w, clock_s=0.7 + n * 0.98)) for n, w in enumerate(walks)}
    assert not same_walks(prints, {}, dict.fromkeys(prints, "one folder"))
