"""The terms of many texts as arrays, which are regrouped without a loop over the words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np


@dataclass(frozen=True)
class Stream:
    """Rows of terms: row i holds `terms[id]` for each id in `ids[bounds[i]:bounds[i + 1]]`.

    `terms` may have repeats and unused entries. Only those of Field.VALUES can hold a space.
    """

    terms: Sequence[str]
    ids: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, terms: Sequence[str]) -> "Stream":
        """Make a stream with a row for each term."""
        return cls(terms, np.arange(len(terms)), np.arange(len(terms) + 1))

    def regroup(self, owners: np.ndarray, size: int) -> "Stream":
        """Join the rows that belong to each of `size` documents, dropping those of owner -1."""
        order = np.argsort(owners, kind="stable")[np.count_nonzero(owners < 0) :]
        lengths = np.diff(self.bounds)[order]
        bounds = np.r_[0, np.cumsum(lengths)]
        places = np.arange(bounds[-1], dtype=np.int32)  # half the memory, and enough for a batch
        places += (self.bounds[order] - bounds[:-1]).astype(np.int32).repeat(lengths)
        firsts = owners[order].searchsorted(np.arange(size + 1))
        return Stream(self.terms, self.ids[places], bounds[firsts])

    def extended(self, other: "Stream") -> "Stream":
        """Put each row of another stream after the same row of this one."""
        places = self.bounds[1:].repeat(np.diff(other.bounds))
        ids = np.insert(self.ids, places, other.ids + len(self.terms))
        return Stream([*self.terms, *other.terms], ids, self.bounds + other.bounds)

    def part(self, first: int, end: int) -> "Stream":
        """Return the rows from `first` up to `end`."""
        bounds = self.bounds[first : end + 1]
        return Stream(self.terms, self.ids[bounds[0] : bounds[-1]], bounds - bounds[0])

    def rows(self) -> Iterator[list[str]]:
        """Yield the terms of each row."""
        terms = list(map(self.terms.__getitem__, self.ids.tolist()))
        return (terms[start:end] for start, end in pairwise(self.bounds.tolist()))
