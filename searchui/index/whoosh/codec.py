"""The Whoosh codec for array segments, through which Whoosh's own searcher reads the index.

Whoosh pickles `ArraySegment` into its table of contents: moving or changing it forces a rebuild.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from whoosh.codec import base
from whoosh.filedb.filestore import FileStorage
from whoosh.matching import ListMatcher
from whoosh.reading import TermInfo, TermNotFound

from searchui.index.fields import Field
from searchui.index.whoosh.segment import SegmentFile

INDEX_NAME = "MAIN"


class ArraySegment(base.Segment):
    """A segment's entry in the table of contents."""

    def __init__(self, size: int) -> None:
        super().__init__(INDEX_NAME)
        self.size = size
        self.bytes = self.modified = self.checksum = 0  # of the file, once written
        self.set_live(np.ones(size, bool))

    def path(self, folder: Path) -> Path:
        return folder / self.make_filename(self.COMPOUND_EXT)

    def live(self) -> np.ndarray:
        return np.unpackbits(np.frombuffer(self._live, np.uint8), count=self.size).view(bool)

    def set_live(self, live: np.ndarray) -> None:
        self._live, self._deleted = np.packbits(live).tobytes(), self.size - int(live.sum())

    def codec(self) -> "ArrayCodec":
        return ArrayCodec()

    def doc_count_all(self) -> int:
        return self.size

    def deleted_count(self) -> int:
        return self._deleted

    def deleted_docs(self) -> list[int]:
        return np.flatnonzero(~self.live()).tolist()

    def is_deleted(self, docnum: int) -> bool:
        return not self._live[docnum >> 3] & (0x80 >> (docnum & 7))


class ArrayCodec(base.Codec):
    """Only reads: segments are written in bulk by `writer`."""

    def terms_reader(self, storage: FileStorage, segment: ArraySegment) -> base.TermsReader:
        return _Terms(SegmentFile(segment.path(Path(storage.folder))))

    def per_document_reader(
        self, storage: FileStorage, segment: ArraySegment
    ) -> base.PerDocumentReader:
        return _Documents(SegmentFile(segment.path(Path(storage.folder))), segment)


class _Terms(base.TermsReader):
    def __init__(self, file: SegmentFile) -> None:
        self._fields = file.fields

    def __contains__(self, term: tuple[Field, bytes]) -> bool:
        return self._fields[term[0]].row(term[1]) is not None

    def indexed_field_names(self) -> list[Field]:
        return sorted(self._fields)

    def terms(self) -> Iterator[tuple[Field, bytes]]:
        for field in self.indexed_field_names():
            yield from self.terms_from(field, b"")

    def terms_from(self, fieldname: Field, prefix: bytes) -> Iterator[tuple[Field, bytes]]:
        postings = self._fields[fieldname]
        first, _ = postings.span(prefix, prefix)
        return ((fieldname, bytes(term)) for term in postings.terms[first:])

    def term_info(self, fieldname: Field, text: bytes) -> TermInfo:
        documents, counts = self._postings(fieldname, text)
        longest = len(self._fields[fieldname].places)
        first, last = documents[0], documents[-1]
        return TermInfo(sum(counts), len(documents), 1, longest, max(counts), first, last)

    def matcher(
        self, fieldname: Field, text: bytes, format_: Any, scorer: Any = None
    ) -> ListMatcher:
        if (fieldname, text) not in self:
            raise TermNotFound(f"No term {fieldname}:{text!r}")
        documents, counts = self._postings(fieldname, text)
        postings, values = self._fields[fieldname], None
        if Field(fieldname).has_positions:
            places = postings.places_of(postings.span(text, text)[0])
            positions = places - np.repeat(postings.starts[documents], counts)
            values = [format_.encode(p.tolist()) for p in np.split(positions, np.cumsum(counts))]
        info = self.term_info(fieldname, text)
        term = (fieldname, text)
        return ListMatcher(documents, counts, values, format_, scorer, term=term, terminfo=info)

    def _postings(self, field: Field, text: bytes) -> tuple[list[int], list[int]]:
        documents, counts = self._fields[field].find([text])
        if not len(documents):
            raise KeyError(text)
        return documents.tolist(), counts.tolist() or [1] * len(documents)


class _Documents(base.PerDocumentReader):
    def __init__(self, file: SegmentFile, segment: ArraySegment) -> None:
        self._keys = file.keys
        self._lengths = {field: file.fields[field].lengths() for field in Field}
        self.doc_count, self.doc_count_all = segment.doc_count, segment.doc_count_all
        self.has_deletions, self.is_deleted = segment.has_deletions, segment.is_deleted
        self.deleted_docs = segment.deleted_docs

    def doc_field_length(self, docnum: int, fieldname: Field, default: int = 0) -> int:
        lengths = self._lengths[fieldname]
        return int(lengths[docnum]) if len(lengths) else default

    def field_length(self, fieldname: Field) -> int:
        return int(self._lengths[fieldname].sum())

    def stored_fields(self, docnum: int) -> dict[str, int]:
        return {"key": int(self._keys[docnum])}
