"""Azure Kinect, through `pykinect-azure`, which calls `sys.exit` on every failure of the SDK."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.sensors.feed import (
    MOST_BODIES,
    SENSOR_TIMEOUT_MS,
    Body,
    Feed,
    Frame,
    Layout,
    sensor_library,
)
from gait_core.skeletons import AZURE_KINECT

# From millimetres with Y down, by half a turn about Z. Negating Y alone would mirror the body.
_UPRIGHT_M = np.array([-1e-3, -1e-3, 1e-3])
_BEST_CONFIDENCE = 2  # the SDK defines a 3, which it never gives


def azure_kinect() -> Feed:
    return Feed("Azure Kinect", Layout(AZURE_KINECT, 30), _frames())


def _frames() -> Generator[Frame]:
    azure = sensor_library("pykinect_azure", "azure-kinect")
    with _explained("The Azure Kinect Sensor SDK or Body Tracking SDK is not installed."):
        azure.initialize_libraries(track_body=True)
    configuration = azure.Configuration()
    configuration.color_resolution = azure.K4A_COLOR_RESOLUTION_OFF
    configuration.depth_mode = azure.K4A_DEPTH_MODE_NFOV_UNBINNED  # reaches further than the wide
    with _explained("No Azure Kinect can be opened. Check its cables, and that nothing uses it."):
        device = azure.start_device(config=configuration)
    with closing(device):
        with _explained("The Azure Kinect's body tracker does not start. Check the GPU's driver."):
            tracker = azure.start_body_tracker()
        try:
            while True:
                capture = device.update(SENSOR_TIMEOUT_MS)
                yield _frame(tracker.update(capture, SENSOR_TIMEOUT_MS))
        except SystemExit:
            raise GaitError("The Azure Kinect sends nothing. Check its cables.") from None
        finally:
            tracker.destroy()


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    """Give the library's printed cause in our message, without the stack that it also prints."""
    with redirect_stdout(StringIO()) as printed, redirect_stderr(StringIO()):
        try:
            yield
        except (SystemExit, OSError) as error:
            raise GaitError(f"{failure} ({printed.getvalue().strip() or error})") from None


def _frame(frame: Any) -> Frame:
    bodies = sorted(frame.get_bodies(), key=lambda body: body.handle().id)[:MOST_BODIES]
    return Frame(frame.get_device_timestamp_usec() / 1e6, [_body(body) for body in bodies])


def _body(body: Any) -> Body:
    joints = body.numpy()  # position, quaternion, confidence
    return Body(
        str(body.handle().id),
        (joints[:, :3] * _UPRIGHT_M).astype(np.float32),
        np.minimum(joints[:, 7] / _BEST_CONFIDENCE, 1).astype(np.float32),
    )
