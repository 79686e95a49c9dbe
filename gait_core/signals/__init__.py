"""Filters, resampling, peaks and dynamic time warping, on plain arrays."""
