"""One field of one segment: its terms, and the documents and places where each stands."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clustering.text.kernels import exact_kernel
from searchui.index.stream import Stream

_NONE = np.empty(0, np.int32)


def encode(term: str) -> bytes:
    return term.encode(errors="replace")


class Postings(NamedTuple):
    """Term t is in `documents[bounds[t]:bounds[t + 1]]`; the rest is empty without positions.

    A place counts words from the start of the segment and skips one after each document, so a
    phrase is a run of consecutive places.
    """

    terms: np.ndarray  # (terms,) sorted UTF-8 of a fixed width
    bounds: np.ndarray  # (terms + 1,)
    documents: np.ndarray  # (postings,)
    counts: np.ndarray = _NONE  # (postings,) how often the term is in the document
    place_bounds: np.ndarray = _NONE  # (terms + 1,)
    places: np.ndarray = _NONE  # (words,) rising for each term
    starts: np.ndarray = _NONE  # (documents + 1,) each document's first place

    def lengths(self) -> np.ndarray:
        return np.diff(self.starts) - 1

    def span(self, low: bytes, high: bytes) -> tuple[int, int]:
        """Return the first row and the end of the terms from `low` to `high`."""
        # NumPy would copy every term in order to compare it with a wider one.
        width = self.terms.itemsize
        first = self.terms.searchsorted(low[:width], "right" if len(low) > width else "left")
        return int(first), int(max(first, self.terms.searchsorted(high[:width], "right")))

    def row(self, term: bytes) -> int | None:
        row = int(self.terms.searchsorted(term[: self.terms.itemsize]))
        return row if row < len(self.terms) and self.terms[row] == term else None

    def holders(self, terms: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Look up many terms at once. Yield the index and the documents of each that is here."""
        if len(self.terms):
            rows = self.terms[:-1].searchsorted(terms.astype(self.terms.dtype))
            for at in np.flatnonzero(self.terms[rows] == terms).tolist():
                yield at, self.documents[self.bounds[rows[at]] : self.bounds[rows[at] + 1]]

    def places_of(self, row: int) -> np.ndarray:
        return self.places[self.place_bounds[row] : self.place_bounds[row + 1]]

    def beginnings(self, phrase: Sequence[bytes]) -> np.ndarray:
        """Return the rising places at which a phrase begins."""
        rows = [row for term in phrase if (row := self.row(term)) is not None]
        if len(rows) < len(phrase):
            return _NONE
        rarest, *others = sorted(enumerate(map(self.places_of, rows)), key=lambda p: len(p[1]))
        beginnings = rarest[1] - rarest[0] if others else rarest[1]
        for offset, places in others:
            beginnings = _followed_by(beginnings, places, offset)
        return beginnings

    def find(self, phrase: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray]:
        """Return the documents that hold a phrase, and how often each does."""
        if len(phrase) == 1:
            row = self.row(phrase[0])
            first, end = (0, 0) if row is None else self.bounds[row : row + 2].tolist()
            return self.documents[first:end], self.counts[first:end]
        if not len(beginnings := self.beginnings(phrase)):
            return _NONE, _NONE
        owners = self.starts.searchsorted(beginnings, "right").astype(np.int32) - 1
        runs = _run_bounds(owners)
        return owners[runs[:-1]], np.diff(runs)


@exact_kernel
def _followed_by(beginnings: np.ndarray, places: np.ndarray, offset: int) -> np.ndarray:
    """Keep the beginnings that have one of `places` at `offset`. Both rise."""
    kept = np.empty(len(beginnings), np.int32)
    count = at = 0
    for beginning in beginnings:
        wanted = beginning + offset
        for stride in (512, 16, 1):
            while at + stride <= len(places) and places[at + stride - 1] < wanted:
                at += stride
        if at < len(places) and places[at] == wanted:
            kept[count] = beginning
            count += 1
    return kept[:count]


def distinct(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sort terms that are nearly in order, drop repeats, and return each one's new row."""
    # Asking for the index too selects a stable sort, which is quick on sorted runs.
    unique, _, rows = np.unique(terms, return_index=True, return_inverse=True)
    return unique, rows


def invert(stream: Stream, has_positions: bool) -> Postings:
    is_used = np.zeros(len(stream.terms), bool)
    is_used[stream.ids] = True
    used = np.flatnonzero(is_used)
    terms = np.array([stream.terms[row].encode() for row in used.tolist()], "S")
    # Numbers sort much faster than strings, so the first eight bytes do most of the work.
    order = terms.astype("S8").view(">u8").argsort()
    rows = np.zeros(len(stream.terms), np.int32)
    terms, rows[used[order]] = distinct(terms[order])
    lengths = np.diff(stream.bounds)
    owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    if not has_positions:
        return _build(terms, rows.take(stream.ids), owners, None)
    places = owners + np.arange(len(owners), dtype=np.int32)
    return _build(terms, rows.take(stream.ids), places, lengths)


def merge(parts: Sequence[tuple[Postings, np.ndarray]], has_positions: bool) -> Postings:
    """Join the same field of several segments, each with a mask of the documents to keep."""
    terms, rows = distinct(np.concatenate([part.terms for part, _ in parts]))
    new_rows, new_places, first_row, first_place = [], [], 0, 0
    for part, live in parts:
        # Without positions, a document is a single place.
        kept = np.repeat(live, np.diff(part.starts)) if has_positions else live
        places = part.places if has_positions else part.documents
        bounds = part.place_bounds if has_positions else part.bounds
        own_rows = np.repeat(rows[first_row : first_row + len(part.terms)], np.diff(bounds))
        moved = np.cumsum(kept, dtype=np.int32) + (first_place - 1)
        stays = kept[places]
        new_rows.append(own_rows[stays].astype(np.int32))
        new_places.append(moved[places[stays]])
        first_row, first_place = first_row + len(part.terms), first_place + int(kept.sum())
    lengths = np.concatenate([p.lengths()[live] for p, live in parts]) if has_positions else None
    return _build(terms, np.concatenate(new_rows), np.concatenate(new_places), lengths)


def _build(
    terms: np.ndarray, rows: np.ndarray, places: np.ndarray, lengths: np.ndarray | None
) -> Postings:
    """Make postings from each word's row in `terms` and its place. A term's places must rise."""
    places, counts = _grouped(places, rows, len(terms))
    terms = terms[counts > 0]
    term_runs = np.r_[0, np.cumsum(counts[counts > 0])].astype(np.int32)
    owners = places
    if lengths is not None:
        owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths + 1).take(places)
    runs = _run_bounds(owners, term_runs)
    bounds, documents = runs.searchsorted(term_runs).astype(np.int32), owners.take(runs[:-1])
    if lengths is None:
        return Postings(terms, bounds, documents)
    starts = np.r_[0, np.cumsum(lengths + 1)].astype(np.int32)
    return Postings(terms, bounds, documents, np.diff(runs), term_runs, places, starts)


@exact_kernel
def _grouped(places: np.ndarray, rows: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Order places by their rows with a counting sort. Also return how many each row has."""
    counts = np.zeros(size, np.int32)
    for row in rows:
        counts[row] += 1
    free, ordered = np.cumsum(counts) - counts, np.empty_like(places)
    for at, row in enumerate(rows):
        ordered[free[row]] = places[at]
        free[row] += 1
    return ordered, counts


def _run_bounds(values: np.ndarray, cuts: np.ndarray = _NONE) -> np.ndarray:
    """Return where each run of equal values begins, and then their number. A cut ends a run."""
    begins = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=begins[1:-1])
    begins[cuts] = True
    return np.flatnonzero(begins).astype(np.int32)
