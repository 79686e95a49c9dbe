"""Store a stream's frames. The rows are the only state, so any process can take a stream over."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import numpy as np
from django.utils import timezone

from gait_core.sensors import protocol
from gait_core.sensors.feed import Frame, Layout
from gait_core.sensors.protocol import Hello, Refusal
from gait_core.sensors.tracks import rows_by_body, visits
from portal.capture.chunks import append_chunk
from portal.capture.models import Stream, Track
from portal.studies.models import Site, Study
from portal.studies.services import locked

State = Track.State
LONGEST_TRACK_S = 1800
MOST_TRACK_BYTES = 500 << 20
MOST_VISITS = 100  # in one chunk


def open_stream(study: Study, user: Any, hello: Hello) -> Stream:
    """A stream that is resumed keeps the labels and the capture that its operator left it with."""
    layout = protocol.layout_to_json(hello.layout)
    with locked(study):
        if stream := Stream.objects.filter(study=study, key=hello.key).first():
            if protocol.layout_from_json(stream.layout) != hello.layout:
                raise Refusal("This key belongs to a stream with another skeleton or rate.")
            return stream
        return Stream.objects.create(
            study=study,
            key=hello.key,
            user=user,
            sensor=hello.sensor or "Sensor",
            site=site_named(study, hello.site),
            walker_label=hello.walker,
            layout=layout,
            is_capturing=hello.capture,
        )


def site_named(study: Study, name: str) -> Site | None:
    return Site.objects.get_or_create(study=study, name=name)[0] if name else None


def store_frames(
    study: Study, stream_id: int, layout: Layout, numbered: Mapping[int, Frame]
) -> tuple[Stream, dict[str, Track]]:
    """Make frames durable, each only once. Returns the stream, and its open tracks by body."""
    with locked(study):
        stream = Stream.objects.select_related("site").defer("layout").get(pk=stream_id)
        tracks = {track.body: track for track in stream.tracks.filter(state=State.OPEN)}
        if frames := [frame for number, frame in numbered.items() if number >= stream.next_frame]:
            _advance(stream, layout, frames, max(numbered))
            if stream.is_capturing:
                _extend_tracks(study, stream, layout, tracks, frames)
    return stream, tracks


def _advance(stream: Stream, layout: Layout, frames: list[Frame], last_number: int) -> None:
    earlier = [] if stream.time_s is None else [stream.time_s]
    steps = np.diff(earlier + [frame.time_s for frame in frames]) * layout.fps
    if (steps <= 0).any():
        raise Refusal("Bad frame: time_s must grow from each frame to the next.")
    stream.dropped_frames += int(np.maximum(steps.round() - 1, 0).sum())
    stream.next_frame, stream.time_s = last_number + 1, frames[-1].time_s
    stream.seen_at = timezone.now()
    stream.save(update_fields=["next_frame", "dropped_frames", "time_s", "seen_at"])


def _extend_tracks(
    study: Study, stream: Stream, layout: Layout, tracks: dict[str, Track], frames: list[Frame]
) -> None:
    now_s = frames[-1].time_s
    seen = [
        (body, rows)
        for body, all_rows in rows_by_body(frames, layout).items()
        if body not in stream.barred
        for rows in visits(all_rows, layout)
    ]
    if len(seen) + len(tracks) > MOST_VISITS:
        raise Refusal("Bodies come and go too fast: keep each one's id.", protocol.TOO_FREQUENT)
    for body, rows in seen:
        start_s, label = float(rows["time_s"][0]), stream.walker_label
        if any(_is_in_view(other, start_s, layout) for other in tracks.values()):
            label = ""  # the stream's label is for someone who enters an empty scene
        if (track := tracks.get(body)) and _is_full(track, rows, layout):
            label = _finish(tracks, body).walker_label
        elif track and not _is_in_view(track, start_s, layout):
            _finish(tracks, body)
        if body not in tracks:
            tracks[body] = stream.tracks.create(
                study=study,
                body=body,
                walker_label=label,
                time_s=start_s,
                started_at=stream.seen_at - timedelta(seconds=now_s - start_s),
            )
        append_chunk(study, tracks[body], rows)
    for body in [body for body, track in tracks.items() if not _is_in_view(track, now_s, layout)]:
        _finish(tracks, body)


def _is_in_view(track: Track, time_s: float, layout: Layout) -> bool:
    return time_s - track.time_s <= layout.absence_s


def _is_full(track: Track, rows: np.ndarray, layout: Layout) -> bool:
    return track.frame_count >= min(LONGEST_TRACK_S * layout.fps, MOST_TRACK_BYTES / rows.itemsize)


def _finish(tracks: dict[str, Track], body: str) -> Track:
    track = tracks.pop(body)
    track.state = State.FINISHED
    track.save(update_fields=["state"])
    return track
