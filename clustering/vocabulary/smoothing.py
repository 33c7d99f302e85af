"""Keep what a document's vector shares with those of its neighbours, which is its subject.

Averaging each vector with its nearest ones removes the accidents of wording. The linear map that
comes closest to that does nearly as well, and serves any document with one product.
"""

import numpy as np

from clustering.embeddings import unit
from clustering.graph.neighbours import nearest
from clustering.graph.similarity import directions

NEIGHBOURS = 20
DOCUMENTS_A_NEIGHBOUR = 100  # in a small collection, twenty would reach into other subjects
ROUNDS = 3
NEIGHBOURS_WEIGHT = 2  # of their mean, against 1 for the document
DIMENSIONS = 128  # smoothed vectors hardly use more, and each costs time in every search
MAX_DOCUMENTS = 12_000  # all pairs are compared, and more do not improve the map


def fit_smoothing(vectors: np.ndarray) -> np.ndarray:
    """Return the matrix, (dimensions, DIMENSIONS) or square, that smooths vectors like these."""
    points = smoothed = directions(vectors[:MAX_DOCUMENTS])
    identity = np.eye(points.shape[1], dtype=np.float32)
    count = min(NEIGHBOURS, len(points) // DOCUMENTS_A_NEIGHBOUR)
    if count < 2:
        return identity
    neighbours = nearest(points, count).index
    for _ in range(ROUNDS):
        around = sum(smoothed[column] for column in neighbours.T) / count
        smoothed = unit(smoothed + NEIGHBOURS_WEIGHT * around)
    # A ridge towards the identity leaves alone the directions that the collection hardly uses.
    fitted = np.linalg.solve(points.T @ points + identity, points.T @ smoothed + identity)
    return fitted @ np.linalg.eigh(smoothed.T @ smoothed)[1][:, -DIMENSIONS:]
