"""Each point's nearest among others, by cosine."""

from typing import NamedTuple

import numpy as np

from clustering.text.kernels import kernel

_BLOCK = 256  # points whose cosines are held at once


class Neighbours(NamedTuple):
    """Each point's neighbours, nearest first. Both arrays have the shape (points, count)."""

    index: np.ndarray  # type: ignore[assignment]
    similarity: np.ndarray


def nearest(points: np.ndarray, count: int, among: np.ndarray | None = None) -> Neighbours:
    """Return the nearest of `among`, or else of the other points. All have length 1 or 0."""
    others = points if among is None else among
    count = max(0, min(count, len(others) - (among is None)))
    index = np.zeros((len(points), count), np.int32)
    similarity = np.full((len(points), count), -2, np.float32)
    for start in range(0, len(points) if count else 0, _BLOCK):
        cosines = points[start : start + _BLOCK] @ others.T
        if among is None:
            np.fill_diagonal(cosines[:, start:], -2)
        _keep_best(cosines, index[start:], similarity[start:])
    return Neighbours(index, similarity)


@kernel
def _keep_best(cosines: np.ndarray, index: np.ndarray, best: np.ndarray) -> None:
    last = index.shape[1] - 1
    for row in range(len(cosines)):
        for other in range(cosines.shape[1]):
            value, at = cosines[row, other], last
            if value > best[row, last]:
                while at and best[row, at - 1] < value:
                    best[row, at], index[row, at] = best[row, at - 1], index[row, at - 1]
                    at -= 1
                best[row, at], index[row, at] = value, other
