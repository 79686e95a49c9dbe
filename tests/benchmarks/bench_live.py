"""Live frames: following a walker, and the whole way from a sender to a viewer."""

import math
from itertools import count

import gait_core
from gait_core.cycles.follower import Follower
from gait_core.sensors import Layout, replay
from gait_core.sensors.tracks import as_motion, rows_by_body
from gait_core.synthetic import SyntheticWalker
from tests.benchmarks.harness import Work, case
from tests.benchmarks.portals import running_portal
from tests.streaming import first_message, open_socket, send_feed, token_of

LOOK_FRAMES = 4  # what gathers between two looks at a 30 Hz sensor


@case("Follow a live walker's cycles")
def follow(scale):
    [feed] = replay([SyntheticWalker().walk(20 * scale, noise_m=0.003)], math.inf)
    layout = Layout(feed.layout.skeleton, 30)  # as a sensor's own, which are cleaned
    rows = rows_by_body(feed.frames, layout)["1"]
    stops = range(LOOK_FRAMES, len(rows), LOOK_FRAMES)

    def run():
        follower = Follower("1", layout, rows[:1])
        for stop in stops:
            follower.extend(rows[stop - LOOK_FRAMES : stop])
            follower.look()

    def analyse_all_so_far():
        for stop in stops:
            gait_core.detect_cycles(as_motion(rows[:stop], layout, "1"))

    yield Work(run, f"{20 * scale} s", analyse_all_so_far, "the whole track at each look")


@case("Stream six bodies, store them and show them", "socket")
def stream(scale):
    walks = [SyntheticWalker.random(walker).walk(3 * scale) for walker in range(6)]
    with running_portal() as portal:
        token, studies = token_of(portal.api), (portal.new_study(str(n)) for n in count())

        def run():
            with open_socket(portal.url, study := next(studies), "watch", token) as viewer:
                send_feed(portal.url, study, token, *replay(walks, math.inf))
                first_message(viewer, lambda message: message["type"] == "gone")

        yield Work(run, f"{walks[0].frame_count:,} frames")
