"""All whom one sensor sees, with their cycles and matches."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from gait_core.cycles.follower import Follower
from gait_core.errors import GaitError
from gait_core.sensors.feed import MOST_BODIES, Frame, Layout
from gait_core.sensors.tracks import rows_by_body, visits
from portal.capture.chunks import read_rows
from portal.capture.models import Track
from portal.identification.searching import match_cycles
from portal.studies.models import Study

MOST_FOLLOWED = 2 * MOST_BODIES  # some have left, and are not yet missed
SHOWN_MATCHES = 3
SHOWN = (
    *("recording", "walker", "walker_label", "distance", "accepted"),
    *("cluster", "cluster_number", "cluster_name"),
)


class Scene:
    def __init__(self, study: Study, layout: Layout, tracks: Mapping[str, Track]) -> None:
        """Where a stream is resumed, it begins with the stored frames of its open `tracks`."""
        self.study, self.layout, self._revision = study, layout, study.revision
        self._followers = {
            body: Follower(body, layout, read_rows(study, track, layout))
            for body, track in tracks.items()
        }
        self._matches: dict[Follower, list[dict[str, Any]]] = {}

    def follow(self, frames: Sequence[Frame], barred: Container[str]) -> dict[str, Any]:
        """For each body in view, its cycles and matches."""
        if frames:
            self._take(frames)
        followers = [one for one in self._followers.values() if one.body not in barred]
        # Storing a chunk refreshes the study's revision. No erased label may stay on show.
        is_revised, self._revision = self._revision != self.study.revision, self.study.revision
        self._matches = {
            one: self._match(one) if one.look() or is_revised else self._matches.get(one, [])
            for one in followers
        }
        return {
            one.body: {"cycles": one.cycle_count, "cycle_end_s": one.cycle_end_s, "matches": found}
            for one, found in self._matches.items()
        }

    def _take(self, frames: Sequence[Frame]) -> None:
        absence_s = self.layout.absence_s
        for body, rows in rows_by_body(frames, self.layout).items():
            known = self._followers.get(body)
            if known and rows["time_s"][0] - known.time_s <= absence_s:
                known.extend(rows)
            else:
                self._followers[body] = Follower(body, self.layout, visits(rows, self.layout)[-1])
        since_s = frames[-1].time_s - absence_s
        in_view = [one for one in self._followers.values() if one.time_s >= since_s]
        self._followers = {one.body: one for one in in_view[-MOST_FOLLOWED:]}

    def _match(self, follower: Follower) -> list[dict[str, Any]]:
        try:
            matches = match_cycles(self.study, list(follower.cycles), 3 * SHOWN_MATCHES)
        except GaitError:  # the study's model needs joints that this sensor lacks
            return []
        # A walker's earlier passes are in the study, unlabelled, and must not hide their label.
        named = {match.cluster for match in matches if match.walker and match.accepted}
        people = [match for match in matches if match.walker or match.cluster not in named]
        return [{name: getattr(one, name) for name in SHOWN} for one in people[:SHOWN_MATCHES]]
