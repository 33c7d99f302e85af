"""Which stored document, if any, a record is.

A document is known by its source and id. The same id with the same content is one document wherever
it comes from. Rows that share an id within a file are all kept, and a reload pairs them with the
stored ones by content, then by order. A row that is read with other columns than before, and so may
have another id, is known by its hash.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import starmap
from typing import Literal, NamedTuple

from searchui.loading import holdings
from searchui.loading.drafts import Draft, Forerunner
from searchui.loading.earlier_rows import EarlierRows
from searchui.loading.holdings import Held
from searchui.models import Collection

# An id that so many documents share is remembered, or each batch would fetch them all again.
CROWD = 8


class Verdict(NamedTuple):
    outcome: Literal["added", "updated", "unchanged"]
    key: int
    is_written: bool = False  # not if a document has its content already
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
        # The documents that a draft's row gave when it was read in another way.
        self._readings: dict[Draft, list[Held]] = {}
        self._earlier_sources: dict[str, int] = {}
        self._file = ""
        # The documents that rows of the current file stand for: a bit for each key.
        self._claimed: defaultdict[int, int] = defaultdict(int)
        self._claimed_by_table: dict[
            str, defaultdict[int, int]
        ] = {}  # its rows may come in two runs
        self._replaceable: dict[str, deque[Held]] = {}
        self.forgets = True  # unless nothing is written, and could be fetched again
        # Since `look_up`: the documents whose sources have changed, each source and key that were
        # parted, and the sources that lost a document to another file's global id.
        self.moved: dict[int, Held] = {}
        self.released: list[tuple[int, int]] = []
        self.displaced: set[int] = set()

    def look_up(self, drafts: Sequence[Draft], *, afresh: bool = False) -> None:
        """Fetch what `match` needs for these drafts. `afresh` is for when others have written."""
        for id_ in list(self._namesakes) if afresh else self._last_ids & self._namesakes.keys():
            if afresh or (self.forgets and len(self._namesakes[id_].by_digest) < CROWD):
                del self._namesakes[id_]
                self._replaceable.pop(id_, None)
        self.moved, self.released, self.displaced, self._last_ids = {}, [], set(), set()
        self._fetch({each.id for draft in drafts for each in (draft, draft.forerunner) if each})
        self._readings = self._other_readings(drafts)

    def stored(self, draft: Draft) -> Held | None:
        """Return the document that has the draft's id and content."""
        return self._find(draft.id, draft.digest)

    def is_elsewhere(self, draft: Draft) -> bool:
        """Say whether another file has the draft's id and content."""
        document, source = self.stored(draft), self._earlier_sources.get(draft.record.source)
        return bool(document and document.sources - {source})

    def knows(self, draft: Draft) -> bool:
        """Say whether the draft's file had its id, or its row, before this load."""
        if (source := self._earlier_sources.get(draft.record.source)) is None:
            return False
        if draft.id in self._namesakes and self._namesakes[draft.id].by_source.get(source):
            return True
        return any(source in document.sources for document in self._readings.get(draft, ()))

    def match(self, draft: Draft, source: int, free_key: int) -> Verdict:
        """Decide what storing the draft does, and take it as done."""
        if (file := draft.record.source) != self._file:
            self._file, self._claimed, self._replaceable = file, defaultdict(int), {}
            if draft.record.place:
                self._claimed = self._claimed_by_table.setdefault(file, self._claimed)
        if draft.forerunner:
            self._inherit(draft, draft.forerunner, source)
        if document := self.stored(draft):
            verdict = self._join(document, draft, source)
        elif earlier := self._earlier(draft, source):
            verdict = self._succeed(earlier, draft, source, free_key)
        else:
            verdict = self._add(draft, source, free_key)
        self._claimed[verdict.key >> 10] |= 1 << (verdict.key & 1023)
        return verdict

    def _inherit(self, draft: Draft, forerunner: Forerunner, source: int) -> None:
        """Hand the forerunner to the draft's source, as an earlier reading of the draft's row."""
        document = self._find(forerunner.id, forerunner.digest)
        if document is None or forerunner.source not in document.sources:
            return
        if forerunner.source != source:
            # Another of the source's rows may stand for that document, or be this one over again.
            if any(each and source in each.sources for each in (document, self.stored(draft))):
                return
            self._namesakes[document.id].hold(document, source)
            self._release(document, forerunner.source)
        self._readings[draft] = [document]

    def _fetch(self, ids: set[str]) -> None:
        wanted = {id_ for id_ in ids if id_ not in self._namesakes}
        self._last_ids |= wanted
        for document in holdings.fetch(self._collection.documents.filter(record_id__in=wanted)):
            for source in document.sources:
                self._namesakes[document.id].hold(document, source)

    def _other_readings(self, drafts: Sequence[Draft]) -> dict[Draft, list[Held]]:
        """Find documents by their rows' hashes, or by the ids that the rows had without any."""
        sources = self._earlier_rows.sources({draft.record.source for draft in drafts})
        self._earlier_sources = sources
        changed = [
            draft
            for draft in drafts
            if (source := sources.get(draft.record.source))
            and not ((same := self.stored(draft)) and source in same.sources)
        ]
        hashes = [draft.record.row_hash for draft in changed if draft.record.row_hash is not None]
        by_hash = self._earlier_rows.find(hashes, set(sources.values()))
        wanted = {e: [*by_hash.get(e.record.row_hash, ()), (e.digest, e.digest)] for e in changed}
        self._fetch({id_ for pairs in wanted.values() for id_, _ in pairs})
        return {e: list(filter(None, starmap(self._find, pairs))) for e, pairs in wanted.items()}

    def _find(self, id_: str, digest: str) -> Held | None:
        return self._namesakes[id_].by_digest.get(digest) if id_ in self._namesakes else None

    def _join(self, document: Held, draft: Draft, source: int) -> Verdict:
        """Let the source hold a stored document, in place of what it had for this row."""
        if source in document.sources:
            return Verdict("unchanged", document.key)
        earlier = self._earlier(draft, source)
        verdict = Verdict("unchanged", document.key)
        if earlier and source in earlier.sources:
            self._release(earlier, source)
            verdict = Verdict("updated", document.key)
        self._namesakes[draft.id].hold(document, source)
        self.moved[document.key] = document
        return verdict

    def _add(self, draft: Draft, source: int, key: int) -> Verdict:
        warning = self._warning(draft, source, None) if draft.id in self._namesakes else ""
        document = Held(key, draft.id, draft.digest, set())
        self._namesakes[draft.id].hold(document, source)
        return Verdict("added", key, True, warning)

    def _succeed(self, earlier: Held, draft: Draft, source: int, free_key: int) -> Verdict:
        """Rewrite the row's earlier document, unless other files still need it as it is."""
        others = earlier.sources - {source}
        if others and not (self._is_global(draft) and earlier.id == draft.id):
            self._release(earlier, source)
            return self._add(draft, source, free_key)
        warning = self._warning(draft, source, earlier)
        self.displaced |= others
        for other in others:
            self._release(earlier, other)
        if earlier.sources:
            self._namesakes[earlier.id].release(earlier, source)
        earlier.id, earlier.digest = draft.id, draft.digest
        self._namesakes[draft.id].hold(earlier, source)
        return Verdict("updated", earlier.key, True, warning)

    def _release(self, document: Held, source: int) -> None:
        self._namesakes[document.id].release(document, source)
        self.moved[document.key] = document
        self.released.append((source, document.key))

    def _earlier(self, draft: Draft, source: int) -> Held | None:
        """Return the document that an earlier reading or version of the draft's row gave."""
        for document in self._readings.get(draft, ()):
            if source in document.sources and not self._is_claimed(document):
                return document
        if draft.id not in self._namesakes:
            return None
        if draft.id not in self._replaceable:
            namesakes = self._namesakes[draft.id]
            others = namesakes.by_digest.values() if self._is_global(draft) else ()
            own = namesakes.by_source.get(source, {}).values()
            self._replaceable[draft.id] = deque([*own, *others])
        waiting = self._replaceable[draft.id]
        while waiting:
            document = waiting[0]
            is_held = source in document.sources or (self._is_global(draft) and document.sources)
            if is_held and document.id == draft.id and not self._is_claimed(document):
                return document
            waiting.popleft()
        return None

    def _warning(self, draft: Draft, source: int, rewritten: Held | None) -> str:
        namesakes = self._namesakes[draft.id]
        if not namesakes.by_digest or draft.named_by_file:
            return ""
        own = namesakes.by_source.get(source, {})
        if rewritten and rewritten.id == draft.id:
            rivals = len(namesakes.by_digest if self._global_ids else own)
            warning = f"{rivals} documents have the id {draft.id!r}. This replaced one of them."
            return warning if rivals > 1 else ""
        # The file's other documents may yet take new ids too.
        if any(map(self._is_claimed, own.values())):
            return f"An earlier row has the id {draft.id!r} and other content. Both are kept."
        if len(namesakes.by_digest) > len(own):
            where = "A document from another file"
            return f"{where} has the id {draft.id!r} and other content. Both are kept."
        return ""

    def _is_global(self, draft: Draft) -> bool:
        return self._global_ids and not draft.named_by_file

    def _is_claimed(self, document: Held) -> bool:
        return bool(self._claimed[document.key >> 10] >> (document.key & 1023) & 1)
