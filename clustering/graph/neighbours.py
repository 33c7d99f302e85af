"""Each point's nearest among others, by cosine."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from clustering.graph.sparse_majorclust import Rows
from clustering.text.kernels import kernel

_BLOCK = 256  # points whose cosines are held at once


class Neighbours(NamedTuple):
    """Each point's neighbours, nearest first. Both arrays have the shape (points, count)."""

    index: np.ndarray  # type: ignore[assignment]
    similarity: np.ndarray


def nearest(
    points: np.ndarray,
    count: int,
    among: np.ndarray | None = None,
    words: tuple[csr_array, csr_array] | None = None,
) -> Neighbours:
    """Return the nearest of `among`, or else of the other points. The search is exact.

    `words` are sparse matrices of the shapes (points, terms) and (terms, others). Their product is
    added to the cosines.
    """
    others = points if among is None else among
    count = max(0, min(count, len(others) - (among is None)))
    index = np.zeros((len(points), count), np.int32)
    similarity = np.full((len(points), count), -2, np.float32)
    room = np.empty((_BLOCK, len(others)), np.float32)
    for start in range(0, len(points) if count else 0, _BLOCK):
        block = points[start : start + _BLOCK]
        cosines = np.matmul(block, others.T, out=room[: len(block)])
        if words:
            _add_product(cosines, Rows.of(words[0]), start, Rows.of(words[1]))
        if among is None:
            np.fill_diagonal(cosines[:, start:], -2)
        _keep_best(cosines, index[start:], similarity[start:])
    return Neighbours(index, similarity)


@kernel
def _add_product(cosines: np.ndarray, terms: Rows, start: int, holders: Rows) -> None:
    for row, line in enumerate(cosines):
        for entry in range(terms.bounds[start + row], terms.bounds[start + row + 1]):
            term, weight = terms.column[entry], terms.value[entry]
            for at in range(np.uint64(holders.bounds[term]), np.uint64(holders.bounds[term + 1])):
                line[np.uint32(holders.column[at])] += weight * holders.value[at]


@kernel
def _keep_best(cosines: np.ndarray, index: np.ndarray, best: np.ndarray) -> None:
    """Sort each row's highest into `best`. Of equal ones, the first is kept.

    Take the row as `count` interleaved series. The least of their maxima is reached `count` times
    or more, so most of the row is ruled out with one comparison.
    """
    count, width = index.shape[1], cosines.shape[1]
    peaks = np.empty(count, np.float32)
    for row, line in enumerate(cosines):
        peaks[:] = -2
        for start in range(0, width - count + 1, count):
            part = line[start : start + count]
            for at in range(count):
                peaks[at] = max(peaks[at], part[at])
        bar, kept, places, filled = peaks.min() - np.float32(1e-6), best[row], index[row], 0
        for other in range(width):
            value = line[other]
            if value > bar:
                at, filled = min(filled, count - 1), filled + 1
                while at and kept[at - 1] < value:
                    kept[at], places[at] = kept[at - 1], places[at - 1]
                    at -= 1
                kept[at], places[at] = value, other
                bar = max(bar, kept[-1])
