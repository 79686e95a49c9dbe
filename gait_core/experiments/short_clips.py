"""Who is this, from a fifth of a second? The protocol of the skeleton re-identification papers."""

from dataclasses import replace

import numpy as np

from gait_core.cycles import Cycle, common_skeleton, cut_clips
from gait_core.errors import GaitError
from gait_core.experiments.base import Experiment, Result
from gait_core.experiments.bench import Bench, Cell
from gait_core.experiments.dataset import Dataset
from gait_core.methods import Batch
from gait_core.metrics import ranking
from gait_core.motion import Motion

CLIP_METHODS = ("signature", "raw", "mmc", "pca-lda")
MAX_GALLERY_CLIPS = 200_000
_TRIMMED_FRAMES = 10  # at each end of a recording
_GALLERY_TAKES = 2
_BLOCK = 2**23  # distances held at a time
_LEARNING, _GALLERY, _PROBE = range(3)


class ShortClips(Experiment):
    """Searches 6-frame clips. Of each walker's takes, one probes two, and the rest teach."""

    title = "Short clips"
    kinds = ("skeleton",)
    default_methods = ("signature", "raw")
    options = {"frames": 6}
    scores = ("rank1", "rank5", "rank10", "mean_ap")

    def cells(self, bench: Bench) -> list[Cell]:
        request, frames = bench.request, bench.request.options.get("frames", self.options["frames"])
        if not isinstance(frames, int) or not 1 <= frames <= 120:
            raise GaitError("frames must be a whole number from 1 to 120")
        if unable := [name for name in request.methods if name not in CLIP_METHODS]:
            able = ", ".join(CLIP_METHODS)
            raise GaitError(f"{', '.join(unable)} cannot take short clips; choose from {able}")
        if bench.splitter.separate:
            raise GaitError("short clips are learned from the same walkers, not another study")
        if sum(len(takes) > 1 for takes in _takes_by_walker(bench.data)) < 2:
            raise GaitError("short clips need two walkers who each have two takes or more")
        return [
            {"method": name, "repeat": repeat, "frames": frames}
            for repeat in range(request.repeats)
            for name in request.methods
        ]

    def run(self, bench: Bench, cell: Cell) -> Result:
        data, frames = bench.data, cell["frames"]
        clips, walks = bench.keep("clips", frames, lambda: _cut(data, frames))
        walkers, takes = np.array([w.walker for w in data.walks])[walks], data.walk_takes[walks]
        roles = _roles(data, np.random.default_rng([bench.request.seed, cell["repeat"]]))[takes]
        learning, gallery, probes = (np.flatnonzero(roles == role) for role in range(3))
        if not len(gallery) or not len(probes):
            raise GaitError(f"the recordings are too short for clips of {frames} frames")
        if len(gallery) > MAX_GALLERY_CLIPS:
            raise GaitError(f"the gallery may hold at most {MAX_GALLERY_CLIPS:,} clips")
        if from_gallery := len(set(walkers[learning])) < 2:
            learning = np.union1d(learning, gallery)
        if bench.request.common_skeleton:
            clips = Batch(common_skeleton(clips, reference=clips.part(learning)))

        model = bench.model(cell["method"])
        model.fit(clips.part(learning), walkers[learning], takes[learning])
        enrolled, ranks, precisions = model.transform(clips.part(gallery)), [], []
        for rows in np.array_split(probes, len(probes) * len(gallery) // _BLOCK + 1):
            distances = model.template_distances(model.transform(clips.part(rows)), enrolled)
            found = ranking(distances, walkers[rows], walkers[gallery])
            ranks.append(found.ranks)
            precisions += [found.mean_ap] * int((found.ranks > 0).sum())
        return _result(
            np.concatenate(ranks),
            precisions,
            walkers=len(set(walkers[gallery])),
            gallery_clips=len(gallery),
            learning_clips=len(learning),
            learned_from_gallery=from_gallery,
        )


def _cut(data: Dataset, frames: int) -> tuple[Batch, np.ndarray]:
    """The clips of every recording in which somebody walks, and each one's index into the walks."""
    if data.load_motion is None:
        raise GaitError("short clips are cut from the recordings' motion, and there is none")
    clips: list[list[Cycle]] = [
        cut_clips(_trimmed(data.load_motion(walk)), frames) if walk.cycle_count else []
        for walk in data.walks
    ]
    walks = np.repeat(np.arange(len(clips)), [len(own) for own in clips])
    return Batch([clip for own in clips for clip in own]), walks


def _trimmed(motion: Motion) -> Motion:
    return replace(
        motion, positions=motion.positions[_TRIMMED_FRAMES:-_TRIMMED_FRAMES], confidence=None
    )


def _takes_by_walker(data: Dataset) -> list[list[int]]:
    takes: dict[str, set[int]] = {}
    for walk, take in zip(data.walks, data.walk_takes.tolist(), strict=True):
        if walk.cycle_count:
            takes.setdefault(walk.walker, set()).add(take)
    return [sorted(own) for own in takes.values()]


def _roles(data: Dataset, random: np.random.Generator) -> np.ndarray:
    """Of each take. A walker with one take is only in the gallery."""
    roles = np.full(len(data.walks), _LEARNING)
    for own in _takes_by_walker(data):
        takes = random.permutation(own)
        roles[takes[: _GALLERY_TAKES + 1]] = _GALLERY
        if len(takes) > 1:
            roles[takes[0]] = _PROBE
    return roles


def _result(ranks: np.ndarray, precisions: list[float], walkers: int, **counts: int) -> Result:
    if not ranks.any():
        raise GaitError("no probe's walker is in the gallery")
    cmc = np.bincount(ranks, minlength=walkers + 1)[1:].cumsum() / len(precisions)
    row = {
        **{f"rank{k}": cmc[:k][-1] for k in (1, 5, 10)},
        "mean_ap": np.mean(precisions),
        "chance_rank1": 1 / walkers,
        "walkers": walkers,
        "probes": len(precisions),
        "unmatched_probes": len(ranks) - len(precisions),
    }
    return Result(row | counts, {"cmc": {"rank": np.arange(1, walkers + 1), "rate": cmc.round(5)}})
