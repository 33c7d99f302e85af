"""Store what files hold now over what they held before, and find what is left over.

A record that its file did not have before waits until all are read. Only then is it known which
documents went unmet, one of which it may be the new version of.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from searchui.ingest import Record, Skipped, iso_date
from searchui.loading import holdings, pairing, storing
from searchui.loading.drafts import Forerunner, is_file_name
from searchui.loading.pairing import Version
from searchui.loading.spool import Spool
from searchui.loading.writing import DocumentWriter, Outcome
from searchui.models import Document

_KEY_BITS = 32  # a holding is one number: its source, and in these bits its document's key
_ROWS_A_QUERY = 500


class Reloading:
    """`earlier` names, by id, the sources whose documents the records may update or leave over.

    `file_of` gives the file that a source lies in. `on_batch` is called between transactions.
    """

    def __init__(
        self,
        writer: DocumentWriter,
        earlier: Mapping[int, str],
        file_of: Callable[[str], str],
        on_batch: Callable[[], None],
    ) -> None:
        self._writer, self._earlier = writer, earlier
        self._file_of, self._on_batch = file_of, on_batch
        codes = (source << _KEY_BITS | key for source, key in holdings.of(list(earlier)))
        self._holdings = np.sort(np.fromiter(codes, np.int64))
        self._unmet = np.ones(len(self._holdings), bool)
        self._present: set[str] = set()
        self._waiting: Spool[tuple[Record, int | None]] = Spool()
        self._last: Outcome | None = None
        self.is_waiting = False  # some record that was read is not stored yet

    def store(self, items: Iterable[Record | Skipped]) -> None:
        for batch in storing.batches(items):
            self._write(batch, known_only=bool(self._unmet.any()))
            if self.is_waiting and not self._unmet.any():
                self._write_waiting({})
            self._on_batch()

    def finish(self, is_unread: Callable[[str], bool]) -> None:
        """Store the records that wait. None takes over a document whose source `is_unread`."""
        if not self.is_waiting:
            return
        with closing(Spool[Version]()) as olds, closing(Spool[Version]()) as news:
            forerunners = []
            for forerunner, version in self._unmet_versions(is_unread):
                forerunners.append(forerunner)
                olds.append(version)
            for record, after in self._waiting if olds else ():
                news.append(self._version_of(record, after))
            sources, counts = np.unique(self._holdings >> _KEY_BITS, return_counts=True)
            names = map(self._earlier.__getitem__, sources.tolist())
            sizes = dict(zip(names, counts.tolist(), strict=True))
            pairs = pairing.pair(olds, news, sizes, self._present & sizes.keys())
        self._write_waiting({new: forerunners[old] for new, old in pairs.items()})

    def left_over(self) -> dict[int, set[int]]:
        """Return, by a document's key, the sources that hold it and no longer have it."""
        left: defaultdict[int, set[int]] = defaultdict(set)
        for code in self._holdings[self._unmet].tolist():
            source, key = divmod(code, 1 << _KEY_BITS)
            left[key].add(source)
        return left

    def close(self) -> None:
        self._waiting.close()

    def _write(self, batch: list[Record | Skipped], **how: Any) -> None:
        outcomes = self._writer.write(batch, **how)
        if not self._unmet.any():
            return
        met = [*self._writer.released]
        for outcome in outcomes:
            record, last = outcome.record, self._last
            self._present.add(record.source)
            if outcome.key is None:
                follows = last is not None and last.record.source == record.source
                self.is_waiting = True
                self._waiting.append((record, last.key if last and follows else 0))
            else:
                met.append((outcome.source, outcome.key))
            self._last = outcome
        codes = np.array([source << _KEY_BITS | key for source, key in met], np.int64)
        places = self._holdings.searchsorted(codes).clip(max=len(self._holdings) - 1)
        self._unmet[places[self._holdings[places] == codes]] = False

    def _write_waiting(self, forerunners: Mapping[int, Forerunner]) -> None:
        waiting, self._waiting = self._waiting, Spool()
        with closing(waiting):
            start = 0
            for batch in storing.batches(record for record, _ in waiting):
                places = range(len(batch))
                self._write(batch, forerunners=[forerunners.get(start + at) for at in places])
                start += len(batch)
                self._on_batch()
        self.is_waiting = False

    def _version_of(self, record: Record, after: int | None) -> Version:
        content = record.title, record.text, _link_and_date(record) | record.fields
        return self._version(record.source, record.id or "", not record.place, content, after)

    def _unmet_versions(
        self, is_unread: Callable[[str], bool]
    ) -> Iterator[tuple[Forerunner, Version]]:
        """Yield them source by source, in the order of their keys."""
        sources, keys = np.divmod(self._holdings, 1 << _KEY_BITS)
        is_first = np.r_[True, sources[1:] != sources[:-1]]
        is_only = is_first & np.r_[is_first[1:], True]
        unmet = np.flatnonzero(self._unmet)
        for start in range(0, len(unmet), _ROWS_A_QUERY):
            places = unmet[start : start + _ROWS_A_QUERY]
            rows = self._writer.collection.documents.filter(key__in=keys[places].tolist())
            documents = {row.key: row for row in rows.select_related("source").defer("words")}
            for at in places.tolist():
                name, document = self._earlier[int(sources[at])], documents.get(int(keys[at]))
                if document is None or is_unread(name):
                    continue
                after = 0 if is_first[at] else None if self._unmet[at - 1] else int(keys[at - 1])
                own = holdings.own_fields(document.fields, document.source.origin)
                content = document.title, document.text, _link_and_date(document) | own
                id_ = "" if document.record_id == document.digest else document.record_id
                is_whole = bool(is_only[at] and document.source.path)
                version = self._version(name, id_, is_whole, content, after)
                forerunner = Forerunner(document.record_id, document.digest, int(sources[at]))
                yield forerunner, version._replace(key=document.key)
            self._on_batch()

    def _version(
        self,
        source: str,
        id_: str,
        is_whole: bool,
        content: tuple[str, str, Mapping[str, Any]],
        after: int | None,
    ) -> Version:
        title, text, others = content
        by_name = bool(id_) and is_file_name(id_, source)
        if by_name and text and title == PurePosixPath(id_).stem:  # it only stands in for one
            title = ""
        parts, prose = pairing.compared(title, text, others)
        has_own_id = bool(id_) and not by_name
        id_ = id_ or f"\0{hash(frozenset(parts.items()))}"
        return Version(
            source, self._file_of(source), id_, has_own_id, is_whole, parts, prose, after
        )


def _link_and_date(each: Record | Document) -> dict[str, Any]:
    """Name them as no field can be named."""
    return {"\0url": each.url, "\0date": iso_date(each.date, each.date_precision)}
