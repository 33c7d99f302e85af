"""Find terms in running text: in the whole collection, a result list or a query."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from clustering.text import Analysis
from clustering.text.analysis import form_keys
from clustering.text.hashing import KeyTable, find_slot
from clustering.text.kernels import kernel
from clustering.text.tokens import ALL_CAPITALS
from hierarchy.text import cased_keys, is_joined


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


class _Trie(NamedTuple):
    """A KeyTable of a Lexicon's steps, and the term that each ends."""

    slots: np.ndarray
    steps: np.ndarray
    terms: np.ndarray


class _Run(NamedTuple):
    """For each word: its lemma, and whether it may go on a phrase."""

    lemma: np.ndarray
    continues: np.ndarray


@dataclass(frozen=True)
class LemmaTrie:
    """A trie of lemmas. Node i + 1 is reached by `steps[i]`; the root is 0."""

    forms: np.ndarray  # `cased_keys`
    lemmas: np.ndarray  # (forms,)
    steps: np.ndarray  # node << 32 | lemma
    terms: np.ndarray  # (steps,) the term that ends here, or -1

    @classmethod
    def of(
        cls,
        terms: Sequence[tuple[int, ...]],
        forms: np.ndarray,
        lemmas: np.ndarray,
        numbers: np.ndarray | None = None,
    ) -> Self:
        """Index terms, each a tuple of lemmas, given the key and the lemma of every form.

        They are numbered in order, unless `numbers` says otherwise.
        """
        prefixes = dict.fromkeys(term[: end + 1] for term in terms for end in range(len(term)))
        node = {(): 0} | {prefix: row + 1 for row, prefix in enumerate(prefixes)}
        steps = np.array([node[p[:-1]] << 32 | p[-1] for p in prefixes], np.int64)
        ending = np.full(len(steps), -1, np.int32)
        ending[[node[term] - 1 for term in terms]] = (
            np.arange(len(terms)) if numbers is None else numbers
        )
        used = np.isin(lemmas, steps & 0xFFFFFFFF)
        return cls(forms[used], lemmas[used], steps, ending)

    @cached_property
    def _tables(self) -> tuple[KeyTable, KeyTable, np.ndarray]:
        """The forms, the steps, and the lemmas with a last -1 for any other form."""
        return KeyTable(self.forms), KeyTable(self.steps), np.append(self.lemmas, -1)

    def scan(self, analysis: Analysis) -> Mentions:
        """Find every mention in analysed documents, those inside longer terms included."""
        forms, _, lemmas = self._tables
        words, rows = analysis.words, forms.rows(cased_keys(analysis.words))
        # The collection need not have had a word in capitals.
        loud = np.flatnonzero((rows < 0) & (words["marks"] & ALL_CAPITALS > 0))
        rows[loud] = forms.rows(form_keys(words[loud]))
        return self.find(lemmas.take(rows), words["gap"])

    def find(self, lemma: np.ndarray, gap: np.ndarray) -> Mentions:
        """Find every mention in a run of lemmas."""
        _, steps, _ = self._tables
        continues = np.append(is_joined(gap) & (lemma >= 0), False)
        start = np.flatnonzero(lemma >= 0).astype(np.int32)
        node, lemma = np.zeros(len(start), np.int32), lemma.astype(np.int32, copy=False)
        trie, run = _Trie(steps.slots, steps.keys, self.terms), _Run(lemma, continues)
        found: list[tuple[np.ndarray, ...]] = []
        while len(start) or not found:
            length = len(found) + 1
            term, ended, start, node = _step(trie, run, start, node, length)
            found.append((term, ended, np.full(len(term), length, np.int8)))
        return Mentions(*map(np.concatenate, zip(*found, strict=True)))


@kernel
def _step(
    trie: _Trie, run: _Run, start: np.ndarray, node: np.ndarray, length: int
) -> tuple[np.ndarray, ...]:
    """Take the walks that began at `start` and stand at `node` to their `length`th word.

    Return the terms that end there and their starts; then the start and node of those that go on.
    """
    slots, steps, terms = trie
    lemma, continues = run
    term, ended = np.empty(len(start), np.int32), np.empty(len(start), np.int32)
    mentions = walks = 0
    for walk in range(len(start)):
        first = start[walk]
        step = np.uint64(np.int64(node[walk]) << 32 | lemma[first + length - 1])
        reached = slots[find_slot(slots, steps, step)]
        if reached:
            term[mentions], ended[mentions] = terms[reached - 1], first
            mentions += terms[reached - 1] >= 0
            start[walks], node[walks] = first, reached
            walks += continues[first + length]
    return term[:mentions], ended[:mentions], start[:walks], node[:walks]
