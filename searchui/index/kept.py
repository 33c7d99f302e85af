"""The passages of a batch's longer texts, as arrays that an engine may keep beside its postings.

With them a search reads one passage of a book, and not the book.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from searchui.index.outline import Passage, cut_passages, is_one_passage
from searchui.index.words import IndexedWords


class KeptPassages(NamedTuple):
    """Document d has the rows from `bounds[d]` up to `bounds[d + 1]`, none if it is one passage."""

    bounds: np.ndarray  # (documents + 1,)
    places: np.ndarray  # (rows,) of its first word, among the terms of its document's text
    bodies: np.ndarray  # (rows,) likewise, of the first after any heading
    worths: np.ndarray  # (rows,)
    starts: np.ndarray  # (rows,) as in Passage
    ends: np.ndarray  # (rows,)
    pages: np.ndarray  # (rows,)
    text_bounds: np.ndarray  # (rows + 1,)
    text: np.ndarray  # UTF-8: for each row a line with its heading, and then its text

    def read(self, rows: np.ndarray) -> list[Passage]:
        text, passages = self.text.data, []
        spans = (self.text_bounds[rows].tolist(), self.text_bounds[rows + 1].tolist())
        columns = (column[rows].tolist() for column in (self.starts, self.ends, self.pages))
        for first, last, start, end, page in zip(*spans, *columns, strict=True):
            heading, _, body = str(text[first:last], "utf-8").partition("\n")
            passages.append(Passage(start, end, heading, page, body))
        return passages


def keep_passages(texts: Sequence[str], words: IndexedWords, first_row: int) -> KeptPassages:
    """Cut the texts, which are those of `words` from `first_row` on."""
    cuts = [[] if is_one_passage(text) else cut_passages(text) for text in texts]
    counts, every = list(map(len, cuts)), list(chain(*cuts))
    tokens, owners = words.tokens, first_row + np.arange(len(texts)).repeat(counts)
    offsets = tokens.start + tokens.origins[:-1].repeat(np.diff(tokens.bounds))

    def places(characters: list[int]) -> np.ndarray:
        firsts = offsets.searchsorted(tokens.origins[owners] + np.array(characters, np.int64))
        return (words.places(firsts) - words.stems.bounds[owners]).astype(np.int32)

    passages = [cut.passage for cut in every]
    encoded = [f"{each.heading}\n{each.text}".encode(errors="replace") for each in passages]
    return KeptPassages(
        bounds=_bounds(counts),
        places=places([each.start for each in passages]),
        bodies=places([cut.body for cut in every]),
        worths=np.array([cut.worth for cut in every], np.float32),
        starts=np.array([each.start for each in passages], np.int32),
        ends=np.array([each.end for each in passages], np.int32),
        pages=np.array([each.page for each in passages], np.int32),
        text_bounds=_bounds(list(map(len, encoded))),
        text=np.frombuffer(b"".join(encoded), np.uint8),
    )


def merge_passages(parts: Sequence[tuple[KeptPassages, np.ndarray]]) -> KeptPassages:
    """Join those of several batches, each with a mask of the documents to keep."""
    columns = []
    for part, live in parts:
        counts, sizes = np.diff(part.bounds), np.diff(part.text_bounds)
        stays = live.repeat(counts)
        text = part.text if stays.all() else part.text[stays.repeat(sizes)]
        columns.append((counts[live], *(each[stays] for each in part[1:-2]), sizes[stays], text))
    counts, *rows, sizes, text = map(np.concatenate, zip(*columns, strict=True))
    return KeptPassages._make([_bounds(counts), *rows, _bounds(sizes), text])


def no_passages(documents: int) -> KeptPassages:
    """Return what an index from before passages has."""
    none, bounds = np.empty(0, np.int32), np.zeros(documents + 1, np.int64)
    worths, text = np.empty(0, np.float32), np.empty(0, np.uint8)
    return KeptPassages(bounds, none, none, worths, none, none, none, bounds[:1], text)


def _bounds(sizes: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
