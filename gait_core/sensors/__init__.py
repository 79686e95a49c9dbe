"""Kinect adapters and file replay, and the protocol that carries their frames to a portal."""

from gait_core.sensors.azure_kinect import azure_kinect
from gait_core.sensors.feed import Body, Feed, Frame, Layout
from gait_core.sensors.kinect_v2 import kinect_v2
from gait_core.sensors.replay import replay

__all__ = ["SENSORS", "Body", "Feed", "Frame", "Layout", "replay"]

SENSORS = {"kinect-v2": kinect_v2, "azure-kinect": azure_kinect}
