"""Joint layouts as data: names to landmarks, bones and body components."""

from gait_core.skeletons.anatomy import BODY_LANDMARKS, COMPONENTS, LANDMARKS, SEGMENTS, SIDES
from gait_core.skeletons.skeleton import BODY, Skeleton

__all__ = ["BODY", "BODY_LANDMARKS", "COMPONENTS", "LANDMARKS", "SEGMENTS", "SIDES", "Skeleton"]
