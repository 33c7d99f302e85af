"""What the principal components of a collection say of its terms, and of any pair of them."""

from functools import cached_property

import numpy as np

from clustering.embeddings import unit
from hierarchy.concepts import coverages, decompose, nearest_concepts, refine_axes, validity_ranks
from hierarchy.correlation import Similarity, checked, pearson
from hierarchy.passages import Passages

LEADING_AXES = 300
_SUBJECT_AXES = 100  # later ones tell the terms of one subject apart
_CLOSEST = 3
_MIN_PASSAGES = 4  # of a term, for its company to be more than chance
_ROWS = 1024


class Components:
    """The terms of the matrix on its axes, and all terms on the leading ones.

    Given a `guide`, which is the leading axes of a like matrix, only that many axes are found.
    """

    def __init__(
        self, passages: Passages, similarity: Similarity = pearson, guide: np.ndarray | None = None
    ) -> None:
        self.passages, self.similarity = passages, similarity
        self.size = passages.inside.shape[1]
        if guide is None:
            self.coordinates = decompose(checked(similarity(passages.inside), self.size))
        else:
            self.coordinates = refine_axes(similarity(passages.inside), guide)
        self.ranks = validity_ranks(self.coordinates)
        self.leading = passages.place(self.coordinates[:, :LEADING_AXES], similarity)

    def links(self) -> np.ndarray:
        """Return rows of (term, concept).

        Definition 3 gives a term dozens of concepts. These are the nearest at each rank, and the
        few that stay closest to the term among those commoner than it.
        """
        pairs = np.vstack((nearest_concepts(self.coordinates, self.ranks), self._closest()))
        return np.unique(pairs[self.coverage(pairs) > 0], axis=0)

    def coverage(self, pairs: np.ndarray) -> np.ndarray:
        """Return the coverage of each (term, concept), or 0 if Definition 3 denies the link."""
        return self._coverage(pairs, self._all_ranks)

    def holds(self, pairs: np.ndarray) -> np.ndarray:
        """Tell which pairs have a coverage, without the cost of ranking the outside terms."""
        never = np.full(len(self.leading) - self.size, self.leading.shape[1] + 1)
        return self._coverage(pairs, np.r_[self.ranks, never]) > 0

    @cached_property
    def subjects(self) -> np.ndarray:
        """Each term's direction on the first axes, or zeros if it could not be placed."""
        return unit(self.leading[:, :_SUBJECT_AXES])

    @cached_property
    def _all_ranks(self) -> np.ndarray:
        return np.r_[self.ranks, validity_ranks(self.leading, self.size)[self.size :]]

    def _coverage(self, pairs: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        found = np.zeros(len(pairs), np.float32)
        term_in, concept_in = (pairs < self.size).T
        for rows, coordinates in ((term_in, self.coordinates), (~term_in, self.leading)):
            chosen = rows & concept_in
            found[chosen] = coverages(coordinates, ranks, pairs[chosen])
        return found

    def _closest(self) -> np.ndarray:
        concepts, found = np.arange(self.size), []
        spread = np.bincount(self.passages.outside.indices)
        telling = np.r_[concepts, self.size + np.flatnonzero(spread >= _MIN_PASSAGES)]
        for terms in np.array_split(telling, len(telling) // _ROWS + 1):
            rows = np.arange(len(terms))
            similar = self.leading[terms] @ self.leading[: self.size].T
            is_above = (concepts < terms[:, None]) & (self.ranks < self._all_ranks[terms, None])
            similar[~is_above] = -np.inf
            for _ in range(_CLOSEST):
                best = similar.argmax(axis=1)
                found.append(np.column_stack((terms, best))[is_above[rows, best]])
                similar[rows, best] = -np.inf
        return np.vstack(found)
