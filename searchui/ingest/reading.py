"""Files -> sources -> rows -> records."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any

from searchui.ingest.dates import date_readings, loose_date
from searchui.ingest.failures import reason_for
from searchui.ingest.formats import Format, format_of
from searchui.ingest.records import Columns, FieldType, FieldValue, ReadError, Record, Row, Skipped
from searchui.ingest.source import Source
from searchui.ingest.table import NoSuchColumnError, Table
from searchui.ingest.values import flatten
from searchui.ingest.walking import Unpacker, files_in

_SAMPLE_ROWS = 1000
_SAMPLE_CHARACTERS = 2_000_000


def read(
    path: Path | str,
    columns: Columns = Columns(),  # noqa: B008 - frozen
    *,
    name: str | None = None,
    on_bytes: Callable[[int], None] | None = None,
    on_table: Callable[[Table], None] = lambda table: None,
) -> Iterator[Record | Skipped]:
    """Yield the records of a file, folder or archive, and whatever had to be skipped.

    `name` stands in for the path, as an upload's own name does. `on_bytes` hears of each further
    stretch of input read; the stretches add up to `size_of(path)`. `on_table` is shown each table.
    """
    for file in files_in(Path(path), name):
        if isinstance(file, Skipped):
            yield file
            continue
        unpacker = Unpacker(*file)
        reported = 0
        for item in _read_file(unpacker, columns, on_table):
            # Called from here, so that what it raises is not taken for a damaged file.
            if on_bytes and reported < unpacker.bytes_read and reported < unpacker.size:
                done = min(unpacker.bytes_read, unpacker.size)
                on_bytes(done - reported)
                reported = done
            yield item
        if on_bytes:
            on_bytes(unpacker.size - reported)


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
        if isinstance(value, str) and len(value) < 30 and not any(date_readings(value))
    }
    table = Table(source, Columns(types=strings), lambda: [row], guess=False)
    table.learn([row])
    return table.record(place, values)


def _read_file(
    unpacker: Unpacker, columns: Columns, on_table: Callable[[Table], None]
) -> Iterator[Record | Skipped]:
    for source in unpacker.sources():
        if isinstance(source, Skipped):
            yield source
            continue
        try:
            form = format_of(source)
        except Exception as error:
            yield source.skip("", reason_for(error))
            continue
        name = None
        for name, rows in groupby(_rows(source, form), attrgetter("source")):
            table = Table(name, columns, partial(_reread, source, form, name), form.is_table)
            on_table(table)
            yield from _records(table, rows)
        if name is None:
            yield source.skip("", "It holds no documents.")


def _rows(source: Source, form: Format) -> Iterator[Row | Skipped]:
    try:
        yield from form.read(source)
    except Exception as error:
        yield source.skip(error.place if isinstance(error, ReadError) else "", reason_for(error))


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
