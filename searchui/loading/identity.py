"""Which stored document, if any, a record is.

A document is known by its source and id. The same id with the same content is one document wherever
it comes from. Rows that share an id within a file are all kept, and a reload pairs them with the
stored ones by content, then by order. A row that is read with other columns than before, and so may
have another id, is known by its hash.
"""

import hashlib
import json
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import starmap
from typing import Literal, NamedTuple

from searchui.ingest import Record, iso_date
from searchui.loading import holdings
from searchui.loading.earlier_rows import EarlierRows
from searchui.loading.holdings import Held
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
        date = str(iso_date(record.date, record.date_precision))
        parts = (record.title, record.text, record.url, date, self.fields)
        self.digest = hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
        self.id = record.id or self.digest
        self.words: bytes | None = None

    @property
    def named_by_file(self) -> bool:
        """Say whether the id is a mere file name, which files in other folders may have too."""
        return not self.record.place and self.record.source.rpartition("/")[2].startswith(self.id)


class Verdict(NamedTuple):
    outcome: Literal["added", "updated", "unchanged"]
    # The document that the entry is to be written to, unless one has its content already.
    target: Held | None = None
    warning: str = ""


@dataclass(slots=True)
class _Namesakes:
    """The documents that have one id."""

    by_digest: dict[str, Held] = field(default_factory=dict)
    by_source: dict[int, dict[int, Held]] = field(default_factory=dict)  # and then by key

    def hold(self, document: Held, source: int) -> None:
        document.sources.add(source)
        self.by_digest[document.digest] = document
        self.by_source.setdefault(source, {})[document.key] = document

    def release(self, document: Held, source: int) -> None:
        document.sources.remove(source)
        del self.by_source[source][document.key]
        if not document.sources:
            del self.by_digest[document.digest]


class Identities:
    """Matches the records of one load, which come file by file, with stored documents."""

    def __init__(self, collection: Collection, global_ids: bool) -> None:
        self._collection, self._global_ids = collection, global_ids
        self._earlier_rows = EarlierRows(collection)
        self._namesakes: defaultdict[str, _Namesakes] = defaultdict(_Namesakes)
        self._last_ids: set[str] = set()
        # The documents that an entry's row gave when it was read in another way.
        self._readings: dict[Entry, list[Held]] = {}
        self._file = ""
        # The documents that rows of the current file stand for: a bit for each key.
        self._claimed: defaultdict[int, int] = defaultdict(int)
        self._replaceable: dict[str, deque[Held]] = {}
        # Since `look_up`: the documents whose sources have changed, and the sources that lost one.
        self.moved: dict[int, Held] = {}
        self.left: set[int] = set()

    def look_up(self, entries: Sequence[Entry], *, afresh: bool = False) -> None:
        """Fetch what `match` needs for these entries. `afresh` is for when others have written."""
        for id_ in list(self._namesakes) if afresh else self._last_ids & self._namesakes.keys():
            if afresh or len(self._namesakes[id_].by_digest) < CROWD:
                del self._namesakes[id_]
                self._replaceable.pop(id_, None)
        self.moved, self.left, self._last_ids = {}, set(), set()
        self._fetch({entry.id for entry in entries})
        self._readings = self._other_readings(entries)

    def stored(self, entry: Entry) -> Held | None:
        """Return the document that has the entry's id and content."""
        return self._find(entry.id, entry.digest)

    def match(self, entry: Entry, source: int, free_key: int) -> Verdict:
        """Decide what storing the entry does, and take it as done."""
        if entry.record.source != self._file:
            self._file, self._claimed, self._replaceable = entry.record.source, defaultdict(int), {}
        if document := self.stored(entry):
            verdict = self._join(document, entry, source)
        elif earlier := self._earlier(entry, source):
            document, verdict = self._succeed(earlier, entry, source, free_key)
        else:
            document, verdict = self._add(entry, source, free_key)
        self._claimed[document.key >> 10] |= 1 << (document.key & 1023)
        return verdict

    def _fetch(self, ids: set[str]) -> None:
        wanted = {id_ for id_ in ids if id_ not in self._namesakes}
        self._last_ids |= wanted
        for document in holdings.fetch(self._collection.documents.filter(record_id__in=wanted)):
            for source in document.sources:
                self._namesakes[document.id].hold(document, source)

    def _other_readings(self, entries: Sequence[Entry]) -> dict[Entry, list[Held]]:
        """Find documents by their rows' hashes, or by the ids that the rows had without any."""
        sources = self._earlier_rows.sources({entry.record.source for entry in entries})
        changed = [
            entry
            for entry in entries
            if (source := sources.get(entry.record.source))
            and not ((same := self.stored(entry)) and source in same.sources)
        ]
        hashes = [entry.record.row_hash for entry in changed if entry.record.row_hash is not None]
        by_hash = self._earlier_rows.find(hashes, set(sources.values()))
        wanted = {e: [*by_hash.get(e.record.row_hash, ()), (e.digest, e.digest)] for e in changed}
        self._fetch({id_ for pairs in wanted.values() for id_, _ in pairs})
        return {e: list(filter(None, starmap(self._find, pairs))) for e, pairs in wanted.items()}

    def _find(self, id_: str, digest: str) -> Held | None:
        return self._namesakes[id_].by_digest.get(digest) if id_ in self._namesakes else None

    def _join(self, document: Held, entry: Entry, source: int) -> Verdict:
        """Let the source hold a stored document, in place of what it had for this row."""
        if source in document.sources:
            return Verdict("unchanged")
        earlier = self._earlier(entry, source)
        verdict = Verdict("unchanged")
        if earlier and source in earlier.sources:
            self._release(earlier, source)
            verdict = Verdict("updated")
        self._namesakes[entry.id].hold(document, source)
        self.moved[document.key] = document
        return verdict

    def _add(self, entry: Entry, source: int, key: int) -> tuple[Held, Verdict]:
        warning = self._warning(entry, source, None) if entry.id in self._namesakes else ""
        document = Held(key, entry.id, entry.digest, set())
        self._namesakes[entry.id].hold(document, source)
        return document, Verdict("added", document, warning)

    def _succeed(
        self, earlier: Held, entry: Entry, source: int, free_key: int
    ) -> tuple[Held, Verdict]:
        """Rewrite the row's earlier document, unless other files still need it as it is."""
        others = earlier.sources - {source}
        if others and not (self._is_global(entry) and earlier.id == entry.id):
            self._release(earlier, source)
            return self._add(entry, source, free_key)
        warning = self._warning(entry, source, earlier)
        for other in others:
            self._release(earlier, other)
        if earlier.sources:
            self._namesakes[earlier.id].release(earlier, source)
        earlier.id, earlier.digest = entry.id, entry.digest
        self._namesakes[entry.id].hold(earlier, source)
        return earlier, Verdict("updated", earlier, warning)

    def _release(self, document: Held, source: int) -> None:
        self._namesakes[document.id].release(document, source)
        self.moved[document.key] = document
        self.left.add(source)

    def _earlier(self, entry: Entry, source: int) -> Held | None:
        """Return the document that an earlier reading or version of the entry's row gave."""
        for document in self._readings.get(entry, ()):
            if source in document.sources and not self._is_claimed(document):
                return document
        if entry.id not in self._namesakes:
            return None
        if entry.id not in self._replaceable:
            namesakes = self._namesakes[entry.id]
            others = namesakes.by_digest.values() if self._is_global(entry) else ()
            own = namesakes.by_source.get(source, {}).values()
            self._replaceable[entry.id] = deque([*own, *others])
        waiting = self._replaceable[entry.id]
        while waiting:
            document = waiting[0]
            is_held = source in document.sources or (self._is_global(entry) and document.sources)
            if is_held and document.id == entry.id and not self._is_claimed(document):
                return document
            waiting.popleft()
        return None

    def _warning(self, entry: Entry, source: int, rewritten: Held | None) -> str:
        namesakes = self._namesakes[entry.id]
        if not namesakes.by_digest or entry.named_by_file:
            return ""
        own = namesakes.by_source.get(source, {})
        if rewritten and rewritten.id == entry.id:
            rivals = len(namesakes.by_digest if self._global_ids else own)
            warning = f"{rivals} documents have the id {entry.id!r}. This replaced one of them."
            return warning if rivals > 1 else ""
        # The file's other documents may yet take new ids too.
        if any(map(self._is_claimed, own.values())):
            return f"An earlier row has the id {entry.id!r} and other content. Both are kept."
        if len(namesakes.by_digest) > len(own):
            where = "A document from another file"
            return f"{where} has the id {entry.id!r} and other content. Both are kept."
        return ""

    def _is_global(self, entry: Entry) -> bool:
        return self._global_ids and not entry.named_by_file

    def _is_claimed(self, document: Held) -> bool:
        return bool(self._claimed[document.key >> 10] >> (document.key & 1023) & 1)
