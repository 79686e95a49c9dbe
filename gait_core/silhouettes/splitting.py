"""Body components from binary masks."""

import numpy as np

from gait_core.silhouettes.labels import HEIGHT, LABELS, MERGED_COMPONENTS

# The rows at which an adult's components meet, from shares of the height below the crown.
CHIN, CROTCH, KNEE = (round(share * HEIGHT) for share in (0.14, 0.53, 0.72))


def split_components(masks: np.ndarray) -> np.ndarray:
    """Label (frames, 128, 88) masks with the merged components, by body proportions."""
    labels = np.array([LABELS[members[0]] for members in MERGED_COMPONENTS.values()], np.uint8)
    return masks * np.repeat(labels, np.diff([0, CHIN, CROTCH, KNEE, HEIGHT]))[:, None]
