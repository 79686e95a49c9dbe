"""What a person should know about a recording's landmarks."""

from collections.abc import Iterable
from dataclasses import replace

from gait_core.motion import Motion, Note
from gait_core.skeletons import SIDES

_LEGS = [f"{side}_{part}" for side in SIDES for part in ("hip", "knee", "ankle")]


def with_mapping_notes(motion: Motion) -> Motion:
    """Say which landmarks are estimates, and ask for those that gait cycles need."""
    landmarks = motion.skeleton.landmarks
    notes = [note for note in motion.notes if note.topic != "mapping"]
    uneven = [name for name, weights in landmarks.items() if len(set(weights.values())) > 1]
    if estimated := [name for name in uneven if name != "pelvis"]:
        notes.append(Note("mapping", f"Estimated from nearby points: {_listed(estimated)}."))
    if lacking := [name for name in _LEGS if name not in landmarks]:
        text = f"No joint is known to be the {_listed(lacking)}. Map them to find gait cycles."
        notes.append(Note("mapping", text, "warning"))
    return replace(motion, notes=tuple(notes))


def _listed(landmarks: Iterable[str]) -> str:
    return ", ".join(landmarks).replace("_", " ")
