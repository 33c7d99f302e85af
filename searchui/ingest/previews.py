"""A first look at what a load would read, so that the user can correct the guesses."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from searchui.ingest.archives import Unpacker
from searchui.ingest.corrections import Correction, Corrections, named_columns
from searchui.ingest.language import guess_language
from searchui.ingest.reading import Part, parts_of
from searchui.ingest.records import Columns, Record, Skipped
from searchui.ingest.table import Table
from searchui.ingest.walking import Listing

SHOWN = 5
MOST_TABLES = 50  # with different columns
MOST_FILES = 2000  # of an archive, in which tables are looked for
# Enough to tell the language, and to come upon a date that is not clear.
_RECORDS, _CHARACTERS = 200, 100_000
_UNCORRECTED = Corrections()


@dataclass
class TablePreview:
    """The tables that have the same columns, or else all the files that are documents."""

    correction: Correction
    columns: Columns  # the corrections, with every guess filled in
    sources: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    ambiguous_date: str = ""
    characters: int = 0

    @property
    def is_full(self) -> bool:
        count = len(self.records)
        return count >= _RECORDS or (self.characters > _CHARACTERS and count >= SHOWN)


@dataclass
class Preview:
    # By their columns' names.
    samples: dict[tuple[str, ...], TablePreview] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def records(self) -> list[Record]:
        return [record for sample in self.samples.values() for record in sample.records]

    def language(self) -> str:
        largest = sorted(self.samples.values(), key=lambda sample: -sample.characters)
        return guess_language(f"{r.title} {r.text}" for sample in largest for r in sample.records)


def preview(
    listing: Listing, corrections: Corrections = _UNCORRECTED, files: int = MOST_FILES
) -> Preview:
    """Read the start of each table in the first so many files."""
    found = _look(listing, corrections, files)
    if unclear := [sample for sample in found.samples.values() if sample.ambiguous_date]:
        given = replace(corrections.given, day_first=True)
        either_way = _look(listing, replace(corrections, given=given), files)
        for sample in unclear:  # show the records all the same
            sample.records = either_way.samples.get(sample.correction.names, sample).records
        found.skipped = either_way.skipped
    return found


def lacking_column(listings: list[Listing], given: Columns) -> Skipped | None:
    """If no table has the columns that corrections name, say what the first one lacks."""
    first = None
    for listing in listings if named_columns(given) else ():
        for part in _parts(listing):
            if isinstance(part, Part) and part.form.is_table:
                for table, items in _tables(part, Corrections(given=given)):
                    next((item for item in items if table.names), None)
                    if table.names and not table.lacking:
                        return None
                    if table.lacking and not first:
                        first = Skipped(table.source, "", table.lack_of(table.lacking[0]))
    return first


def _look(listing: Listing, corrections: Corrections, files: int) -> Preview:
    found = Preview()
    for part in islice(_parts(listing), files):
        if isinstance(part, Skipped):
            found.skipped.append(part)
        elif part.form.is_table or () not in found.samples or not found.samples[()].is_full:
            for table, items in _tables(part, corrections):
                _add(found, table, items)
    del found.skipped[SHOWN:]
    return found


def _add(found: Preview, table: Table, items: Iterator[Record | Skipped]) -> None:
    start = TablePreview(table.correction, Columns())
    for item in islice(items, _RECORDS):
        if isinstance(item, Skipped):
            found.skipped.append(item)
            continue
        start.records.append(item)
        start.characters += len(item.title) + len(item.text)
        if start.is_full:
            break
    names = table.correction.names
    if not table.names or (names not in found.samples and len(found.samples) == MOST_TABLES):
        return
    sample = found.samples.setdefault(names, TablePreview(table.correction, table.columns()))
    sample.sources.append(table.source)
    sample.ambiguous_date = sample.ambiguous_date or table.ambiguous_date
    if not sample.is_full:
        sample.records += start.records
        sample.characters += start.characters


def _parts(listing: Listing) -> Iterator[Part | Skipped]:
    for entry in listing.entries:
        yield from [entry] if isinstance(entry, Skipped) else parts_of(Unpacker(entry, listing))


def _tables(
    part: Part, corrections: Corrections
) -> Iterator[tuple[Table, Iterator[Record | Skipped]]]:
    """Reaching the next table reads the rest of this one, which only a workbook is worth."""
    for table, items in part.tables(corrections):
        yield table, items
        if table.names and part.form.module != "sheets":
            return
