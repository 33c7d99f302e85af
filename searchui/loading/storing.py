"""Write and delete documents, a short transaction at a time. The index follows by version."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from django.db import connection, transaction

from searchui.derived import words
from searchui.errors import UserError
from searchui.ingest import ReadError, Record, Skipped
from searchui.jobs.progress import Progress, no_progress
from searchui.loading import fields, holdings
from searchui.loading.holdings import Held
from searchui.loading.identity import Entry, Identities
from searchui.models import Collection, Document, Removal, Source
from searchui.models.jobs import Note
from searchui.operations import stores

BATCH = 2000
BATCH_CHARACTERS = 4_000_000
SOURCE_BYTES = 2500  # PostgreSQL cannot index much more

_COUNTERS = ["version", "revision", "size", "last_key", "field_types"]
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


@dataclass
class Report:
    """What a load did. `notes` are unsaved: one for each skip and each warning."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: int = 0
    warnings: int = 0
    notes: list[Note] = field(default_factory=list)

    @property
    def loaded(self) -> int:
        return self.added + self.updated + self.unchanged

    def counts(self) -> dict[str, int]:
        return {name: count for name, count in vars(self).items() if name != "notes"}

    def note(self, item: Record | Skipped, reason: str, *, skipped: bool = False) -> None:
        self.skipped += skipped
        self.warnings += not skipped
        self.notes.append(
            Note(skipped=skipped, source=item.source, place=item.place, reason=reason)
        )


def store(
    collection: Collection,
    records: Iterable[Record | Skipped],
    progress: Progress = no_progress,
    *,
    global_ids: bool = False,
    report: Report | None = None,
) -> Report:
    """Add or update documents. Whatever stops this, each batch is stored whole or not at all.

    `global_ids` is the collection's setting of that name, for this call alone. A given `report` is
    filled batch by batch, so that it also tells of a load that stopped.
    """
    collection.refresh_from_db(fields=[*_COUNTERS, "language"])
    writer = _Writer(collection, global_ids or collection.global_ids, report or Report())
    for batch in _batches(records):
        before = collection.size
        writer.write(batch)
        stores.note_growth(before, collection.size)
        progress("Loading", writer.report.loaded, 0)
    return writer.report


def delete_documents(
    collection: Collection, keys: Iterable[int], only_from: Iterable[int] = ()
) -> int:
    """Delete the documents that have these keys, and return how many went.

    A document that one of the sources `only_from` shares with another source stays with that one.
    """
    remaining, leaving, deleted = iter(keys), set(only_from), 0
    while batch := list(islice(remaining, BATCH)):
        with _changing(collection):
            documents = holdings.fetch(collection.documents.filter(key__in=batch))
            left: set[int] = set()
            for document in documents:
                released = document.sources & leaving or document.sources
                left |= released
                document.sources = document.sources - released
            deleted += _rehouse(collection, documents)
            holdings.forget_if_empty(left)
    return deleted


def _rehouse(collection: Collection, documents: list[Held]) -> int:
    """Store which sources hold the documents. Delete those that none holds, and count them."""
    if holders := {document.key: document.sources for document in documents if document.sources}:
        holdings.assign(collection, holders)
        collection.revision += 1  # tells a load in another process to look again
    if keys := [document.key for document in documents if not document.sources]:
        collection.documents.filter(key__in=keys).only("pk").delete()
        collection.version += 1
        collection.size -= len(keys)
        Removal.objects.bulk_create(
            Removal(collection=collection, key=key, version=collection.version) for key in keys
        )
        if not collection.size:
            collection.field_types = {}
    return len(keys)


@contextmanager
def _changing(collection: Collection) -> Iterator[bool]:
    """Lock the collection and save its counters after. Yields whether others had changed it."""
    with transaction.atomic():
        row = Collection.objects.select_for_update(no_key=True).filter(pk=collection.pk)
        stored = row.values(*_COUNTERS, "language").first()
        if stored is None:
            raise UserError("The collection has been deleted.")
        changed = any(getattr(collection, name) != stored[name] for name in stored)
        vars(collection).update(stored)
        yield changed
        if (collection.version, collection.revision) != (stored["version"], stored["revision"]):
            collection.save(update_fields=_COUNTERS)


def _batches(records: Iterable[Record | Skipped]) -> Iterator[list[Record | Skipped]]:
    batch: list[Record | Skipped] = []
    characters = 0
    for record in records:
        batch.append(record)
        if isinstance(record, Record):
            characters += len(record.text) + len(record.title)
            if record.fields:
                characters += len(str(record.fields))
        if len(batch) == BATCH or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


class _Writer:
    """Does a batch's slow work before it takes the lock, so that other writers get their turn."""

    def __init__(self, collection: Collection, global_ids: bool, report: Report) -> None:
        self.collection, self.report = collection, report
        self._identities = Identities(collection, global_ids)
        self._misfits: set[str] = set()

    def write(self, batch: list[Record | Skipped]) -> None:
        entries, types, report = self._draft(batch)
        with _changing(self.collection) as changed_meanwhile:
            if changed_meanwhile:
                entries, types, report = self._draft(batch, afresh=True)
            self._save(entries, report)
            self.collection.field_types = types
        self._misfits.update(note.reason for note in report.notes if note.place == "")
        for name, value in vars(report).items():
            vars(self.report)[name] += value

    def _draft(
        self, batch: list[Record | Skipped], afresh: bool = False
    ) -> tuple[list[Entry], dict[str, str], Report]:
        entries, types, report = [], dict(self.collection.field_types), Report()
        misfits: dict[str, str] = {}
        for record in batch:
            if isinstance(record, Skipped):
                report.note(record, record.reason, skipped=not record.warning)
                continue
            try:
                if len(record.source.encode()) > SOURCE_BYTES:
                    raise ReadError(f"Its file's name is longer than {SOURCE_BYTES:,} bytes.")
                entries.append(Entry(record, fields.fit(record, types, misfits)))
            except ReadError as error:
                report.note(record, str(error), skipped=True)
        for reason in sorted(misfits.keys() - self._misfits):
            report.note(Skipped(misfits[reason], "", reason), reason)
        self._identities.look_up(entries, afresh=afresh)
        self._analyse([entry for entry in entries if not self._identities.stored(entry)])
        return entries, types, report

    def _analyse(self, entries: list[Entry]) -> None:
        texts = [(entry.record.title, entry.record.text) for entry in entries]
        for entry, dump in zip(entries, words.dump(self.collection, texts), strict=True):
            entry.words = dump

    def _save(self, entries: list[Entry], report: Report) -> None:
        collection, identities = self.collection, self._identities
        sources = self._sources({entry.record.source for entry in entries})
        writes: dict[int, Entry] = {}
        for entry in entries:
            source = sources[entry.record.source]
            outcome, target, warning = identities.match(entry, source, collection.last_key + 1)
            vars(report)[outcome] += 1
            if warning:
                report.note(entry.record, warning)
            if target:
                writes[target.key] = entry
                collection.last_key = max(collection.last_key, target.key)
        if writes:
            collection.version += 1
            collection.size += report.added
            self._analyse([entry for entry in writes.values() if entry.words is None])
            self._upsert(writes, sources)
        _rehouse(collection, list(identities.moved.values()))
        holdings.forget_if_empty(identities.left)

    def _sources(self, names: set[str]) -> dict[str, int]:
        """Return the id of each source, creating those that are new."""
        ids = dict(self.collection.sources.filter(name__in=names).values_list("name", "pk"))
        new = names - ids.keys()
        created = Source.objects.bulk_create(
            Source(collection=self.collection, name=name) for name in sorted(new)
        )
        return ids | {source.name: source.pk for source in created}

    def _upsert(self, writes: dict[int, Entry], sources: dict[str, int]) -> None:
        pk, version = self.collection.pk, self.collection.version
        analyzer = words.analyzer_of(self.collection)
        rows = []
        for key, entry in writes.items():
            record = entry.record
            identity = (pk, key, sources[record.source], entry.id, entry.digest, record.row_hash)
            date = record.date and record.date.isoformat()
            content = (
                record.title,
                record.text,
                record.url,
                date,
                record.date_precision,
                entry.fields,
            )
            rows.append((*identity, version, analyzer, entry.words, *content))
        with connection.cursor() as cursor:
            cursor.executemany(_UPSERT, rows)
