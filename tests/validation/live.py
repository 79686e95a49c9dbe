"""Ten sensors with two bodies each, at 30 Hz, on a real portal: latency, loss and memory.

    python -m tests.validation.live [--minutes 5] [--sensors 10]

The bodies are synthetic, and are sent as a depth sensor's raw frames, so the portal cleans them.
Each stays for 20 s, and then a new one enters. The study knows all of them beforehand.
"""

import argparse
import sys
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import orjson
import psutil
from websockets.exceptions import ConnectionClosed

from gait_core.sensors import Body, Feed, Frame, Layout
from gait_core.sensors.replay import paced
from gait_core.synthetic import SyntheticWalker
from tests.browser.driving import session_of
from tests.serving import Portal, wait_for
from tests.streaming import open_socket, send_feed, token_of
from tests.walks import walk_files, zipped

FPS, BODIES, STAY_FRAMES, WALKERS = 30, 2, 600, 40
FLOOR = (0, 1, 0, 1)  # the sensor is a metre up


class Load:
    """Senders and one viewer, in one process, so that they share a clock."""

    def __init__(self, portal, study, frames):
        self.portal, self.study, self.frame_count = portal, study, frames
        self.token = token_of(portal.api)
        self.sent_at = defaultdict(dict)  # by sensor and frame
        self.frame_delays_s, self.match_delays_s, self.verdicts = [], [], []
        self.names, self.cycle_counts = {}, {}
        self.walks = [
            SyntheticWalker.random(n).walk(STAY_FRAMES / FPS, seed=77 + n, noise_m=0.003)
            for n in range(WALKERS)
        ]

    def send(self, sensor):
        time.sleep(sensor / 97)  # sensors are not in step
        feed = Feed("", Layout(self.walks[0].skeleton, FPS), self._timed(sensor))
        send_feed(self.portal.url, self.study, self.token, feed, sensor=str(sensor))

    def _timed(self, sensor):
        for number, frame in enumerate(paced(self._frames(sensor), 1)):
            self.sent_at[sensor][number] = time.perf_counter()
            yield frame

    def _frames(self, sensor):
        for number in range(self.frame_count):
            bodies = []
            for place in range(sensor * BODIES, (sensor + 1) * BODIES):
                stay, at = divmod(number + place * 29, STAY_FRAMES)
                walker = (place + 7 * stay) % WALKERS
                points = self.walks[walker].positions[at] - np.float32([0, 1, 0])
                bodies.append(Body(f"{place}-{stay}-{walker:02}", points, np.ones(len(points))))
            yield Frame(number / FPS, bodies, FLOOR)

    def watch(self, socket):
        with suppress(ConnectionClosed):
            for text in socket:
                now, message = time.perf_counter(), orjson.loads(text)
                if message["type"] == "status":
                    self.names[message["stream"]] = int(message["sensor"])
                    self._note_cycles(message, now)
                elif message["type"] == "frame" and message["stream"] in self.names:
                    sent_at = self.sent_at[self.names[message["stream"]]]
                    self.frame_delays_s.append(now - sent_at[message["number"]])

    def _note_cycles(self, status, now):
        for body in status["bodies"]:
            if body["matches"] and body["cycles"] > self.cycle_counts.get(body["id"], 0):
                self.cycle_counts[body["id"]] = body["cycles"]
                last_frame = round(body["cycle_end_s"] * FPS) - 1
                self.match_delays_s.append(now - self.sent_at[int(status["sensor"])][last_frame])
                best = body["matches"][0]
                self.verdicts.append(
                    best["accepted"] and best["walker_label"] == f"walker-{body['id'][-2:]}"
                )


def signed_in_pages(portal):
    cookie = session_of(portal, "owner")
    portal.api.cookies.set(cookie["name"], cookie["value"])
    return portal.api


def measure(portal, minutes, sensors):
    study = portal.new_study()
    portal.finished(portal.upload(study, {"known.zip": zipped(walk_files(WALKERS, 3))}))
    load, pages = Load(portal, study, round(60 * minutes * FPS)), signed_in_pages(portal)
    web, samples = psutil.Process(portal.process.pid), []
    watch = partial(open_socket, portal.url, study, "watch", load.token)
    with watch() as viewer, watch(max_queue=1, close_timeout=0):  # the second never reads
        threading.Thread(target=load.watch, args=[viewer]).start()
        web.cpu_percent()
        with ThreadPoolExecutor(sensors) as threads:
            senders = [threads.submit(load.send, sensor) for sensor in range(sensors)]
            while not all(sender.done() for sender in senders):
                time.sleep(1)
                page = f"{portal.url}/studies/{study}/{'live/' * (len(samples) % 2)}"
                waited_s = pages.get(page).raise_for_status().elapsed.total_seconds()
                samples.append((waited_s, web.memory_info().rss / 1e6))
        busy = web.cpu_percent()
    for sender in senders:
        sender.result()
    wait_for(lambda: all(one["recording"] for one in portal.results("tracks/")), 600, 1)
    streamed = [one for one in portal.results("recordings/", study=study) if one["sensor"]]
    return load, np.array(samples), busy, streamed


def percentiles(seconds):
    median, high = np.percentile(seconds, [50, 95]) * 1000
    return f"median {median:.0f} ms, 95th percentile {high:.0f} ms, of {len(seconds):,}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--sensors", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Portal(Path(home)) as portal:
        load, samples, busy, streamed = measure(portal, options.minutes, options.sensors)
    sent = options.sensors * load.frame_count
    stored = sum(recording["frame_count"] for recording in streamed)
    fifths = ", ".join(f"{np.median(part):.0f}" for part in np.array_split(samples[:, 1], 5))
    print(f"Frame to viewer:    {percentiles(load.frame_delays_s)} shown; {sent:,} were sent")
    print(f"Cycle end to match: {percentiles(load.match_delays_s)}")
    print(f"Right and accepted: {np.mean(load.verdicts):.1%} (synthetic walkers)")
    print(f"Pages:              {percentiles(samples[:, 0])}")
    print(f"Web process:        {busy:.0f}% of a core; MB in each fifth of the run: {fifths}")
    print(f"Body frames:        {BODIES * sent:,} sent, {stored:,} in {len(streamed)} recordings")
    sys.exit(stored != BODIES * sent)


if __name__ == "__main__":
    main()
