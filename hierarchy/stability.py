"""Which links survive when the documents are drawn again, with replacement."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy.linalg
from scipy import sparse

from hierarchy.concepts import decompose, find_concepts, scale_axes
from hierarchy.correlation import Similarity, count_pairs, pearson

_MIN_AXES = 128


@dataclass(frozen=True)
class Bootstrap:
    """`held[a, c]` counts the rounds in which c was a concept of a."""

    rounds: int
    held: sparse.csr_array

    @classmethod
    def empty(cls, terms: int) -> Self:
        return cls(0, sparse.csr_array((terms, terms), dtype=np.float32))

    def related(self) -> np.ndarray:
        """Return the pairs, of shape (n, 2), that most rounds link, but in either direction."""
        both_ways = self.held.minimum(self.held.T) > 0
        often = (self.held + self.held.T) * both_ways > self.rounds / 2
        return np.column_stack(sparse.triu(often).nonzero())


def bootstrap(
    counts: sparse.csr_array,
    document: np.ndarray,
    rounds: int,
    guide: np.ndarray | None = None,
    similarity: Similarity = pearson,
    tick: Callable[[int], None] = lambda done: None,
) -> Bootstrap:
    """Find the links anew in each round.

    `counts` has a row for each passage, and `document` says whose it is. With a `guide`, the
    leading coordinates of the whole collection, a round finds only that many axes.
    """
    size = counts.shape[1]
    held = Bootstrap.empty(size).held
    for done in range(rounds):
        tick(done)
        matrix = similarity(counts[resample(document, seed=done)])
        coordinates = decompose(matrix) if guide is None else _leading_axes(matrix, guide)
        del matrix
        found = find_concepts(coordinates)
        held += count_pairs(found.term, found.concept, (size, size))
    return Bootstrap(rounds, held)


def resample(document: np.ndarray, seed: int) -> np.ndarray:
    """Draw as many documents as there are, and return their passages."""
    distinct, owner = np.unique(document, return_inverse=True)
    drawn = np.random.default_rng(seed).integers(len(distinct), size=len(distinct))
    return np.repeat(np.arange(len(document)), np.bincount(drawn, minlength=len(distinct))[owner])


def choose_guide(coordinates: np.ndarray, ranks: np.ndarray) -> np.ndarray | None:
    """Return the axes on which nearly every link is decided, if they are few enough to pay."""
    size, depth = coordinates.shape
    axes = min(max(int(1.1 * np.quantile(ranks, 0.95)), _MIN_AXES), size // 4)
    return coordinates[:, :axes].copy() if _MIN_AXES <= axes < depth else None


def _leading_axes(matrix: np.ndarray, guide: np.ndarray) -> np.ndarray:
    """Turn the guide's axes into the matrix's own, by Chebyshev-filtered subspace iteration."""
    values = np.einsum("ij,ij->j", guide, guide)
    basis, half = guide / np.sqrt(values), values[-1] / 2
    for _ in range(2):
        # Of all parabolas this one best damps the eigenvalues below the guide's last.
        once = matrix @ basis / half - basis
        twice = 2 * (matrix @ once / half - once) - basis
        basis = scipy.linalg.qr(twice, mode="economic", overwrite_a=True, check_finite=False)[0]
    values, turn = scipy.linalg.eigh(basis.T @ (matrix @ basis), driver="evd")
    return scale_axes(values, basis @ turn)
