"""One commit seen as a whole, with its documents numbered through all the segments."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clustering.text.kernels import exact_kernel
from searchui.index.fields import Field
from searchui.index.kept import BestPassage
from searchui.index.passages import Targets
from searchui.index.profile import Stems
from searchui.index.tree import K1, B
from searchui.index.whoosh.commits import Commit
from searchui.index.whoosh.excerpts import find_passages
from searchui.index.whoosh.postings import Postings, distinct, encode


class Lengths(NamedTuple):
    holders: int  # live documents that have the field
    damping: np.ndarray  # (documents,) what BM25 adds to tf in its denominator


class Snapshot:
    """Never changes, so threads share it."""

    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        self._files = list(commit.files.values())
        self._bases = np.cumsum([0, *(len(file.keys) for file in self._files)]).tolist()
        self.keys = _join([file.keys for file in self._files], np.int64)
        self.days = _join([file.days for file in self._files], np.int32)
        self.live = _join([segment.live() for segment in commit.segments], bool)
        self.has_deletions = not self.live.all()
        self._lengths: dict[Field, Lengths] = {}

    def lengths(self, field: Field) -> Lengths:
        if field not in self._lengths:
            lengths = _join([postings.lengths() for postings, _ in self._parts(field)], np.int32)
            holders = int(np.count_nonzero(lengths[self.live]))
            mean = lengths[self.live].sum() / holders if holders else 1.0
            self._lengths[field] = Lengths(holders, K1 * (1 - B + B * lengths / mean))
        return self._lengths[field]

    def find(self, field: Field, phrase: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the documents, live or not, that hold a phrase, and how often each does."""
        terms = list(map(encode, phrase))
        documents, counts = [], []
        for postings, own in self._parts(field):
            found, times = postings.find(terms)
            if len(found):
                documents.append(np.add(found, own.start, dtype=np.intp))
                counts.append(times)
        return _join(documents, np.intp), _join(counts, np.int32)

    def mark(self, mask: np.ndarray, field: Field, low: str, high: str) -> None:
        """Mark the documents, live or not, that hold a term from `low` to `high`."""
        ends = encode(low), encode(high)
        for postings, own in self._parts(field):
            first, end = postings.span(*ends)
            if first < end:
                _set(mask[own], postings.documents[postings.bounds[first] : postings.bounds[end]])

    def frequencies(self, field: Field, terms: Sequence[str]) -> list[int]:
        """Count the live documents that hold each term."""
        wanted, totals = np.array(list(map(encode, terms)), "S"), [0] * len(terms)
        for (postings, own), segment in zip(self._parts(field), self.commit.segments, strict=True):
            is_whole = not segment.has_deletions()
            for at, documents in postings.holders(wanted):
                totals[at] += len(documents) if is_whole else int(self.live[own][documents].sum())
        return totals

    def tally(
        self, mask: np.ndarray, field: Field, low: str, high: str
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the terms in a range that marked documents hold, in order, and by how many."""
        terms, counts = [], []
        for postings, own in self._parts(field):
            first, end = postings.span(encode(low), encode(high))
            bounds = postings.bounds[first : end + 1]
            if mask[own].all() or first == end:
                holders = np.diff(bounds)
            else:
                marked = mask[own].take(postings.documents[bounds[0] : bounds[-1]])
                holders = np.add.reduceat(marked, bounds[:-1] - bounds[0], dtype=np.int32)
            terms.append(postings.terms[first:end][holders > 0])
            counts.append(holders[holders > 0])
        found, rows = distinct(_join(terms, "S"))
        return found, np.bincount(rows, _join(counts, np.int32)).astype(np.int64)

    def term_ranks(self, field: Field, low: str, high: str, descending: bool) -> np.ndarray:
        """Rank the documents by their first term in a range, or their last. Infinity is none."""
        parts = [(p, own, *p.span(encode(low), encode(high))) for p, own in self._parts(field)]
        terms, _ = distinct(_join([p.terms[first:end] for p, _, first, end in parts], "S"))
        ranks = np.full(len(self.keys), np.inf)
        for postings, own, first, end in parts:
            bounds = postings.bounds[first : end + 1]
            places = terms.searchsorted(postings.terms[first:end]) * (-1.0 if descending else 1.0)
            holders = postings.documents[bounds[0] : bounds[-1]]
            np.minimum.at(ranks[own], holders, places.repeat(np.diff(bounds)))
        return ranks

    def documents_of(self, keys: Sequence[int]) -> np.ndarray:
        """Return the live documents that have these keys, rising."""
        held, documents = self._by_key
        if not len(held):
            return documents
        wanted = np.array(keys, np.int64)
        rows = held[:-1].searchsorted(wanted)
        return np.sort(documents[rows[held[rows] == wanted]])

    def passages(
        self, keys: Sequence[int], targets: Targets, marked: Sequence[Stems] | None
    ) -> dict[int, BestPassage]:
        """Do as `Reader.passages`."""
        documents = self.documents_of(keys)
        cuts = documents.searchsorted(self._bases).tolist()
        found: dict[int, BestPassage] = {}
        for file, base, first, end in zip(self._files, self._bases, cuts, cuts[1:], strict=False):
            if first < end and len(file.passages.places):
                own = documents[first:end] - base
                passages = find_passages(file, own, targets, marked)
                found.update(zip(file.keys[own].tolist(), passages, strict=True))
        return found

    @cached_property
    def _by_key(self) -> tuple[np.ndarray, np.ndarray]:
        """The live keys in rising order, and their documents."""
        documents = np.flatnonzero(self.live)
        documents = documents[self.keys[documents].argsort(kind="stable")]
        return self.keys[documents], documents

    def _parts(self, field: Field) -> Iterator[tuple[Postings, slice]]:
        for file, start, end in zip(self._files, self._bases, self._bases[1:], strict=False):
            yield file.fields[field], slice(start, end)


@exact_kernel
def _set(mask: np.ndarray, documents: np.ndarray) -> None:
    for document in documents:  # NumPy would first widen them
        mask[document] = True


def _join(arrays: list[np.ndarray], dtype: type | str) -> np.ndarray:
    return np.concatenate(arrays) if arrays else np.empty(0, dtype)
