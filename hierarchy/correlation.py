"""Passages of consecutive terms, and the correlation of terms over them."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from clustering.embeddings import unit
from clustering.vocabulary.concepts import standardize
from clustering.vocabulary.word_vectors import idf

PASSAGE_TERMS = 25
_AXES_AT_ONCE = 64  # each takes a number for every passage

# From counts of shape (passages, terms) to a symmetric array of shape (terms, terms).
Similarity = Callable[[sparse.csr_array], np.ndarray]


def cut_passages(
    document: np.ndarray, counted: np.ndarray | None = None, size: int = PASSAGE_TERMS
) -> np.ndarray:
    """Number the passages of terms in reading order, given the document of each.

    A term that is not `counted` takes up no room.

    >>> cut_passages(np.array([0, 0, 0, 4, 4]), size=2).tolist()
    [0, 0, 1, 2, 2]
    """
    counted = np.ones(len(document), bool) if counted is None else counted
    before = np.cumsum(counted) - counted
    place = before - before[np.searchsorted(document, document)]
    is_full = counted & (place % size == 0) & (place > 0)
    return np.cumsum(is_full | (np.diff(document, prepend=-1) != 0)) - 1


def count_pairs(row: np.ndarray, column: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """Return how often each (row, column) occurs."""
    places = (row.astype(np.int32), column.astype(np.int32))
    return sparse.csr_array((np.ones(len(row), np.float32), places), shape)


def values_at(matrix: sparse.csr_array, row: np.ndarray, column: np.ndarray) -> np.ndarray:
    """Return `matrix[row, column]`, which SciPy would leave sparse if there are no places."""
    return matrix[row, column] if len(row) else np.zeros(0, np.float32)


def pearson(counts: sparse.csr_array) -> np.ndarray:
    """Return the correlation matrix of the columns. A constant column correlates with nothing."""
    scaled, offset = standardize(counts)
    correlation = (scaled.T.tocsr() @ scaled).toarray()
    for row, weight in zip(correlation, offset, strict=True):  # spares a second square array
        row -= weight * offset
    return correlation


def supplement(
    inside: sparse.csr_array, outside: sparse.csr_array, coordinates: np.ndarray
) -> np.ndarray:
    """Place more columns on the principal axes of the correlations of `inside`.

    These are PCA's supplementary variables: they move no axis, and a column of `inside` would land
    on its own `coordinates`.
    """
    (scaled, offset), (extra, extra_offset) = standardize(inside), standardize(outside)
    axes = coordinates / np.einsum("ij,ij->j", coordinates, coordinates)
    placed = np.outer(-extra_offset, offset @ axes)
    for low in range(0, axes.shape[1], _AXES_AT_ONCE):
        some = slice(low, low + _AXES_AT_ONCE)
        placed[:, some] += extra.T @ (scaled @ axes[:, some])
    return placed


def directions(holds: sparse.csr_array, coordinates: np.ndarray) -> np.ndarray:
    """Give each term the direction of its coordinates, and its rarity as a length."""
    return unit(coordinates) * idf(holds)[:, None]


def checked(matrix: np.ndarray, size: int) -> np.ndarray:
    """Return a similarity matrix, or raise ValueError: LAPACK would silently read half of it."""
    if matrix.shape != (size, size) or not all(
        np.allclose(matrix[top : top + 256], matrix[:, top : top + 256].T, atol=1e-5)
        for top in range(0, size, 256)
    ):
        raise ValueError("A similarity must be a symmetric matrix with a row for each term.")
    return matrix
