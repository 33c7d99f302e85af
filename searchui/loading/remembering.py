"""What is remembered of loaded files: their corrections, and stamps that show them unchanged."""

import os
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from django.db import transaction
from django.db.models import Q, QuerySet

from searchui import __version__
from searchui.ingest import Columns, Correction, Listing, Skipped
from searchui.ingest.failures import UNREADABLE
from searchui.ingest.formats import format_by_name
from searchui.ingest.names import normalise
from searchui.ingest.table import Table
from searchui.ingest.walking import OnDisk, list_files, spelling
from searchui.loading.changes import enclosing
from searchui.models import Collection
from searchui.models.documents import SOURCE_BYTES
from searchui.models.files import LoadedFile

SKIPS_KEPT = 20
TABLES_KEPT = 200  # of one file, with different columns
# How long a file's times may stand still although it is written to: a kernel's tick, or FAT's.
_FINE_TICK, _COARSE_TICK = 0.02, 2.0
_ROWS_A_QUERY = 2000


def encode(location: str | os.PathLike) -> str:
    """Write a path, which need not be UTF-8, as text."""
    return quote(os.fsencode(location))


def decode(encoded: str) -> str:
    return unquote(encoded, errors="surrogateescape")


def list_paths(collection: Collection, work: Mapping[str, Any]) -> list[Listing]:
    """List a load job's paths. Files keep their places in any folder that was loaded before."""
    paths, exclude = dict.fromkeys(work.get("paths", ())), work.get("exclude", ())
    listings = [list_files(decode(path), exclude=exclude) for path in paths]
    known = collection.files.exclude(root="").values_list("root", flat=True).distinct()
    roots = set(map(decode, known))
    for listing in listings:
        if around := [folder for folder in enclosing(listing.location) if folder in roots]:
            listing.root, listing.root_name = around[-1], spelling(around[-1])
    return listings


def unsettled_for(file: OnDisk) -> float:
    """Return the seconds after which any further change of a file is sure to change its stamp."""
    tick = _FINE_TICK if file.changed_ns % 10**7 else _COARSE_TICK
    age = time.time() - file.changed_ns / 1e9
    return tick - age if 0 <= age < tick else 0


def corrections_of(files: QuerySet[LoadedFile]) -> list[Correction]:
    """Return the files' corrections, the latest first."""
    rows = files.exclude(corrections=[]).order_by("-pk").values_list("corrections", flat=True)
    return [Correction.from_json(pair) for pairs in rows for pair in pairs]


def made(corrections: list[Correction]) -> list[Correction]:
    """Return the first that corrects anything for each set of columns."""
    found = {each.names: each for each in reversed(corrections) if each.columns != Columns()}
    return list(found.values())


def retyped(corrections: list[Correction]) -> set[str]:
    return {normalise(name) for each in corrections for name in each.columns.types}


def among(fields: Iterable[str], columns: set[str]) -> set[str]:
    """Return those of the fields that the `retyped` columns give."""
    return {name for name in fields if normalise(name) in columns}


class Known(NamedTuple):
    records: int
    skipped: int
    skips: list[Skipped]


@dataclass(slots=True)
class Reading:
    """One file's reading, on its way to being remembered."""

    row: LoadedFile
    is_new: bool
    kept: list[Correction]
    bad_rows_before: int
    records: int = 0
    bad_rows: int = 0
    tables: dict[tuple[str, ...], Correction] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.row.name

    def add_table(self, table: Table) -> None:
        if table.names and (
            len(self.tables) < TABLES_KEPT or table.correction.names in self.tables
        ):
            self.tables[table.correction.names] = table.correction

    def add_skip(self, skip: Skipped) -> None:
        self.row.skipped += 1
        if len(self.row.skips) < SKIPS_KEPT:
            self.row.skips.append([skip.source, skip.place, skip.reason])
        if skip.reason.startswith(UNREADABLE):  # the disk may do better next time
            self.row.stamp = ""


class Memory:
    """What a collection remembers of the files at or below some paths, which `roots` name."""

    def __init__(self, collection: Collection, roots: list[str]) -> None:
        self._collection, self._roots = collection, set(roots)
        self._folders = tuple(f"{root}/" for root in roots)
        self._contexts: dict[tuple[str, bool], int] = {}
        # SQLite limits the depth of a condition, and a shell's * may give thousands of paths.
        self._near = Q(name__startswith=os.path.commonprefix(roots))  # noqa: RUF071

    @cached_property
    def names(self) -> set[str]:
        return set(self._rows)

    @cached_property
    def alike(self) -> list[Correction]:
        """Return the corrections that a new file takes on, if it has the very same columns."""
        rows = self._collection.files.filter(self._near).exclude(corrections=[])
        inside = [pk for pk, name in rows.values_list("pk", "name") if self._is_inside(name)]
        return made(corrections_of(rows.filter(pk__in=sorted(inside)[-_ROWS_A_QUERY:])))

    def sources(self) -> list[tuple[int, str]]:
        rows = self._collection.sources.filter(self._near).values_list("pk", "name")
        return [(pk, name) for pk, name in rows if self._is_inside(name)]

    def unchanged(
        self, files: Mapping[str, tuple[OnDisk, Listing]], options: str
    ) -> Iterator[tuple[str, Known]]:
        skipping = self._collection.files.filter(self._near, skipped__gt=0)
        skips = dict(skipping.values_list("name", "skips"))
        for name, row in self._rows.items():
            is_same = name in files and row.stamp == self._stamp(*files[name])
            if is_same and options in ("", row.options):
                again = [Skipped(*skip) for skip in skips.get(name, ())]
                yield name, Known(row.records, row.skipped, again)

    def begin(self, file: OnDisk, listing: Listing, options: str, is_upload: bool) -> Reading:
        row = LoadedFile(collection_id=self._collection.pk, name=file.name, options=options)
        if not is_upload:
            row.location, row.root = encode(file.location), encode(listing.root)
            row.stamp = self._stamp(file, listing)
        known, kept = self._rows.get(file.name), self._corrections.get(file.name, ())
        corrections = list(map(Correction.from_json, kept))
        return Reading(row, known is None, corrections, known.bad_rows if known else 0)

    def save(self, readings: list[Reading], unsettled: set[str], lacking: set[str]) -> None:
        """An `unsettled` file has documents left over, and one that is `lacking` too few."""
        for reading in readings:
            row, tables = reading.row, list(reading.tables.values()) or reading.kept
            row.corrections = [each.as_json() for each in tables] if made(tables) else []
            row.records, row.bad_rows = reading.records, reading.bad_rows
            if row.name in unsettled:
                row.bad_rows = reading.bad_rows_before
            if row.name in unsettled or row.name in lacking:
                row.stamp = ""
        rows = (each.row for each in readings if len(each.name.encode()) <= SOURCE_BYTES)
        while batch := list(islice(rows, _ROWS_A_QUERY)):
            with transaction.atomic():
                self.forget({row.name for row in batch} & self.names)
                LoadedFile.objects.bulk_create(batch, ignore_conflicts=True)

    def forget(self, names: set[str]) -> None:
        remaining = iter(names)
        while batch := list(islice(remaining, _ROWS_A_QUERY)):
            self._collection.files.filter(name__in=batch).delete()

    @cached_property
    def _rows(self) -> dict:
        columns = ("name", "stamp", "options", "records", "skipped", "bad_rows")
        rows = self._collection.files.filter(self._near).values_list(*columns, named=True)
        return {row.name: row for row in rows if self._is_inside(row.name)}

    @cached_property
    def _corrections(self) -> dict[str, list]:
        rows = self._collection.files.filter(self._near).exclude(corrections=[])
        return dict(rows.values_list("name", "corrections"))

    def _is_inside(self, name: str) -> bool:
        if len(self._roots) == 1:
            return name.startswith(self._folders) or name in self._roots
        return not self._roots.isdisjoint(enclosing(name))

    def _stamp(self, file: OnDisk, listing: Listing) -> str:
        """Besides the file itself, it covers whatever else decides what the file gives."""
        form = format_by_name(file.name)
        is_document = form is not None and not form.is_table
        if (key := (listing.name, is_document)) not in self._contexts:
            around = () if is_document else (listing.census.mostly_documents, listing.exclude)
            context = [__version__, self._collection.global_ids, listing.root, *around]
            self._contexts[key] = zlib.crc32(ascii(context).encode())
        return f"{file.size} {file.modified_ns} {file.changed_ns} {self._contexts[key]:x}"
