"""What vectors of meaning add to a ranking by words.

The two scores are added, with the words' on the scale of their best, which uses more of each than
ranks do: Bruch, Gai and Ingber, "An analysis of fusion functions for hybrid retrieval" (2023).
"""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from clustering.embeddings import unit

# What a cosine of 1 adds to a full match: less than a title or a code that is just the query.
FULL_WEIGHT = 10.0
# What it adds to a partial match, as a multiple of the best one's score. Cosines of relevant and
# other documents lie closer together than their words' scores do.
PARTIAL_WEIGHT = 1.5
# Among the best so many, a document is lifted this share of the way to its nearest neighbours.
SMOOTHED, NEIGHBOURS, NEIGHBOUR_SHARE = 100, 10, 0.5
# The cosine that an unrelated query reaches with the nearest of n documents stays under about
# CHANCE + CHANCE_GROWTH * log10(n).
CHANCE, CHANCE_GROWTH = 0.3, 0.025


class VectorSource(Protocol):
    """A collection's unit vectors. Each method gives None, or nothing, while there are none."""

    def of_query(self, text: str) -> np.ndarray | None: ...

    def of_documents(self, keys: Sequence[int]) -> np.ndarray | None:
        """Return a row for each key, of zeros where a document has no vector."""

    def nearest(self, vector: np.ndarray, count: int) -> list[int]:
        """Return keys, the nearest first. Some may be of documents that are gone."""


def least_nearness(documents: int) -> float:
    """Return the cosine from which a document with none of a query's words is offered."""
    return CHANCE + CHANCE_GROWTH * math.log10(max(documents, 1))


def fuse(scores: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """Add the cosines to the scores of partial matches."""
    best = scores.max(initial=0.0)
    return scores + (PARTIAL_WEIGHT * best or FULL_WEIGHT) * cosines.clip(0)


def smooth(scores: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Lift documents that are like better ones, since the answers to a question are alike.

    This is one step of Diaz's regularisation, "Regularizing ad hoc retrieval scores" (CIKM 2005).
    No score falls, for the one right answer may be like no other document.
    """
    best = np.argsort(-scores, kind="stable")[:SMOOTHED]
    if len(best) <= 3 * NEIGHBOURS:  # too few for a neighbour to be a near one
        return scores
    centred = unit(vectors[best] - vectors[best].mean(axis=0))
    cosines = centred @ centred.T
    np.fill_diagonal(cosines, -1)
    nearest = np.argpartition(-cosines, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
    weights = np.take_along_axis(cosines, nearest, axis=1).clip(1e-3) ** 2
    around = np.average(scores[best][nearest], axis=1, weights=weights)
    lifted = scores.copy()
    lifted[best] += NEIGHBOUR_SHARE * (around - scores[best]).clip(0)
    return lifted
