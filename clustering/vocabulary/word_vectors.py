"""A vector for each word, by which any document gets one at the cost of a sum."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from clustering.arrays import dump_arrays, load_arrays
from clustering.embeddings import unit
from clustering.text import Analysis
from clustering.text.hashing import KeyTable, number_distinct
from clustering.text.kernels import add_row, kernel

MAX_STEMS = 30_000
MIN_HOLDERS = 3  # fewer documents tell nothing of a word


@dataclass(frozen=True)
class WordVectors:
    """`coordinates` has the shape (stems, dimensions). Its rows' lengths are the words' weights."""

    stems: np.ndarray
    coordinates: np.ndarray

    def place(self, analysis: Analysis) -> np.ndarray:
        """Return a unit vector for each document, of zeros if none of its words is known."""
        return unit(_sum_rows(self.coordinates, self._rows(analysis), analysis.bounds))

    def known_shares(self, analysis: Analysis) -> np.ndarray:
        """Return for each document the share of its words, but for stop words, that are known."""
        known, counted = (
            np.diff(np.append(0, each.cumsum())[analysis.bounds])
            for each in (self._rows(analysis) >= 0, ~analysis.words["stop"])
        )
        return known / counted.clip(1)

    def dump(self) -> bytes:
        """Return an .npz file for `load`."""
        return dump_arrays({"stems": self.stems, "coordinates": self.coordinates.astype("<f2")})

    @classmethod
    def load(cls, data: bytes) -> Self:
        arrays = load_arrays(data)
        return cls(arrays["stems"], arrays["coordinates"].astype(np.float32))

    def _rows(self, analysis: Analysis) -> np.ndarray:
        return np.where(analysis.words["stop"], -1, self._table.rows(analysis.words["stem"]))

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.stems)


def count_words(analysis: Analysis) -> tuple[np.ndarray, csr_array]:
    """Return the commonest stems but for stop words, and their counts as (documents, stems)."""
    counted = np.flatnonzero(~analysis.words["stop"])
    stems = analysis.words["stem"][counted]
    column, first = number_distinct(stems)
    row = analysis.bounds.searchsorted(counted, side="right") - 1
    counts = csr_array((np.ones(len(row), np.float32), (row, column)), (len(analysis), len(first)))
    holders = np.bincount(counts.indices, minlength=len(first))
    kept = np.lexsort((stems[first], -holders))[:MAX_STEMS]
    kept = kept[holders[kept] >= MIN_HOLDERS]
    return stems[first[kept]], counts[:, kept]


def idf(counts: csr_array) -> np.ndarray:
    """Return the inverse document frequency of each column."""
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log(max(counts.shape[0], 1) / holders.clip(1), dtype=np.float32)


@kernel
def _sum_rows(coordinates: np.ndarray, rows: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(bounds) - 1, coordinates.shape[1]), np.float32)
    for document in range(len(sums)):
        for row in rows[bounds[document] : bounds[document + 1]]:
            if row >= 0:
                add_row(sums[document], coordinates[row], 1.0)
    return sums
