"""Which stored document, if any, a record is.

A document is known by its source and id. The same id with the same content is one document wherever
it comes from. Rows that share an id within a file are all kept, and a reload pairs them with the
stored ones by content, then by order.
"""

import hashlib
import json
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from searchui.ingest import Record
from searchui.models import Collection

# An id that so many documents share is remembered, or each batch would fetch them all again.
CROWD = 8

_to_json = json.JSONEncoder(sort_keys=True, ensure_ascii=False, separators=(",", ":")).encode


class Entry:
    """A record in its stored form."""

    __slots__ = ("digest", "fields", "id", "record", "words")

    def __init__(self, record: Record, fields: dict) -> None:
        self.record = record
        self.fields = _to_json(fields) if fields else "{}"
        # No part holds a NUL, so different records never give the same string.
        parts = (record.title, record.text, record.url, str(record.date), self.fields)
        self.digest = hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
        self.id = record.id or self.digest
        self.words: bytes | None = None

    @property
    def named_by_file(self) -> bool:
        """Say whether the id is a mere file name, which files in other folders may have too."""
        return not self.record.place and self.record.source.rpartition("/")[2].startswith(self.id)


class Verdict(NamedTuple):
    outcome: Literal["added", "updated", "unchanged"]
    key: int
    warning: str = ""
    old_source: int = 0  # of the document that is updated


@dataclass(slots=True)
class _Namesakes:
    """The documents that have one id."""

    by_digest: dict[str, int] = field(default_factory=dict)
    by_key: dict[int, tuple[int, str]] = field(default_factory=dict)  # to source and digest
    by_source: dict[int, list[int]] = field(default_factory=dict)

    def put(self, key: int, source: int, digest: str) -> None:
        old_source, old_digest = self.by_key.get(key, (None, ""))
        self.by_digest.pop(old_digest, None)
        if old_source != source:
            if old_source is not None:
                self.by_source[old_source].remove(key)
            self.by_source.setdefault(source, []).append(key)
        self.by_digest[digest], self.by_key[key] = key, (source, digest)


class Identities:
    """Matches the records of one load, which come file by file, with stored documents."""

    def __init__(self, collection: Collection, global_ids: bool) -> None:
        self._collection, self._global_ids = collection, global_ids
        self._namesakes: defaultdict[str, _Namesakes] = defaultdict(_Namesakes)
        self._last_ids: set[str] = set()
        self._file = ""
        # The documents that rows of the current file stand for: a bit for each key.
        self._claimed: defaultdict[int, int] = defaultdict(int)
        self._replaceable: dict[str, deque[int]] = {}

    def look_up(self, entries: Iterable[Entry], *, afresh: bool = False) -> None:
        """Fetch what `match` needs for these entries. `afresh` is for when others have written."""
        for id_ in list(self._namesakes) if afresh else self._last_ids:
            if afresh or len(self._namesakes[id_].by_key) < CROWD:
                del self._namesakes[id_]
                self._replaceable.pop(id_, None)
        self._last_ids = {entry.id for entry in entries if entry.id not in self._namesakes}
        stored = self._collection.documents.filter(record_id__in=self._last_ids)
        for key, id_, source, digest in sorted(
            stored.values_list("key", "record_id", "source", "digest")
        ):
            self._namesakes[id_].put(key, source, digest)

    def is_stored(self, entry: Entry) -> bool:
        return entry.id in self._namesakes and entry.digest in self._namesakes[entry.id].by_digest

    def match(self, entry: Entry, source: int, free_key: int) -> Verdict:
        """Decide what storing the entry does, and take it as done."""
        if entry.record.source != self._file:
            self._file, self._claimed, self._replaceable = entry.record.source, defaultdict(int), {}
        namesakes = self._namesakes[entry.id]
        if key := namesakes.by_digest.get(entry.digest):
            verdict = Verdict("unchanged", key)
        else:
            verdict = self._place(entry, source, free_key)
            namesakes.put(verdict.key, source, entry.digest)
        self._claimed[verdict.key >> 10] |= 1 << (verdict.key & 1023)
        return verdict

    def _place(self, entry: Entry, source: int, free_key: int) -> Verdict:
        namesakes = self._namesakes[entry.id]
        if not namesakes.by_key:
            return Verdict("added", free_key)
        own = namesakes.by_source.get(source, [])
        everywhere = self._global_ids and not entry.named_by_file
        if entry.id not in self._replaceable:
            self._replaceable[entry.id] = deque([*own, *(namesakes.by_key if everywhere else ())])
        keys = self._replaceable[entry.id]
        while keys and self._claimed[keys[0] >> 10] >> (keys[0] & 1023) & 1:
            keys.popleft()

        if keys:
            rivals = len(namesakes.by_key if everywhere else own)
            warning = f"{rivals} documents have the id {entry.id!r}. This replaced one of them."
            old_source, _ = namesakes.by_key[keys[0]]
            return Verdict("updated", keys[0], warning if rivals > 1 else "", old_source)
        if entry.named_by_file:
            return Verdict("added", free_key)
        where = "An earlier row" if own else "A document from another file"
        warning = f"{where} has the id {entry.id!r} and other content. Both are kept."
        return Verdict("added", free_key, warning)
