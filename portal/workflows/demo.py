"""The demo study."""

from portal.jobs.runner import Run


def build_demo(run: Run) -> None:
    """Fill the run's study with synthetic walkers."""
