"""How often each term stands in each passage."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from hierarchy.correlation import Similarity, count_pairs, cut_passages, pearson, supplement
from hierarchy.phrases import MIN_SECTIONS
from hierarchy.terms import Terms
from hierarchy.text import Text


@dataclass(frozen=True)
class Passages:
    """The commonest terms make up the similarity matrix, and the rest stay outside it."""

    inside: sparse.csr_array  # (passages, terms of the matrix)
    outside: sparse.csr_array  # (passages, other terms)
    section: np.ndarray  # (passages,)

    @classmethod
    def of(cls, text: Text, terms: Terms, limit: int) -> Self:
        """Cut a text into passages, for a matrix of at most `limit` terms."""
        size = min(limit, int(np.sum(terms.sections >= MIN_SECTIONS)))
        used = np.flatnonzero(terms.outermost)
        used = used[np.argsort(terms.mentions.start[used], kind="stable")]
        term, section = terms.mentions.term[used], text.section[terms.mentions.start[used]]
        passage = cut_passages(section, counted=term < size)
        firsts = np.flatnonzero(np.diff(passage, prepend=-1))
        counts = count_pairs(passage, term, (len(firsts), len(terms.names)))
        return cls(counts[:, :size], counts[:, size:], section[firsts])

    def resample(self, seed: int) -> "Passages":
        """Draw as many sections as there are, with replacement."""
        distinct, owner = np.unique(self.section, return_inverse=True)
        drawn = np.random.default_rng(seed).integers(len(distinct), size=len(distinct))
        rows = np.repeat(np.arange(len(owner)), np.bincount(drawn, minlength=len(distinct))[owner])
        return Passages(self.inside[rows], self.outside[rows], self.section[rows])

    def place(self, coordinates: np.ndarray, similarity: Similarity) -> np.ndarray:
        """Add the terms outside the matrix to its coordinates. Only correlations can place them."""
        if similarity is not pearson:
            return np.pad(coordinates, ((0, self.outside.shape[1]), (0, 0)))
        return np.vstack((coordinates, supplement(self.inside, self.outside, coordinates)))
