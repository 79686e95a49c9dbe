import numpy as np
import pytest
from dtaidistance import dtw, dtw_ndim
from hypothesis import given
from hypothesis import strategies as st

from gait_core.errors import GaitError
from gait_core.signals.dtw import dtw_distances

lengths = st.integers(1, 12)


@given(lengths, lengths, st.integers(1, 3))
def test_distances_equal_dtaidistance_at_any_lengths(frames, other_frames, channels):
    random = np.random.default_rng(frames)
    probes = random.normal(size=(2, frames, channels))
    gallery = random.normal(size=(3, other_frames, channels))
    expected = [[dtw_ndim.distance(a, b) for b in gallery] for a in probes]
    np.testing.assert_allclose(dtw_distances(probes, gallery), expected, rtol=1e-5, atol=1e-6)


def test_all_pairs_equal_dtaidistance_across_blocks():
    series = np.random.default_rng(0).normal(size=(140, 32)).cumsum(axis=1)
    expected = dtw.distance_matrix_fast(series, parallel=False)
    np.testing.assert_allclose(dtw_distances(series), expected, rtol=1e-5)


def test_series_with_gaps_are_refused():
    with pytest.raises(GaitError, match="missing"):
        dtw_distances([[0, np.nan]])
