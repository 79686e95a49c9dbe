from itertools import combinations

import numpy as np
import pytest

import gait_core
from gait_core.cycles import analyse_gait, gait_parameters
from gait_core.cycles.walking import Fault
from tests.validation.cycles import (
    MISSED_MS,
    cmu_by_activity,
    cycle_counts,
    event_errors_ms,
    joined_pairs,
    read_folder,
)


def test_kgbd_walks_have_cycles_but_no_speed(unpacked):
    walks = read_folder(unpacked("kgbd-001-064"), "*/1.txt")
    assert cycle_counts(walks.values()).mean() >= 9
    assert not joined_pairs(walks)
    for walk in walks.values():
        analysis = analyse_gait(walk)
        found = {p.name: p.value for p in gait_parameters(walk, analysis.cycles, analysis.events)}
        assert found["speed"] is None
        assert 75 < found["cadence"] < 135


def test_cmu_has_cycles_in_walks_alone(unpacked, data_folder):
    motions = read_folder(unpacked("cmu-amc"), "*/*.amc")
    activities = cmu_by_activity(motions, data_folder)
    assert cycle_counts(activities["plain walks"]).min() > 0
    for activity in ("runs", "jumps", "dances"):
        assert cycle_counts(activities[activity]).max() == 0
    assert analyse_gait(activities["runs"][0]).reason == Fault.RUN
    assert not joined_pairs(motions)


def test_gist_files_have_cycles_and_are_joined_by_walk(unpacked):
    motions = read_folder(unpacked("gist-normal"), "*_normal[12]/*.csv")
    assert (cycle_counts(motions.values()) > 0).mean() >= 0.9
    views = {(a, b) for a, b in combinations(motions, 2) if a.parent == b.parent}
    joined = joined_pairs(motions)
    assert joined <= views
    assert len(joined) >= 0.85 * len(views)


def test_events_agree_with_force_plates_and_labels(unpacked):
    for (source, kind), errors in event_errors_ms(unpacked("formats") / "c3d").items():
        assert np.abs(errors).max() < MISSED_MS
        assert np.abs(errors).mean() <= (12 if (source, kind) == ("norm-walkers", "strike") else 30)


@pytest.mark.parametrize(
    ("name", "walks"),
    [
        ("bvh/bandai_dataset-1_walk_normal_001.bvh", True),
        ("bvh/cmu/08_07.bvh", True),
        ("c3d/gaitalytics/treadmill_events.c3d", True),
        ("c3d/qualisys/Qualisys.c3d", True),
        ("trc/opensim_subject01_walk1.trc", True),
        ("c3d/cmu/05_13.c3d", False),
        ("trc/opencap_Squats_0.trc", False),
        ("trc/pose2sim_balancing.trc", False),
    ],
)
def test_other_tools_files(unpacked, name, walks):
    assert bool(gait_core.detect_cycles(gait_core.read(unpacked("formats") / name))) == walks
