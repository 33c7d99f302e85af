"""Which columns and rows of a workbook's sheets are hidden. Calamine does not tell."""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field

from searchui.ingest.formats.package import Package, attribute
from searchui.ingest.source import BLOCK

_XLSX = re.compile(rb"""<(?:\w+:)?(col|row) ([^<>]*hidden=["'](?:1|true)[^<>]*)""")
_ODS = re.compile(rb"<table:table(?:-(column|row))?((?: [^<>]*)?)/?>")
# The numbers of records in [MS-XLS] and [MS-XLSB].
_XLS_SHEET, _XLS_COLUMNS, _XLS_ROW, _XLS_END = 0x85, 0x7D, 0x208, 0x0A
_XLSB_SHEET, _XLSB_COLUMNS, _XLSB_ROW = 156, 60, 0


@dataclass
class Hidden:
    columns: list[range] = field(default_factory=list)  # counted from 0
    rows: int = 0


def hidden_in(content: bytes) -> Iterator[Hidden]:
    """Yield what each sheet hides, in the workbook's order."""
    if not content.startswith(b"PK"):
        return _xls(content)
    package = Package(content)
    if "content.xml" in package.names:
        return _ods(package.zip)
    return _xlsb(package) if "xl/workbook.bin" in package.names else _xlsx(package)


def _tags(file: zipfile.ZipFile, name: str, pattern: re.Pattern[bytes]) -> Iterator[list[bytes]]:
    """A sheet may be far too large to parse a second time."""
    with file.open(name) as stream:
        rest = b""
        while block := stream.read(16 * BLOCK):
            whole, end, rest = (rest[-BLOCK:] + block).rpartition(b">")
            if pattern is _ODS or b"hidden=" in whole:
                yield from pattern.findall(whole + end)


def _number(attributes: bytes, name: bytes) -> int:
    found = re.search(rb"""\b%s=["'](\d{1,9})""" % name, attributes)
    return int(found[1]) if found else 1


def _xlsx(package: Package) -> Iterator[Hidden]:
    parts = package.relations("xl/workbook.xml")
    for sheet in package.xml("xl/workbook.xml").iterfind("{*}sheets/*"):
        hidden, part = Hidden(), parts.get(attribute(sheet, "id"))
        for tag, attributes in _tags(package.zip, part.part, _XLSX) if part else ():
            if tag == b"row":
                hidden.rows += 1
            else:
                first, last = _number(attributes, b"min"), _number(attributes, b"max")
                hidden.columns.append(range(first - 1, last))
        yield hidden


def _ods(file: zipfile.ZipFile) -> Iterator[Hidden]:
    sheets: list[Hidden] = []
    column = 0
    for tag, attributes in _tags(file, "content.xml", _ODS):
        is_hidden = re.search(rb'visibility="(collapse|filter)', attributes)
        if not tag:
            sheets.append(Hidden())
            column = 0
        elif tag == b"column":
            first, column = column, column + _number(attributes, b"number-columns-repeated")
            sheets[-1].columns += [range(first, column)] if is_hidden else []
        elif is_hidden:
            sheets[-1].rows += _number(attributes, b"number-rows-repeated")
    return iter(sheets)


def _xls(content: bytes) -> Iterator[Hidden]:
    import olefile

    with olefile.OleFileIO(io.BytesIO(content)) as file:
        book = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()

    def records(at: int) -> Iterator[tuple[int, bytes]]:
        while (
            at + 4 <= len(book) and (header := struct.unpack_from("<HH", book, at))[0] != _XLS_END
        ):
            yield header[0], book[at + 4 : (at := at + 4 + header[1])]

    for start in (data[:4] for kind, data in records(0) if kind == _XLS_SHEET):
        hidden = Hidden()
        for kind, data in records(int.from_bytes(start, "little")):
            if kind == _XLS_COLUMNS and data[8] & 1:
                first, last = struct.unpack_from("<HH", data)
                hidden.columns.append(range(first, last + 1))
            hidden.rows += kind == _XLS_ROW and bool(data[12] & 0x20)
        yield hidden


def _xlsb(package: Package) -> Iterator[Hidden]:
    def records(name: str) -> Iterator[tuple[int, bytes]]:
        def number() -> int:  # seven bits a byte, the lowest first
            byte = stream.read(1)[0]
            return byte if byte < 0x80 else byte & 0x7F | number() << 7

        with io.BufferedReader(package.zip.open(name)) as stream:  # type: ignore[type-var]
            while stream.peek(1):
                yield number(), stream.read(number())

    parts = package.relations("xl/workbook.bin")
    for sheet in (data for kind, data in records("xl/workbook.bin") if kind == _XLSB_SHEET):
        hidden = Hidden()
        key = sheet[12 : 12 + 2 * int.from_bytes(sheet[8:12], "little")].decode(
            "utf-16-le", "replace"
        )
        for kind, data in records(parts[key].part) if key in parts else ():
            if kind == _XLSB_COLUMNS and data[16] & 1:
                first, last = struct.unpack_from("<II", data)
                hidden.columns.append(range(first, last + 1))
            hidden.rows += kind == _XLSB_ROW and bool(data[11] & 0x10)
        yield hidden
