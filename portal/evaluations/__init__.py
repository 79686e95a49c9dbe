"""Experiments on a study's recordings: launched, run on the workers, and reported."""
