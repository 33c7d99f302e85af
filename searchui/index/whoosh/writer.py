"""Add and delete documents by writing new segments, and keep the segments few."""

import copy
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from searchui.index.batch import Batch
from searchui.index.engine import Stamp
from searchui.index.fields import Field
from searchui.index.kept import KeptPassages, merge_passages
from searchui.index.whoosh.codec import ArraySegment
from searchui.index.whoosh.commits import Commit, file_state, flush_to_disk, write_commit
from searchui.index.whoosh.postings import Postings, invert, merge
from searchui.index.whoosh.segment import SegmentFile, checksum, write_segment

# This many segments of a like size become one, so a document is rewritten only a few times.
MERGE_FACTOR = 4
# A merge takes memory in proportion to its segments, so larger ones stay as they are.
MAX_MERGED_BYTES = 2**26
_SMALL_BYTES = 2**16


class SegmentWriter:
    """Changes nothing that a reader can see until the commit. The caller holds the write lock."""

    cut_short: frozenset[int] = frozenset()

    def __init__(self, folder: Path, last: Commit | None) -> None:
        self._folder = folder
        self.stamp = last.stamp if last else None
        self.committed = last.segments if last else []
        files = last.files.values() if last else ()
        self._keys = {
            copy.copy(segment): file.keys
            for segment, file in zip(self.committed, files, strict=True)
        }

    def clear(self) -> None:
        self._keys = {}

    def add(self, batch: Batch) -> None:
        if len(batch.keys):
            self.delete(batch.keys)
            streams = batch.streams.items()
            fields = ((field, invert(stream, field.has_positions)) for field, stream in streams)
            self._write(batch.keys, batch.days, batch.passages, fields)

    def delete(self, keys: Sequence[int] | np.ndarray) -> None:
        for segment, held in list(self._keys.items()):
            segment.set_live(segment.live() & ~np.isin(held, keys))
            if not segment.doc_count():
                del self._keys[segment]

    def commit(self, stamp: Stamp) -> None:
        while group := self._next_merge():
            self._merge(group)
        segments = list(self._keys)
        write_commit(self._folder, stamp, segments)
        self.stamp, self.committed = stamp, segments

    def purge(self) -> None:
        """Write each segment that has deleted documents again, without them, and commit."""
        if self.stamp and (marked := [each for each in self._keys if each.has_deletions()]):
            for segment in marked:
                self._merge([segment])
            self.commit(self.stamp)

    def _next_merge(self) -> list[ArraySegment]:
        tiers: dict[int, list[ArraySegment]] = defaultdict(list)
        for segment in self._keys:
            if segment.deleted_count() > segment.doc_count():
                return [segment]
            if segment.bytes <= MAX_MERGED_BYTES:
                tier = tiers[int(math.log(1 + segment.bytes / _SMALL_BYTES, MERGE_FACTOR))]
                tier.append(segment)
                if len(tier) == MERGE_FACTOR:
                    return tier
        return []

    def _merge(self, group: list[ArraySegment]) -> None:
        parts = [(SegmentFile(segment.path(self._folder)), segment.live()) for segment in group]
        keys = np.concatenate([file.keys[live] for file, live in parts])
        days = np.concatenate([file.days[live] for file, live in parts])
        fields = (
            (
                field,
                merge([(file.fields[field], live) for file, live in parts], field.has_positions),
            )
            for field in Field
        )
        passages = merge_passages([(file.passages, live) for file, live in parts])
        self._write(keys, days, passages, fields)
        committed = {segment.segment_id() for segment in self.committed}
        for segment in group:
            del self._keys[segment]
            if segment.segment_id() not in committed:
                segment.path(self._folder).unlink()

    def _write(
        self,
        keys: np.ndarray,
        days: np.ndarray,
        passages: KeptPassages,
        fields: Iterable[tuple[Field, Postings]],
    ) -> None:
        segment = ArraySegment(len(keys))
        path = segment.path(self._folder)
        write_segment(path, keys, days, passages, fields)
        flush_to_disk(path)
        _, segment.bytes, segment.modified = file_state(path)
        segment.checksum = checksum(path)
        self._keys[segment] = keys
