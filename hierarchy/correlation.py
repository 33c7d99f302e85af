"""Passages of consecutive terms, and the correlation of terms over them."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

PASSAGE_TERMS = 25

# From counts of shape (passages, terms) to a symmetric array of shape (terms, terms).
Similarity = Callable[[sparse.csr_array], np.ndarray]


def cut_passages(document: np.ndarray, size: int = PASSAGE_TERMS) -> np.ndarray:
    """Number the passages of terms in reading order, given the document of each.

    >>> cut_passages(np.array([0, 0, 0, 4, 4]), size=2).tolist()
    [0, 0, 1, 2, 2]
    """
    place = np.arange(len(document)) - np.searchsorted(document, document)
    return np.cumsum(place % size == 0) - 1


def count_pairs(row: np.ndarray, column: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """Return how often each (row, column) occurs."""
    places = (row.astype(np.int32), column.astype(np.int32))
    return sparse.csr_array((np.ones(len(row), np.float32), places), shape)


def values_at(matrix: sparse.csr_array, row: np.ndarray, column: np.ndarray) -> np.ndarray:
    """Return `matrix[row, column]`, where places outside the matrix hold 0."""
    values = np.zeros(len(row), np.float32)
    inside = np.maximum(row, column) < matrix.shape[0]
    if inside.any():
        values[inside] = matrix[row[inside], column[inside]]
    return values


def standardize(
    counts: sparse.csr_array, damping: float = 0
) -> tuple[sparse.csr_array, np.ndarray]:
    """Return Z and m such that the columns' correlations are ZᵀZ - mmᵀ. Z stays sparse.

    `damping` is added to each column's sum of squares, which weakens those of rare terms.
    """
    rows, columns = counts.shape
    values = counts.data.astype(np.float64)
    sums = np.bincount(counts.indices, values, columns)
    scatter = np.bincount(counts.indices, values**2, columns) - sums**2 / rows + damping
    scale = np.divide(1, np.sqrt(np.abs(scatter)), np.zeros(columns), where=scatter > 1e-9)
    scaled = (values * scale[counts.indices]).astype(np.float32)
    offset = (sums * scale / np.sqrt(rows)).astype(np.float32)
    return sparse.csr_array((scaled, counts.indices, counts.indptr), counts.shape), offset


def pearson(counts: sparse.csr_array) -> np.ndarray:
    """Return the correlation matrix of the columns. A constant column correlates with nothing."""
    scaled, offset = standardize(counts)
    correlation = (scaled.T.tocsr() @ scaled).toarray()
    for row, weight in zip(correlation, offset, strict=True):  # spares a second square array
        row -= weight * offset
    return correlation


def checked(matrix: np.ndarray, size: int) -> np.ndarray:
    """Return a similarity matrix, or raise ValueError: LAPACK would silently read half of it."""
    if matrix.shape != (size, size) or not all(
        np.allclose(matrix[top : top + 256], matrix[:, top : top + 256].T, atol=1e-5)
        for top in range(0, size, 256)
    ):
        raise ValueError("A similarity must be a symmetric matrix with a row for each term.")
    return matrix
