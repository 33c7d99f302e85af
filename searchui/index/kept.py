"""A batch's passages, and where its words stand, as arrays to keep beside the postings.

With them a search reads one passage of a book and not the book, and marks it without analysing it.
"""

import io
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from searchui.index.matches import Match
from searchui.index.outline import Passage, cut_passages
from searchui.index.words import IndexedWords


class BestPassage(NamedTuple):
    """A document's best passage, and if they are known, the matches in its title and in that."""

    passage: Passage
    in_title: list[Match] | None = None
    in_text: list[Match] | None = None


class KeptPassages(NamedTuple):
    """Document d has the rows from `bounds[d]` up to `bounds[d + 1]`."""

    bounds: np.ndarray  # (documents + 1,)
    places: np.ndarray  # (rows,) of its first word, among the terms of its document's text
    bodies: np.ndarray  # (rows,) likewise, of the first after any heading
    worths: np.ndarray  # (rows,)
    starts: np.ndarray  # (rows,) as in Passage
    ends: np.ndarray  # (rows,)
    pages: np.ndarray  # (rows,)
    offsets: np.ndarray  # (rows,) of its text, in its document's
    text_bounds: np.ndarray  # (rows + 1,)
    text: np.ndarray  # UTF-8: for each row a line with its heading, and then its text
    extent_bounds: np.ndarray  # (documents + 1,)
    extents: np.ndarray  # as in IndexedWords: those of a document's title, and then of its text

    def read(self, rows: np.ndarray) -> list[Passage]:
        text = self.text.data
        firsts, lasts = self.text_bounds[rows].tolist(), self.text_bounds[rows + 1].tolist()
        parted = [
            str(text[a:b], "utf-8").partition("\n") for a, b in zip(firsts, lasts, strict=True)
        ]
        columns = (column[rows].tolist() for column in (self.starts, self.ends, self.pages))
        return [
            Passage(start, end, heading, page, body)
            for (heading, _, body), start, end, page in zip(parted, *columns, strict=True)
        ]


def keep_passages(texts: Sequence[str], words: IndexedWords) -> KeptPassages:
    """Cut the texts. The first rows of `words` are their titles, and the next are they."""
    size, cuts = len(texts), list(map(cut_passages, texts))
    counts, every = list(map(len, cuts)), list(chain(*cuts))
    tokens, owners = words.tokens, size + np.arange(size).repeat(counts)
    extents = words.extents.part(0, 2 * size).regroup(np.r_[:size, :size], size)
    offsets = tokens.origins[:-1].repeat(np.diff(tokens.bounds))
    offsets += tokens.start

    def places(characters: list[int]) -> np.ndarray:
        firsts = offsets.searchsorted(tokens.origins[owners] + np.array(characters, np.int64))
        return (words.places(firsts) - words.stems.bounds[owners]).astype(np.int32)

    passages = [cut.passage for cut in every]
    encoded = io.BytesIO()
    sizes = [encoded.write(f"{p.heading}\n{p.text}".encode(errors="replace")) for p in passages]
    texts_at = [
        text.find(cut.passage.text[:1], cut.body)
        for text, own in zip(texts, cuts, strict=True)
        for cut in own
    ]
    return KeptPassages(
        bounds=_bounds(counts),
        places=places([each.start for each in passages]),
        bodies=places([cut.body for cut in every]),
        worths=np.array([cut.worth for cut in every], np.float32),
        starts=np.array([each.start for each in passages], np.int32),
        ends=np.array([each.end for each in passages], np.int32),
        pages=np.array([each.page for each in passages], np.int32),
        offsets=np.array(texts_at, np.int32),
        text_bounds=_bounds(sizes),
        text=np.frombuffer(encoded.getvalue(), np.uint8),
        extent_bounds=extents.bounds.astype(np.int64),
        extents=extents.ids,
    )


def merge_passages(parts: Sequence[tuple[KeptPassages, np.ndarray]]) -> KeptPassages:
    """Join those of several batches, each with a mask of the documents to keep."""
    columns = []
    for part, live in parts:
        counts, stays = np.diff(part.bounds), live.repeat(np.diff(part.bounds))
        rows = (
            part.places,
            part.bodies,
            part.worths,
            part.starts,
            part.ends,
            part.pages,
            part.offsets,
        )
        text = _remaining(part.text_bounds, part.text, stays)
        extents = _remaining(part.extent_bounds, part.extents, live)
        columns.append((counts[live], *(column[stays] for column in rows), *text, *extents))
    joined = KeptPassages._make(map(np.concatenate, zip(*columns, strict=True)))
    sized = ("bounds", "text_bounds", "extent_bounds")
    return joined._replace(**{name: _bounds(getattr(joined, name)) for name in sized})


def no_passages(documents: int) -> KeptPassages:
    """Return what an index from before passages has."""
    bounds, none = np.zeros(documents + 1, np.int64), np.empty(0, np.int32)
    nothing = KeptPassages._make([none] * len(KeptPassages._fields))
    return nothing._replace(bounds=bounds, text_bounds=bounds[:1], extent_bounds=bounds)


def _remaining(
    bounds: np.ndarray, values: np.ndarray, stays: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the sizes and the values of the rows that stay."""
    sizes = np.diff(bounds)
    return sizes[stays], values if stays.all() else values[stays.repeat(sizes)]


def _bounds(sizes: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
