"""What a pixel of a silhouette means."""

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

# An outline tells neither left from right nor an arm from the torso, so binary masks have four
# components. Each takes the label of its first member.
MERGED_COMPONENTS = {
    "head": ("head",),
    "upper_body": ("torso", "left_arm", "right_arm"),
    "thighs": ("left_thigh", "right_thigh"),
    "lower_legs": ("left_lower_leg", "right_lower_leg"),
}


def component_groups(merged: bool) -> dict[str, tuple[str, ...]]:
    """The components that can be told apart, each with those of the eight that it covers."""
    return MERGED_COMPONENTS if merged else {name: (name,) for name in LABELS}
