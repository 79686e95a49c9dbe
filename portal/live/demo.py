"""A synthetic walk, which the Live page sends as any sender would."""

import math
import secrets
from uuid import uuid4

from gait_core.sensors import protocol, replay

DURATION_S = 15


def demo_messages(walker: int) -> list[str]:
    """The walkers are those of the demo study, on a new day. Nothing asks for capture."""
    from gait_core.synthetic import SyntheticWalker  # SciPy is slow to import

    seed = secrets.randbits(31)
    person = SyntheticWalker.random(walker).another_day(seed)
    walk = person.walk(DURATION_S, seed=seed, curve_deg_per_m=6, noise_m=0.001)
    [feed] = replay([walk], speed=math.inf)
    return [
        protocol.encode_hello(protocol.Hello(uuid4(), feed.layout, "Synthetic demo")),
        *(protocol.encode_frame(number, frame) for number, frame in enumerate(feed.frames)),
        protocol.encode("end"),
    ]
