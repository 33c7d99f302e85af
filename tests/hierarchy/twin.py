"""The paper's method as it is written: one matrix S(k) for each rank k."""

import numpy as np


def approximations(coordinates):
    """Yield each rank k with S(k)."""
    matrix = np.zeros((len(coordinates),) * 2, coordinates.dtype)
    for k, axis in enumerate(coordinates.T, 1):
        matrix += np.outer(axis, axis)
        yield k, matrix


def sweep(similarity):
    """Return the validity ranks, and the coverage of each (term, concept)."""
    values, vectors = np.linalg.eigh(np.asarray(similarity, float))
    positive = np.flatnonzero(values > 1e-9)[::-1]
    coordinates = vectors[:, positive] * np.sqrt(values[positive])
    terms = range(len(similarity))

    ranks = [1] * len(similarity)
    for k, matrix in approximations(coordinates):
        for a, row in enumerate(matrix.tolist()):
            valid = all(row[a] > row[v] for v in terms if v != a)  # Definition 1
            if not valid:
                ranks[a] = k + 1  # Definition 2

    seen = {}
    for k, matrix in approximations(coordinates):
        for a, row in enumerate(matrix.tolist()):
            concepts = [c for c in terms if ranks[c] <= k < ranks[a] and row[c] > row[a]]
            if concepts:  # Definition 3
                seen.setdefault((a, max(concepts, key=row.__getitem__)), []).append(k)
    coverage = {  # Definition 4
        (a, c): (max(ks) - min(ks) + 1) / (ranks[a] - ranks[c]) for (a, c), ks in seen.items()
    }
    return ranks, coverage
