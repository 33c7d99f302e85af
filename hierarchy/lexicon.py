"""Find terms in running text: in the whole collection, a result list or a query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from clustering.text import Analysis
from clustering.text.analysis import form_keys
from clustering.text.hashing import number_distinct
from hierarchy.text import is_joined


class Mentions(NamedTuple):
    """Term `term[i]` takes up `length[i]` words from word `start[i]`. Shorter terms come first."""

    term: np.ndarray
    start: np.ndarray
    length: np.ndarray

    def renumbered(self, kept: np.ndarray, size: int) -> "Mentions":
        """Of `size` terms keep those in `kept`, numbered by their place there."""
        number = np.full(size, -1, np.int32)
        number[kept] = np.arange(len(kept))
        term = number[self.term]
        return Mentions(*(column[term >= 0] for column in (term, self.start, self.length)))


@dataclass(frozen=True)
class Lexicon:
    """A trie of lemmas in sorted arrays. Node i + 1 is reached by `steps[i]`; the root is 0."""

    forms: np.ndarray  # sorted `form_keys`
    lemmas: np.ndarray  # (forms,)
    steps: np.ndarray  # sorted: node << 32 | lemma
    terms: np.ndarray  # (steps,) the term that ends here, or -1
    forks: np.ndarray  # (steps,) whether a longer term goes on from here

    @classmethod
    def of(cls, terms: Sequence[tuple[int, ...]], forms: np.ndarray, lemmas: np.ndarray) -> Self:
        """Index terms, each a tuple of lemmas, given the key and the lemma of every form."""
        # In this order both a node's parent and its last lemma rise, so the steps come out sorted.
        prefixes = sorted(set(_prefixes(terms)), key=lambda prefix: (len(prefix), prefix))
        node = {(): 0} | {prefix: row + 1 for row, prefix in enumerate(prefixes)}
        steps = np.array([node[p[:-1]] << 32 | p[-1] for p in prefixes], np.int64)
        ending = np.full(len(steps), -1, np.int32)
        ending[[node[term] - 1 for term in terms]] = np.arange(len(terms))
        forks = np.isin(np.arange(1, len(steps) + 1), steps >> 32)
        used = np.flatnonzero(np.isin(lemmas, steps & 0xFFFFFFFF))
        used = used[np.argsort(forms[used])]
        return cls(forms[used], lemmas[used], steps, ending, forks)

    @cached_property
    def _first_steps(self) -> np.ndarray:
        """Each lemma's step from the root, or -1, which the last entry always is."""
        lemmas = self.steps[self.steps >> 32 == 0]
        rows = np.full(lemmas.max(initial=0) + 2, -1, np.int32)
        rows[lemmas] = np.arange(len(lemmas))
        return rows

    def scan(self, analysis: Analysis) -> Mentions:
        """Find every mention in analysed documents, those inside longer terms included."""
        lemma = np.append(self.lemmas, -1)[look_up(self.forms, form_keys(analysis.words))]
        return self.find(lemma, analysis.words["gap"])

    def find(self, lemma: np.ndarray, gap: np.ndarray) -> Mentions:
        """Find every mention in a run of lemmas."""
        continues = np.append(is_joined(gap) & (lemma >= 0), False)
        start = np.flatnonzero(lemma >= 0).astype(np.int32)
        row = self._first_steps.take(lemma[start], mode="clip")
        found: list[tuple[np.ndarray, ...]] = []
        while len(start) or not found:
            length = len(found) + 1
            start, row = start[row >= 0], row[row >= 0]
            term = self.terms[row]
            ends = term >= 0
            found.append((term[ends], start[ends], np.full(ends.sum(), length, np.int8)))
            goes_on = self.forks[row] & continues[start + length]
            start, node = start[goes_on], row[goes_on].astype(np.int64) + 1
            row = look_up(self.steps, node << 32 | lemma[start + length])
        return Mentions(*map(np.concatenate, zip(*found, strict=True)))


def look_up(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return each 64-bit key's row in a sorted table, or -1."""
    if not len(table):
        return np.full(len(keys), -1, np.int32)
    number, first = number_distinct(np.ascontiguousarray(keys).view(np.uint64))
    distinct = keys[first]
    order = np.argsort(distinct)  # a binary search is several times quicker for sorted keys
    rows = np.empty(len(distinct), np.int32)
    rows[order] = np.searchsorted(table[:-1], distinct[order])
    rows[table[rows] != distinct] = -1
    return rows[number]


def _prefixes(terms: Iterable[tuple[int, ...]]) -> Iterable[tuple[int, ...]]:
    return (term[:end] for term in terms for end in range(1, len(term) + 1))
