"""What a pixel of a silhouette means."""

import numpy as np

from gait_core.skeletons import COMPONENTS

HEIGHT, WIDTH = 128, 88

# 0 is the background.
LABELS = {component: label for label, component in enumerate(COMPONENTS, start=1)}

PALETTE = {
    "head": "#f0e442",
    "torso": "#009e73",
    "left_arm": "#a6d8f5",
    "right_arm": "#cc79a7",
    "left_thigh": "#0072b2",
    "right_thigh": "#d55e00",
    "left_lower_leg": "#56b4e9",
    "right_lower_leg": "#e69f00",
}

# Where sides cannot be told apart, a pair of limbs shares the left one's label.
MERGED_LABELS = {
    "head": LABELS["head"],
    "torso": LABELS["torso"],
    "arms": LABELS["left_arm"],
    "thighs": LABELS["left_thigh"],
    "lower_legs": LABELS["left_lower_leg"],
}


def merge_sides(labels: np.ndarray) -> np.ndarray:
    merged = [0, *(LABELS[component.replace("right", "left")] for component in LABELS)]
    return np.array(merged, np.uint8)[labels]
