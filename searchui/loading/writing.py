"""Write one batch of records in one transaction."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import connection

from searchui.derived import words
from searchui.ingest import ReadError, Record, Skipped
from searchui.ingest.origins import FILE_TYPE, ORIGIN_TYPES
from searchui.loading import changes, fields
from searchui.loading.drafts import Draft, Forerunner
from searchui.loading.identity import Identities
from searchui.loading.report import Report
from searchui.models import Collection, Document, Source
from searchui.models.documents import SOURCE_BYTES
from searchui.operations import stores

_COLUMNS = (
    *("source_id", "record_id", "digest", "row_hash", "version", "analyzer", "words"),
    *("title", "text", "url", "date", "date_precision", "fields"),
)
# Building model instances would take several times as long as the database does.
_UPSERT = (
    f"INSERT INTO {Document._meta.db_table} (collection_id, key, {', '.join(_COLUMNS)}) "
    f"VALUES (%s, %s{', %s' * len(_COLUMNS)}) ON CONFLICT (collection_id, key) DO UPDATE SET "
    + ", ".join(f"{column} = excluded.{column}" for column in _COLUMNS)
)


class Outcome(NamedTuple):
    """The source and document of a record. One that was held back has no key."""

    record: Record
    source: int
    key: int | None


@dataclass
class _Batch:
    types: dict[str, str]
    drafts: list[Draft] = field(default_factory=list)
    held_back: set[Draft] = field(default_factory=set)
    report: Report = field(default_factory=Report)
    misfits: dict[str, str] = field(default_factory=dict)

    @property
    def ready(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft not in self.held_back]


class DocumentWriter:
    """Does a batch's slow work before it takes the lock, so that other writers get their turn."""

    def __init__(self, collection: Collection, report: Report, global_ids: bool = False) -> None:
        self.collection, self.report = collection, report
        # Sources that lack some of their records: refused, or replaced from another file.
        self.incomplete: set[str] = set()
        self._identities = Identities(collection, global_ids or collection.global_ids)
        self._misfits: set[str] = set()
        self._last_key = 0  # before the batch

    @property
    def released(self) -> list[tuple[int, int]]:
        """Return each source and key that the last batch parted."""
        return self._identities.released

    def write(
        self,
        items: Sequence[Record | Skipped],
        known_only: bool = False,
        forerunners: Sequence[Forerunner | None] = (),
    ) -> list[Outcome]:
        """With `known_only`, hold back the records that their files did not have before.

        `forerunners` gives for each item the document, if any, that it is to update.
        """
        before = self.collection.size
        batch = self._draft(items, known_only, forerunners)
        self._analyse([draft for draft in batch.ready if not self._identities.stored(draft)])
        with changes.changing(self.collection) as changed_meanwhile:
            if changed_meanwhile:
                batch = self._draft(items, known_only, forerunners, afresh=True)
            self._last_key = self.collection.last_key
            sources = self._sources(batch.ready)
            outcomes, writes = self._match(batch, {name: s.pk for name, s in sources.items()})
            self.collection.field_types = batch.types
            self._save(writes, sources)
            self.collection.size += batch.report.added
        self._misfits |= batch.misfits.keys()
        self.report.add(batch.report)
        stores.note_growth(before, self.collection.size)
        return outcomes

    def _draft(
        self,
        items: Sequence[Record | Skipped],
        known_only: bool,
        forerunners: Sequence[Forerunner | None],
        afresh: bool = False,
    ) -> _Batch:
        batch = _Batch(dict(self.collection.field_types))
        for at, item in enumerate(items):
            if isinstance(item, Skipped):
                batch.report.note(item, item.reason, skipped=not item.warning)
                continue
            try:
                if len(item.source.encode()) > SOURCE_BYTES:
                    raise ReadError(f"Its file's name is longer than {SOURCE_BYTES:,} bytes.")
                own = fields.fit(item, batch.types, batch.misfits)
                batch.drafts.append(Draft(item, own, forerunners[at] if forerunners else None))
            except ReadError as error:
                batch.report.note(item, str(error), skipped=True)
                self.incomplete.add(item.source)
        for reason in sorted(batch.misfits.keys() - self._misfits):
            batch.report.warn(batch.misfits[reason], reason)
        self._identities.look_up(batch.drafts, afresh=afresh)
        batch.drafts = list(map(self._as_exported, batch.drafts))
        if known_only:
            batch.held_back = {draft for draft in batch.drafts if not self._identities.knows(draft)}
        return batch

    def _as_exported(self, draft: Draft) -> Draft:
        """Know a document in an export of it, whose fields include those of its origin."""
        if FILE_TYPE not in draft.fields:
            return draft
        own = {name: value for name, value in draft.fields.items() if name not in ORIGIN_TYPES}
        bare = Draft(draft.record, own, None)
        return bare if self._identities.is_elsewhere(bare) else draft

    def _analyse(self, drafts: list[Draft]) -> None:
        if drafts:
            texts = [(draft.record.title, draft.record.text) for draft in drafts]
            for draft, dump in zip(drafts, words.dump(self.collection, texts), strict=True):
                draft.words = dump

    def _match(
        self, batch: _Batch, sources: Mapping[str, int]
    ) -> tuple[list[Outcome], dict[int, Draft]]:
        """Return what becomes of each record, and by their keys the documents to write."""
        collection, outcomes, writes = self.collection, [], {}
        for draft in batch.drafts:
            if draft in batch.held_back:
                outcomes.append(Outcome(draft.record, 0, None))
                continue
            source = sources[draft.record.source]
            verdict = self._identities.match(draft, source, collection.last_key + 1)
            vars(batch.report)[verdict.outcome] += 1
            if verdict.warning:
                batch.report.note(draft.record, verdict.warning)
            if verdict.is_written:
                writes[verdict.key] = draft
                collection.last_key = max(collection.last_key, verdict.key)
            outcomes.append(Outcome(draft.record, source, verdict.key))
        return outcomes, writes

    def _save(self, writes: dict[int, Draft], sources: Mapping[str, Source]) -> None:
        collection, identities = self.collection, self._identities
        if writes:
            collection.version += 1
            self._analyse([draft for draft in writes.values() if draft.words is None])
            self._upsert(writes, sources)
            changes.outdate_files(collection, {draft.record.source for draft in writes.values()})
        changes.rehouse(collection, list(identities.moved.values()))
        displaced = Source.objects.filter(pk__in=identities.displaced)
        self.incomplete.update(displaced.values_list("name", flat=True))
        changes.leave(collection, {source for source, _ in identities.released})

    def _sources(self, drafts: list[Draft]) -> dict[str, Source]:
        """Return the records' sources, having created the new ones and relabelled the others."""
        collection = self.collection
        origins = {draft.record.source: draft.record.origin for draft in drafts}
        sources = {source.name: source for source in collection.sources.filter(name__in=origins)}
        new, changed, labels = [], [], {}
        for name, origin in sorted(origins.items(), key=lambda pair: pair[0]):
            if (source := sources.get(name)) is None:
                source = sources[name] = Source(collection=collection, name=name)
                new.append(source)
            elif origin and origin != (source.origin, source.path):
                changed.append(source)
                labels[source.pk] = source.origin, origin.fields
            if origin:
                source.origin, source.path = origin
        Source.objects.bulk_create(new)
        Source.objects.bulk_update(changed, ["origin", "path"], batch_size=100)
        documents = Document.objects.filter(source__in=labels).values_list("pk", "source")
        changes.relabel(collection, {pk: labels[source] for pk, source in documents})
        collection.revision += bool(changed)
        return sources

    def _upsert(self, writes: dict[int, Draft], sources: Mapping[str, Source]) -> None:
        collection, analyzer = self.collection, words.analyzer_of(self.collection)
        rows, come = [], []
        for key, draft in writes.items():
            record, source = draft.record, sources[draft.record.source]
            identity = (collection.pk, key, source.pk, draft.id, draft.digest, record.row_hash)
            date = record.date and record.date.isoformat(), record.date_precision
            come.append(source.origin | draft.fields if source.origin else draft.fields)
            stored = changes.to_json(come[-1]) if source.origin else draft.fields_json
            content = (record.title, record.text, record.url, *date, stored)
            rows.append((*identity, collection.version, analyzer, draft.words, *content))
        rewritten = [key for key in writes if key <= self._last_key]
        changes.count_fields(collection, changes.fields_of(collection, rewritten), come)
        with connection.cursor() as cursor:
            cursor.executemany(_UPSERT, rows)


class Rehearsal(DocumentWriter):
    """Counts what a writer would do, and changes nothing."""

    def __init__(self, collection: Collection, report: Report) -> None:
        super().__init__(copy(collection), report)
        self._identities.forgets = False
        self._ids: dict[str, int] = {}

    def write(
        self,
        items: Sequence[Record | Skipped],
        known_only: bool = False,
        forerunners: Sequence[Forerunner | None] = (),
    ) -> list[Outcome]:
        batch = self._draft(items, known_only, forerunners)
        names = {draft.record.source for draft in batch.drafts} - self._ids.keys()
        self._ids.update(self.collection.sources.filter(name__in=names).values_list("name", "pk"))
        for name in names:
            self._ids.setdefault(name, -1 - len(self._ids))
        outcomes, _ = self._match(batch, self._ids)
        self.collection.field_types = batch.types
        self.report.add(batch.report)
        return outcomes
