"""Validity, validity rank, the concepts of a term and coverage.

These are Definitions 1 to 4 of Dupret and Piwowarski, "Principal Components for Automatic Term
Hierarchy Building". S(k) is the best approximation of rank k to the similarity matrix S.

The paper builds S(k) for every k. Here it is built only at the ends of blocks of ranks. Within a
block, let x and y be the coordinates that terms a and c have gained so far. S(k)[a, c] has then
gained x·y - x·x on S(k)[a, a], which is at most y·y / 4. Few terms stand that close to the
diagonal, and only they are followed rank by rank, so the result is exact.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.linalg

from clustering.text.kernels import exact_kernel

_ROWS = 256  # of S(k) at a time, so that they stay in the processor's cache
_MIN_BLOCK = 16  # axes
# Each block ends so many times further on than the last. Links need a closer look at more terms.
_RANKS_GROWTH, _LINKS_GROWTH = 1.5, 1.15
_TIE = 4e-6  # similarities within this share of each other count as equal


class _Block(NamedTuple):
    """The axes from `low` on."""

    low: int
    coordinates: np.ndarray  # (terms, axes)
    slack: np.ndarray  # (terms,) y·y / 4


class _Strip(NamedTuple):
    """Rows of S(k) and their diagonal at a block's start, for the terms from `top` on."""

    top: int
    before: np.ndarray
    own: np.ndarray


def decompose(similarity: np.ndarray) -> np.ndarray:
    """Return T = V√Σ, so that S(k) = T[:, :k] T[:, :k]ᵀ. Overwrites `similarity`.

    Only positive eigenvalues have a root: any other symmetric matrix is thus replaced by the
    nearest positive semi-definite one.
    """
    values, vectors = scipy.linalg.eigh(
        similarity.T, driver="evd", overwrite_a=True, check_finite=False
    )
    return _scale_axes(values, vectors)


def refine_axes(matrix: np.ndarray, guide: np.ndarray) -> np.ndarray:
    """Turn the guide's axes into the matrix's own, by Chebyshev-filtered subspace iteration."""
    values = np.einsum("ij,ij->j", guide, guide)
    basis, half = guide / np.sqrt(values), values[-1] / 2
    for _ in range(2):
        # Of all parabolas this one best damps the eigenvalues below the guide's last.
        once = matrix @ basis / half - basis
        twice = 2 * (matrix @ once / half - once) - basis
        basis = scipy.linalg.qr(twice, mode="economic", overwrite_a=True, check_finite=False)[0]
    values, turn = scipy.linalg.eigh(basis.T @ (matrix @ basis), driver="evd")
    return _scale_axes(values, basis @ turn)


def _scale_axes(values: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Turn eigenpairs in rising order into coordinates, the largest axis first."""
    kept = np.count_nonzero(values > max(values[-1], 0) * 1e-6)
    roots = np.sqrt(values[::-1][:kept])
    return np.multiply(vectors[:, ::-1][:, :kept], roots, order="C", dtype=np.float32)


def validity_ranks(coordinates: np.ndarray, rivals: int | None = None) -> np.ndarray:
    """Return for each term the rank after the last at which it is not valid (Definition 2).

    `coordinates` has the shape (terms, ranks). A term is compared with the first `rivals` terms.
    """
    size, depth = coordinates.shape
    ranks = np.ones(size, np.int64)
    always = np.zeros(rivals or size, np.int64)
    blocks = [_block(coordinates, *edges) for edges in _edges(depth, _RANKS_GROWTH)]
    for top in range(0, size, _ROWS):
        rows = np.arange(top, min(top + _ROWS, size))
        before = np.zeros((len(rows), len(always)), np.float32)
        own = np.zeros(len(rows), np.float32)
        diagonal = rows[rows < len(always)]
        for axes in blocks:
            low, block, slack = axes
            after = block[rows] @ block[: len(always)].T
            after += before
            after[diagonal - top, diagonal] = -np.inf
            own_after = own + 4 * slack[rows]
            # A term that is not valid at the block's end needs no closer look.
            valid = after.max(axis=1) < own_after - _TIE * (own_after + 1e-6)
            ranks[rows[~valid]] = low + block.shape[1] + 1
            open_rows = np.flatnonzero(valid)
            nearest = _nearest(_Strip(top, before, own), open_rows, axes, always, -_TIE)
            row, step = np.nonzero(nearest >= 0)
            np.maximum.at(ranks, top + open_rows[row], low + step + 2)
            before, own = after, own_after
    return ranks


def nearest_concepts(coordinates: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Return the rows (term, concept) in which the concept is the term's nearest at some rank.

    >>> coordinates = decompose(np.array([[1, 0.6, 0.5], [0.6, 1, 0.1], [0.5, 0.1, 1]]))
    >>> nearest_concepts(coordinates, validity_ranks(coordinates)).tolist()
    [[1, 0], [2, 0]]
    """
    order = np.argsort(ranks, kind="stable")
    sightings = [np.zeros((0, 2), int), *_sightings(coordinates[order], ranks[order])]
    term, concept = order[np.concatenate(sightings)].T
    return np.column_stack(np.divmod(np.unique(term * len(ranks) + concept), len(ranks)))


@exact_kernel
def coverages(coordinates: np.ndarray, ranks: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Return the coverage of each (term, concept), or 0 if it is no link (Definitions 3 and 4)."""
    found = np.zeros(len(pairs), np.float32)
    for row, (term, concept) in enumerate(pairs):
        own = shared = 0.0
        lowest = highest = 0
        for rank in range(1, ranks[term]):
            own += coordinates[term, rank - 1] ** 2
            shared += coordinates[term, rank - 1] * coordinates[concept, rank - 1]
            if rank >= ranks[concept] and shared > own + _TIE * (own + 1e-6):
                lowest, highest = lowest or rank, rank
        if lowest:
            found[row] = (highest - lowest + 1) / (ranks[term] - ranks[concept])
    return found


def _sightings(coordinates: np.ndarray, ranks: np.ndarray) -> Iterator[np.ndarray]:
    """Yield rows of (term, concept). Terms come in order of rank, so valid ones lead."""
    size, depth = coordinates.shape
    blocks = [_block(coordinates, *edges) for edges in _edges(depth, _LINKS_GROWTH)]
    for top in range(0, size, _ROWS):
        rows = slice(top, top + _ROWS)
        last = ranks[rows][-1] - 1
        columns = np.searchsorted(ranks, last, side="right")
        before = np.zeros((len(ranks[rows]), columns), np.float32)
        own = np.zeros(len(before), np.float32)
        for axes in blocks:
            low, block, slack = axes
            if low >= last:
                break
            open_rows = np.flatnonzero(ranks[rows] > low + 1)
            valid = np.searchsorted(ranks[:columns], low + block.shape[1], side="right")
            since = ranks[:valid] - low - 1
            nearest = _nearest(_Strip(top, before, own), open_rows, axes, since, _TIE)
            row, step = np.nonzero(nearest >= 0)
            found = np.column_stack((top + open_rows[row], nearest[row, step]))
            yield found[low + step + 1 < ranks[found[:, 0]]]
            before += block[rows] @ block[:columns].T
            own += 4 * slack[rows]


def _edges(depth: int, growth: float) -> Iterator[tuple[int, int]]:
    """Later axes move S(k) less, so blocks can grow."""
    low = 0
    while low < depth:
        high = min(max(low + _MIN_BLOCK, int(low * growth)), depth)
        yield low, high
        low = high


def _block(coordinates: np.ndarray, low: int, high: int) -> _Block:
    block = np.ascontiguousarray(coordinates[:, low:high], np.float32)
    return _Block(low, block, np.einsum("ij,ij->i", block, block) / 4)


@exact_kernel
def _nearest(
    strip: _Strip, rows: np.ndarray, axes: _Block, since: np.ndarray, tie: float
) -> np.ndarray:
    """Return for each row and step of a block the term most above the diagonal, or -1.

    Term c counts from step `since[c]`.
    """
    top, before, own = strip
    _, block, slack = axes
    steps = block.shape[1]
    nearest = np.empty((len(rows), steps), np.int32)
    best = np.empty(steps, np.float32)
    for at in range(len(rows)):
        row = rows[at]
        term = top + row
        value = own[row]
        for step in range(steps):
            value += block[term, step] * block[term, step]
            best[step], nearest[at, step] = value + tie * (value + 1e-6), -1
        floor = np.float32(own[row] - abs(tie) * (value + 1e-6))
        for other in range(len(since)):
            value = before[row, other]
            if value + slack[other] >= floor and other != term:
                for step in range(steps):
                    value += block[term, step] * block[other, step]
                    if value > best[step] and step >= since[other]:
                        best[step], nearest[at, step] = value, other
    return nearest
