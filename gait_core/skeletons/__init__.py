"""Joint layouts as data: names to landmarks, bones and body components."""

from gait_core.skeletons.anatomy import BODY_LANDMARKS, COMPONENTS, LANDMARKS, SEGMENTS, SIDES
from gait_core.skeletons.kinect import AZURE_KINECT, KINECT_V1, KINECT_V2
from gait_core.skeletons.mapping import map_points, map_rig, remap
from gait_core.skeletons.skeleton import BODY, Skeleton

__all__ = [
    "AZURE_KINECT",
    "BODY",
    "BODY_LANDMARKS",
    "COMPONENTS",
    "KINECT_V1",
    "KINECT_V2",
    "LANDMARKS",
    "SEGMENTS",
    "SIDES",
    "Skeleton",
    "map_points",
    "map_rig",
    "remap",
]
