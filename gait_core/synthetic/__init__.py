"""Made-up walkers for the demo and the tests."""

from gait_core.synthetic.walker import SyntheticWalker

__all__ = ["SyntheticWalker"]
