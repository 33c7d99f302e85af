"""Files -> sources -> rows -> records."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any

from searchui.ingest import strays
from searchui.ingest.archives import Unpacked, Unpacker
from searchui.ingest.corrections import Corrections
from searchui.ingest.dates import date_readings, loose_date
from searchui.ingest.failures import reason_for
from searchui.ingest.formats import Format, format_of
from searchui.ingest.origins import origin_of
from searchui.ingest.records import (
    Columns,
    FieldType,
    FieldValue,
    ReadError,
    Record,
    Row,
    Skipped,
)
from searchui.ingest.source import Source
from searchui.ingest.table import NoSuchColumnError, Table
from searchui.ingest.values import flatten
from searchui.ingest.walking import Listing, OnDisk, list_files

# Columns are guessed from this much of a table.
_SAMPLE_ROWS = 1000
_SAMPLE_CHARACTERS = 2_000_000
_LONGEST_CODE = 30  # characters; a longer string cannot be mistaken for a number
_PLACES_NAMED = 100


def read(
    path: Path | str,
    corrections: Columns | Corrections = Columns(),  # noqa: B008 - frozen
    *,
    name: str | None = None,
    on_table: Callable[[Table], None] = lambda table: None,
) -> Iterator[Record | Skipped]:
    """Yield the records of a file, folder or archive, and whatever had to be skipped.

    `name` stands in for the path, as an upload's own name does. `on_table` is shown each table.
    """
    listing = list_files(path, name)
    for entry in listing.entries:
        if isinstance(entry, Skipped):
            yield entry
        else:
            yield from read_file(entry, listing, corrections, on_table=on_table)


def read_file(
    file: OnDisk,
    listing: Listing,
    corrections: Columns | Corrections,
    *,
    on_bytes: Callable[[int], None] = lambda size: None,
    on_table: Callable[[Table], None] = lambda table: None,
) -> Iterator[Record | Skipped]:
    """Read one of a listing's files. `on_bytes` hears of stretches that add up to its size."""
    unpacker, reported = Unpacker(file, listing), 0
    for part in parts_of(unpacker):
        for item in [part] if isinstance(part, Skipped) else part.read(corrections, on_table):
            # Called from here, so that what it raises is not taken for a damaged file.
            if reported < unpacker.bytes_read and reported < file.size:
                done = min(unpacker.bytes_read, file.size)
                on_bytes(done - reported)
                reported = done
            yield item
    on_bytes(file.size - reported)


@dataclass(frozen=True)
class Part:
    """A file that is no archive, with its format and what it was found in."""

    source: Unpacked
    form: Format
    unpacker: Unpacker

    def read(
        self, corrections: Columns | Corrections, on_table: Callable[[Table], None]
    ) -> Iterator[Record | Skipped]:
        for table, items in self.tables(corrections):
            on_table(table)
            yield from items

    def tables(
        self, corrections: Columns | Corrections
    ) -> Iterator[tuple[Table, Iterator[Record | Skipped]]]:
        """Yield each table with its records, which can be read until the next is asked for."""
        for name, rows in groupby(_rows(self.source, self.form), attrgetter("source")):
            reread = partial(_reread, self.source, self.form, name)
            table = Table(name, corrections, reread, self.form.is_table)
            yield table, self._checked(table, _records(table, rows))

    def _checked(
        self, table: Table, items: Iterator[Record | Skipped]
    ) -> Iterator[Record | Skipped]:
        """Give each record its origin, and warn of whatever was not read as it stands."""
        unpacker, origin = self.unpacker, None
        warn = partial(Skipped, table.source, "", warning=True)
        is_stray, folded, undecoded = None, False, _Undecoded()
        for item in items:
            if isinstance(item, Record):
                item.origin = origin = origin or origin_of(
                    self.source, unpacker.file.name, unpacker.listing.root_name, not item.place
                )
                undecoded.add(item)
                if is_stray is None:
                    is_stray = strays.is_stray(table, unpacker.census)
                if is_stray and item.fields:
                    strays.fold(item)
                    folded = True
            yield item
        for column in table.lacking:
            yield warn(f"{table.lack_of(column)} A guess takes the place of that correction.")
        if folded:
            yield warn(strays.WARNING)
        if undecoded.characters:
            yield warn(str(undecoded))


def parts_of(unpacker: Unpacker) -> Iterator[Part | Skipped]:
    for source in unpacker.sources():
        if isinstance(source, Skipped):
            yield source
            continue
        try:
            part: Part | Skipped = Part(source, format_of(source), unpacker)
        except Exception as error:
            part = source.skip("", reason_for(error))
        yield part


class _Undecoded:
    """Counts the replacement characters in a table, whichever decoder left them."""

    def __init__(self) -> None:
        self.characters = self._rows = 0
        self._places: list[str] = []

    def add(self, record: Record) -> None:
        texts = (record.id or "", record.title, record.text, record.url, *record.fields.values())
        if count := "".join(map(str, texts)).count("\ufffd"):
            self.characters += count
            self._rows += 1
            if record.place and len(self._places) < _PLACES_NAMED:
                self._places.append(record.place)

    def __str__(self) -> str:
        more = self._rows - len(self._places)
        where = ", ".join(self._places) + (f" and {more:,} more" if self._places and more else "")
        return (
            f"Characters that could not be decoded, and stand as \ufffd: {self.characters:,}"
            f"{where and f' ({where})'}. Save the file as UTF-8 and load it again."
        )


def record_from_mapping(mapping: Mapping[str, Any], source: str = "api", place: str = "") -> Record:
    """Make a record of id, title, text, url, date and further fields, or raise ReadError."""
    row, values = Row(source, place, dict(mapping)), flatten(mapping)
    if (date := values.get("date")) and len({*date_readings(date), loose_date(date)} - {None}) != 1:
        raise ReadError("Its date is not clear. Write it as YYYY-MM-DD.")
    if isinstance(id_ := mapping.get("id"), str) and id_ != values.get("id", ""):
        # Tidied, it might be the id of another document, which it would replace.
        raise ReadError("Its id begins or ends with a space, or holds what cannot be stored.")
    # With no column to compare it with, "12" is taken at its word as a string.
    strings: dict[str, FieldType] = {
        name: "keyword"
        for name, value in values.items()
        if isinstance(value, str) and len(value) < _LONGEST_CODE and not any(date_readings(value))
    }
    table = Table(source, Columns(types=strings), lambda: [row], guess=False)
    table.learn([row])
    return replace(table.record(place, values), retyped=())


def _rows(source: Source, form: Format) -> Iterator[Row | Skipped]:
    item: Row | Skipped | None = None
    try:
        for item in form.read(source):
            yield item
    except Exception as error:
        place = error.place if isinstance(error, ReadError) else ""
        yield replace(source.skip(place, reason_for(error)), fatal=True)
    else:
        if item is None:
            yield source.skip("", "It holds no documents.")


def _reread(source: Source, form: Format, name: str) -> Iterator[Row]:
    return (row for row in _rows(source, form) if isinstance(row, Row) and row.source == name)


def _records(table: Table, rows: Iterator[Row | Skipped]) -> Iterator[Record | Skipped]:
    ahead: list[Row | Skipped] = []  # read for a sample and still to do, the next one last
    while row := ahead.pop() if ahead else next(rows, None):
        if isinstance(row, Skipped):
            yield row
            continue
        try:
            values = flatten(row.values)
            if not table.knows(values):
                ahead = ahead or _sample(rows)[::-1]
                table.learn([row, *(later for later in reversed(ahead) if isinstance(later, Row))])
            record = table.record(row.place, values)
            record.row_hash = _hash(values if row.place else {"file": row.source})
            yield record
        except NoSuchColumnError as error:
            yield Skipped(table.source, "", str(error))
            return
        except ReadError as error:
            yield Skipped(table.source, row.place, str(error))


def _hash(values: Mapping[str, FieldValue]) -> int:
    content = "\0".join([*values, *map(str, values.values())]).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.sha256(content).digest()[:8], signed=True)


def _sample(rows: Iterator[Row | Skipped]) -> list[Row | Skipped]:
    sample, characters = [], 0
    for row in islice(rows, _SAMPLE_ROWS):
        sample.append(row)
        if isinstance(row, Row):
            characters += row.size
            if characters > _SAMPLE_CHARACTERS:
                break
    return sample
