"""Move each row to the nearest centre, as kernel k-means does (Dhillon, Guan and Kulis, 2004)."""

from typing import NamedTuple

import numpy as np

from clustering.graph.majorclust import renumber
from clustering.text.kernels import add_row, kernel

STRAY = 0.15  # a row with less than this of its group's mean attraction is in no group
SELF_SIMILARITY = 0.5  # stands for the graph's diagonal, which is not stored


class Partition(NamedTuple):
    """For each row, its group (from 0, or -1 for none) and how strongly that attracts it."""

    groups: np.ndarray
    fit: np.ndarray


@kernel
def attraction_of(graph: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the summed ties of each group with each node, shaped (groups, nodes)."""
    attraction = np.zeros((groups.max() + 1, len(groups)), np.float32)
    for node, group in enumerate(groups):
        add_row(attraction[group], graph[node], 1.0)
    return attraction


@kernel
def settle(attraction: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Move each row to the group whose centre is nearest by cosine."""
    squares, sizes = np.zeros(len(attraction), np.float32), np.zeros(len(attraction), np.int64)
    for row, group in enumerate(groups):
        if group >= 0:
            squares[group] += attraction[group, row] + SELF_SIMILARITY
            sizes[group] += 1
    settled, nearest = groups.copy(), np.zeros(len(groups), np.float32)
    for group in range(len(attraction)):
        if sizes[group] > 1:
            scale = np.float32(1 / np.sqrt(squares[group]))
            for row in range(len(groups)):
                cosine = attraction[group, row] * scale
                settled[row] = group if cosine > nearest[row] else settled[row]
                nearest[row] = max(cosine, nearest[row])
    return settled


@kernel
def drop_strays(attraction: np.ndarray, groups: np.ndarray) -> Partition:
    """Take out of its group each row that is hardly attracted by it."""
    fit, kept = np.zeros(len(groups), np.float32), groups.copy()
    sums, sizes = np.zeros(len(attraction), np.float32), np.zeros(len(attraction), np.int64)
    for row, group in enumerate(groups):
        if group >= 0:
            fit[row] = attraction[group, row]
            sums[group], sizes[group] = sums[group] + fit[row], sizes[group] + 1
    for row, group in enumerate(groups):
        if group >= 0 and fit[row] * sizes[group] <= STRAY * sums[group]:
            kept[row] = -1
    return Partition(renumber(kept), fit)
