"""Tagged citation exports: RIS, PubMed's nbib, and Web of Science's plain text."""

import html
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from searchui.ingest import limits
from searchui.ingest.dates import date_readings, loose_date
from searchui.ingest.records import Row, Skipped
from searchui.ingest.source import Source
from searchui.ingest.values import as_link

Tags = dict[str, list[str]]


class Dialect(NamedTuple):
    """`columns` maps a column to its tags, of which the first present is used."""

    line: re.Pattern[str]
    first_tag: str
    columns: dict[str, str]
    line_per_value: tuple[str, ...] = ()


_RIS = Dialect(
    re.compile(r"([A-Z][A-Z0-9])\s{1,3}[-–](?:\s+|$)(.*)"),
    "TY",
    {
        "title": "TI T1 CT BT", "text": "AB N2", "url": "UR", "date": "DA Y1", "year": "PY",
        "authors": "AU A1", "keywords": "KW", "journal": "T2 JF JO JA J2", "doi": "DO",
        "id": "AN ID", "type": "TY", "volume": "VL", "issue": "IS", "publisher": "PB",
        "language": "LA", "notes": "N1", "issn": "SN", "address": "AD",
    },
    ("KW", "UR"),
)  # fmt: skip
_PUBMED = Dialect(
    re.compile(r"(?=.{4}[-–])([A-Z][A-Z0-9]{1,3})\s*[-–](?:\s|$)(.*)"),
    "PMID",
    {
        "id": "PMID", "title": "TI BTI", "text": "AB OAB", "date": "DP", "authors": "FAU AU",
        "keywords": "OT", "mesh": "MH", "journal": "JT TA", "type": "PT", "volume": "VI",
        "issue": "IP", "pages": "PG", "language": "LA", "issn": "IS", "address": "AD",
    },
)  # fmt: skip
_WEB_OF_SCIENCE = Dialect(
    re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)"),
    "PT",
    {
        "id": "UT", "title": "TI", "text": "AB", "date": "PD", "year": "PY", "authors": "AF AU",
        "keywords": "DE", "journal": "SO", "doi": "DI", "type": "DT", "volume": "VL",
        "issue": "IS", "publisher": "PU", "language": "LA", "issn": "SN", "address": "C1",
    },
    ("AU", "AF", "CR", "C1"),
)  # fmt: skip

# What publishers leave in titles and abstracts. Any other "<" is text, as in "p<0.05 and n>9".
_INLINE_TAG = re.compile(r"</?(?:jats:)?(?:[biu]|it|em|strong|su[bp]|inf|scp?|italic|bold)>", re.I)
_BLOCK_TAG = re.compile(
    r"""</?(?:p|br|div|span|h\d|AbstractText|CopyrightInformation|(?:jats|mml):[\w-]+)"""
    r"""(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))*\s*/?>"""
)
_ENTITY = re.compile(r"&#?\w+;")


def read(source: Source) -> Iterator[Row | Skipped]:
    start = next(source.blocks())
    dialect = _RIS
    if re.search(r"^PMID- ", start, re.MULTILINE):
        dialect = _PUBMED
    elif start.lstrip().startswith("FN "):
        dialect = _WEB_OF_SCIENCE
    for number, tags, size in _entries(source, dialect):
        if size > limits.DOCUMENT_CHARACTERS:
            yield source.skip(f"line {number}", limits.DOCUMENT_TOO_LONG)
        else:
            yield Row(source.name, f"line {number}", _values(tags, dialect), size)


def _entries(source: Source, dialect: Dialect) -> Iterator[tuple[int, Tags, int]]:
    """Yield each entry's first line, tags and size. A missing "ER" or "TY" loses nothing."""
    tags: Tags = {}
    start = size = 0
    tag, ended = "", False
    for number, line in enumerate(source.lines(), 1):
        match = dialect.line.match(line.lstrip("\ufeff"))
        # Ovid adds a tag of its own after "ER", so that alone does not start an entry.
        if match and tags and (match[1] == dialect.first_tag or (ended and match[1] in tags)):
            yield start, tags, size
            tags = {}
        if not tags:
            start, size, ended = number, 0, False
        size += len(line)
        if size > limits.DOCUMENT_CHARACTERS:
            continue
        if match:
            tag = match[1]
            ended = ended or tag == "ER"
            if tag not in ("ER", "EF", "FN", "VR"):  # these frame the entries
                tags.setdefault(tag, []).append(match[2].strip())
        elif tag in tags and not ended and (more := line.strip(" \t\x1a")):
            # A line feed marks a continued value until the entry is complete.
            tags[tag].append(more if tag in dialect.line_per_value else f"\n{more}")
    if tags:
        yield start, tags, size


def _values(tags: Tags, dialect: Dialect) -> dict[str, Any]:
    tags = {tag: _joined(lines) for tag, lines in tags.items()}
    values: dict[str, Any] = {}
    for column, choices in dialect.columns.items():
        if tag := next((tag for tag in choices.split() if tags.get(tag)), None):
            items = tags.pop(tag)
            values[column] = items if len(items) > 1 else items[0]
    if dialect is _PUBMED:
        values["url"] = f"https://pubmed.ncbi.nlm.nih.gov/{values.get('id', '')}/"
        found = [item for item in tags.get("AID", []) + tags.get("LID", []) if "[doi]" in item]
        values["doi"] = found[0].removesuffix("[doi]").strip() if found else ""
    elif values.get("doi") and "id" not in values:
        values["id"] = values["doi"]
    # Tags that have no name here are kept under their own.
    return complete(values) | {tag: v if len(v) > 1 else v[0] for tag, v in tags.items() if v}


def _joined(lines: list[str]) -> list[str]:
    values: list[list[str]] = []
    for line in lines:
        if line.startswith("\n"):
            values[-1].append(line[1:])
        else:
            values.append([line])
    return [text for value in values if (text := " ".join(value).strip())]


def complete(values: dict[str, Any]) -> dict[str, Any]:
    """Give a citation plain text, and its link, year and date from whichever forms it has."""
    for name in values.keys() & ("title", "text"):
        value = values[name]
        values[name] = list(map(_plain, value)) if isinstance(value, list) else _plain(value)
    if not values.get("url"):
        values["url"] = as_link(str(values.get("doi", "")))
    written = str(values.get("date") or values.get("year", ""))
    if year := re.search(r"\b[12]\d{3}\b", f"{values.get('year', '')} {written}"):
        # Web of Science puts "MAR 15" beside the year; RIS pads, as in "2020/03//Spring".
        dated = written if year[0] in written else f"{year[0]} {written}"
        dated = "/".join(dated.split("/")[:3])
        first, second = date_readings(dated)
        if first and second and first != second:
            return values  # for the column's other dates to settle
        date = first or second or loose_date(dated) or loose_date(dated[:8]) or loose_date(year[0])
        values.update(year=year[0], date=date)
    return values


def _plain(text: str) -> str:
    if "<" in text:
        text = " ".join(_BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text)).split())
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
