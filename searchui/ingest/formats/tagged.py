"""Citations as tagged lines: RIS and the other exports that `dialects` describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from searchui.ingest import limits
from searchui.ingest.formats.citations import complete, named
from searchui.ingest.formats.dialects import RIS, Dialect, dialect_of
from searchui.ingest.names import normalise
from searchui.ingest.records import Row, Skipped
from searchui.ingest.source import Source

_END = "ER"
# RIS has two spaces before its dash. With one, this goes on from the line above: "T2 - weighted".
_WRAPPED = re.compile(r"[A-Z][A-Z0-9] [-–] [a-z](?!ttp)")


@dataclass(slots=True)
class _Field:
    tag: str
    number: int
    lines: list[str]


@dataclass
class _Entry:
    fields: list[_Field] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)
    size: int = 0
    end: int = 0  # how many fields came before "ER"
    gap: int = 0  # how many came before the latest blank line

    def split(self, at: int) -> tuple["_Entry", "_Entry"]:
        later = self.fields[at:]
        size = sum(len(line) for found in later for line in found.lines)
        earlier = _Entry(self.fields[:at], size=self.size - size)
        return earlier, _Entry(later, {found.tag for found in later}, size)


def read(source: Source) -> Iterator[Row | Skipped]:
    dialect = dialect_of(next(source.blocks())) or RIS
    for entry in _entries(source, dialect):
        if entry.fields:
            place = f"line {entry.fields[0].number}"
            if entry.size > limits.DOCUMENT_CHARACTERS:
                yield source.skip(place, limits.DOCUMENT_TOO_LONG)
            else:
                pairs = ((found.tag, " ".join(found.lines).strip()) for found in entry.fields)
                values = dialect.finish(named(pairs, dialect.columns))
                yield Row(source.name, place, complete(values), entry.size)


def spell_label(label: str) -> str:
    return normalise(label).replace(" ", "_")


def _entries(source: Source, dialect: Dialect) -> Iterator[_Entry]:
    """Tags may come in any order, and a missing "ER" or opening tag loses nothing."""
    tagged, separator = re.compile(dialect.line), re.compile(dialect.separator or r"(?!)")
    entry, is_strict = _Entry(), False
    is_preamble = any(map(separator.fullmatch, map(str.strip, next(source.blocks()).split("\n"))))
    for number, line in enumerate(source.lines(), 1):
        line = line.replace("\xa0", " ").lstrip("\ufeff").rstrip(" \t\x1a")
        match = None if is_strict and _WRAPPED.match(line) else tagged.match(line)
        if separator.fullmatch(line) or (entry.end and not match):
            yield entry
            entry, is_preamble = _Entry(), False
        elif is_preamble:
            continue
        elif match:
            tag = spell_label(match[1]) if dialect.has_labels else match[1]
            is_strict = dialect is RIS and line[2:5] == "  -" and tag in ("AB", "N2", "N1")
            if cut := _boundary(entry, tag, dialect):
                done, entry = entry.split(cut)
                yield done
            entry.size += len(line)
            if tag == _END and not dialect.separator:
                entry.end = len(entry.fields)
            elif entry.size <= limits.DOCUMENT_CHARACTERS or not entry.fields:
                entry.fields.append(_Field(tag, number, [match[2]]))
            entry.tags.add(tag)
        elif not line:
            entry.gap = len(entry.fields)
        elif entry.fields:
            entry.size += len(line)
            last = entry.fields[-1]
            if entry.size > limits.DOCUMENT_CHARACTERS:
                continue
            if last.tag in dialect.line_per_value:
                entry.fields.append(_Field(last.tag, number, [line.strip()]))
            else:
                last.lines.append(line.strip())
    yield entry


def _boundary(entry: _Entry, tag: str, dialect: Dialect) -> int:
    """If this tag belongs to a further entry, return how many fields belong to the earlier."""
    if entry.end:  # Ovid adds a tag of its own after "ER", so a new one alone starts nothing
        return entry.end if tag in entry.tags or tag in dialect.opening else 0
    if tag not in dialect.opening or tag not in entry.tags:
        return 0
    # Where entries do not start with this tag, a blank line since its last use shows their start.
    last = max((n for n, found in enumerate(entry.fields) if found.tag == tag), default=0)
    return entry.gap if 0 < last < entry.gap else len(entry.fields)
