"""Component distances straight from their definition, on boolean arrays."""

import warnings

import numpy as np

from gait_core.silhouettes.matching import WINDOWS

FUSE = {"median": np.nanmedian, "min": np.nanmin, "max": np.nanmax}


def aligned_masks(cycles):
    """For each component, (cycles, frames, pixels) of its window about the centroid."""
    components = []
    for label, window in enumerate(WINDOWS, start=1):
        masks = np.zeros((len(cycles), len(cycles[0].labels), *window), bool)
        for index, frame in np.ndindex(masks.shape[:2]):
            if len(pixels := np.argwhere(cycles[index].labels[frame] == label)):
                pixels += window // 2 - np.floor(pixels.mean(axis=0) + 0.5).astype(int)
                inside = ((pixels >= 0) & (pixels < window)).all(axis=1)
                masks[index, frame, *pixels[inside].T] = True
        components.append(masks.reshape(*masks.shape[:2], -1))
    return components


def all_pairs(components, fusion, weights=None):
    rows = []
    with warnings.catch_warnings(action="ignore"):  # a component that is empty in both gives NaN
        for probe in range(len(components[0])):
            distances = np.array(
                [1 - (m[probe] & m).sum(axis=2) / (m[probe] | m).sum(axis=2) for m in components]
            )
            if fusion == "weighted":
                fused = np.ma.average(np.ma.masked_invalid(distances), 0, weights).filled(np.nan)
            else:
                fused = FUSE[fusion](distances, axis=0)
            rows.append(np.nanmean(fused, axis=1))
    return np.array(rows)
