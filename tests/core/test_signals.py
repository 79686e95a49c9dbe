import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from gait_core.signals.filters import bridge_gaps, local_mean, smooth
from gait_core.signals.peaks import alternating_peaks, lowest_frames, windows
from gait_core.signals.resampling import sample_at

NOISE = np.random.default_rng(0).normal(size=(2, 50))


def test_smoothing_is_gaussian():
    assert smooth(NOISE, 2) == pytest.approx(gaussian_filter1d(NOISE, 2, mode="nearest", radius=5))


def test_the_local_mean_has_a_triangular_window():
    signal = NOISE[0] + 1j * NOISE[1]
    expected = np.convolve(signal, [1, 2, 3, 2, 1], "valid") / 9
    assert local_mean(signal, 3)[2:-2] == pytest.approx(expected)


def test_gaps_are_bridged_and_empty_signals_stay_empty():
    bridged = bridge_gaps(np.array([[np.nan, 1, np.nan, 3], [np.nan] * 4]))
    assert bridged[0].tolist() == [1, 1, 2, 3]
    assert np.isnan(bridged[1]).all()


def test_sampling_is_linear_and_a_whole_frame_ignores_its_neighbours():
    frames = np.array([-1, 0.25, 17.5, 60])
    assert sample_at(NOISE[0], frames) == pytest.approx(np.interp(frames, range(50), NOISE[0]))
    assert sample_at(np.array([np.nan, 2, np.nan]), np.array([1])) == 2


def test_a_swing_has_one_peak_however_it_wavers():
    signal = np.array([0, 2, -0.5, 3, 0, -2, -4, -1, 0.5, -3, 2])
    assert alternating_peaks(signal, 1).tolist() == [3, 6, 10]


def test_a_minimum_is_found_between_frames_but_not_at_the_edge_of_a_window():
    parabola = (np.arange(30) - 10.3) ** 2
    frames = windows(np.array([9, 25]), -3, 3, 30)
    assert lowest_frames(parabola[frames], frames) == pytest.approx([10.3, np.nan], nan_ok=True)
