"""The paper's method as it is written: one matrix S(k) for each rank k."""

import numpy as np


def approximations(coordinates):
    """Yield each rank k with S(k)."""
    matrix = np.zeros((len(coordinates),) * 2, coordinates.dtype)
    for k, axis in enumerate(coordinates.T, 1):
        matrix += np.outer(axis, axis)
        yield k, matrix


def sweep(similarity, outside=()):
    """Return the validity ranks, each (term, concept)'s coverage, and those nearest at some rank.

    `outside` has a row for each further term: its similarity to the terms of the matrix.
    """
    values, vectors = np.linalg.eigh(np.asarray(similarity, float))
    positive = np.flatnonzero(values > 1e-9)[::-1]
    values, vectors = values[positive], vectors[:, positive]
    projected = np.reshape(outside, (-1, len(similarity))) @ vectors / np.sqrt(values)
    coordinates = np.vstack((vectors * np.sqrt(values), projected))
    terms = range(len(similarity))

    ranks = [1] * len(coordinates)
    for k, matrix in approximations(coordinates):
        for a, row in enumerate(matrix.tolist()):
            valid = all(row[a] > row[v] for v in terms if v != a)  # Definition 1
            if not valid:
                ranks[a] = k + 1  # Definition 2

    seen, nearest = {}, set()
    for k, matrix in approximations(coordinates):
        for a, row in enumerate(matrix.tolist()):
            concepts = [c for c in terms if ranks[c] <= k < ranks[a] and row[c] > row[a]]
            for c in concepts:  # Definition 3
                seen.setdefault((a, c), []).append(k)
            if concepts:
                nearest.add((a, max(concepts, key=row.__getitem__)))
    coverage = {  # Definition 4
        (a, c): (max(ks) - min(ks) + 1) / (ranks[a] - ranks[c]) for (a, c), ks in seen.items()
    }
    return ranks, coverage, nearest
