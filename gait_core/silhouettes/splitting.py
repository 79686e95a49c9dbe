"""Body components from binary masks."""

import numpy as np
from scipy import ndimage

from gait_core.silhouettes.labels import HEIGHT, MERGED_LABELS

# The chin, the crotch and the knee, as shares of the height from the top of the head.
CHIN, CROTCH, KNEE = (round(share * HEIGHT) for share in (0.14, 0.53, 0.72))


def split_components(masks: np.ndarray) -> np.ndarray:
    """Label the (frames, 128, 88) masks of one pass. An outline does not tell left from right."""
    bands = np.repeat(
        [MERGED_LABELS[name] for name in ("head", "torso", "thighs", "lower_legs")],
        np.diff([0, CHIN, CROTCH, KNEE, HEIGHT]),
    )
    labels = masks * bands.astype(np.uint8)[:, None]
    # The torso is what stays in place through the pass. What swings out of it is an arm.
    upper = labels[:, CHIN:CROTCH]
    presence = masks[:, CHIN:CROTCH].mean(axis=0)
    torso = ndimage.binary_dilation(presence >= 0.6 * presence.max(), iterations=2)
    upper[(upper > 0) & ~torso] = MERGED_LABELS["arms"]
    return labels
