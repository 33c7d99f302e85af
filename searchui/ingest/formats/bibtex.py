"""BibTeX and BibLaTeX, an entry at a time, with LaTeX turned into plain text."""

import calendar
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any

from pylatexenc.latex2text import LatexNodes2Text

from searchui.ingest import limits
from searchui.ingest.formats.citations import complete
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source

_ENTRY = re.compile(r"[\s\ufeff]*@\s*(\w+)\s*[{(]")
_KEY = re.compile(r"\s*([^,={}]*)(?:,|(?=[})]))")
_BETWEEN = re.compile(r"(?:[\s,]+|%.*)*")
_NAME = re.compile(r"([^\s=,{}\"][^=,{}\"\n]*)=\s*")  # Scopus puts spaces in names
_BARE = re.compile(r"[^\s,#{}()\"]*")
_JOIN = re.compile(r"\s*#\s*")
_DELIMITER = re.compile(r'\\.|[{}"]')
_MONTHS = {name.lower(): name for name in calendar.month_abbr[1:]}
_VERBATIM = ("url", "doi", "file", "eprint")
_RENAMED = {"abstract": "text", "author": "authors", "journaltitle": "journal"}
# Inline mathematics, a command with its simple arguments, or grouping.
_COMMAND = re.compile(
    r"\$[^$]{0,200}?[\\^_][^$]{0,200}\$|\$\w\$"
    r"|\\(?:[`'^\"~=.]|[cvuHkrdb](?![a-zA-Z])) ?(?:\{[^{}]{0,9}\}|\\[ij]\b ?|\w)"
    r"|\\[a-zA-Z]+(?:\{\}| )?|\\.|[{}]|(?<=[\w.])~"
)
_AND = re.compile(r"\sand\s(?![^{}]{0,200}\})", re.IGNORECASE)
_ADDRESS = re.compile(r"\\(?:url|path)\{([^{}]*)\}|(https?://[^\s{}]+)")
_LINK = re.compile(r"\\href\{[^{}]*\}|\\(?:cite[a-z]*|label)\{[^{}]*\}")
_INHERITED = ("year", "month", "date", "booktitle", "editor", "publisher", "series", "isbn")
_LATEX = LatexNodes2Text()
_BROKEN = "The entry is not valid BibTeX: a brace, quote or comma is missing."


def read(source: Source) -> Iterator[Row | Skipped]:
    strings, parents = dict(_MONTHS), cache(partial(_parents, source))
    for number, text in _entries(source):
        try:
            if len(text) > limits.DOCUMENT_CHARACTERS:
                raise ReadError(limits.DOCUMENT_TOO_LONG)
            for kind, key, fields in _parse(text, strings):
                if parent := fields.get("crossref"):
                    fields = parents().get(parent.lower(), {}) | fields
                yield Row(source.name, f"line {number}", _values(kind, key, fields), len(text))
        except ReadError as error:
            yield source.skip(f"line {number}", str(error))


def _parents(source: Source) -> dict[str, dict[str, str]]:
    """Return what each book or proceedings hands down to the entries that refer to it."""
    found, strings = {}, dict(_MONTHS)
    for _, text in _entries(source):
        with suppress(ReadError):
            for kind, key, fields in _parse(text, strings):
                if kind.endswith(("proceedings", "book", "collection")) and kind[:2] != "in":
                    inherited = {name: fields[name] for name in _INHERITED if name in fields}
                    found[key.strip().lower()] = {"booktitle": fields.get("title", "")} | inherited
    return found


def _entries(source: Source) -> Iterator[tuple[int, str]]:
    """Split at each line that opens an entry, so that a lost brace spoils only its own."""
    lines: list[str] = []
    start = size = 0
    for number, line in enumerate(source.lines(), 1):
        if _ENTRY.match(line):
            if lines:
                yield start, "\n".join(lines)
            lines, start, size = [], number, 0
        if start and size <= limits.DOCUMENT_CHARACTERS:
            lines.append(line)
            size += len(line)
    if lines:
        yield start, "\n".join(lines)


def _parse(text: str, strings: dict[str, str]) -> Iterator[tuple[str, str, dict[str, str]]]:
    # A Windows path may end in a backslash, which then escapes nothing.
    text, at = re.sub(r"(?m)(\{[A-Za-z]:\\[^{}\n]*)\\\}", r"\1}", text), 0
    while entry := _ENTRY.match(text, at):
        kind = entry[1].lower()
        if kind in ("comment", "preamble"):
            return
        if kind == "string":
            fields, at = _fields(text, entry.end(), strings)
            strings.update(fields)
        else:
            key = _KEY.match(text, entry.end())
            fields, at = _fields(text, (key or entry).end(), strings)
            yield kind, key[1] if key else "", fields


def _fields(text: str, at: int, strings: dict[str, str]) -> tuple[dict[str, str], int]:
    """Read `name = {value} # "value" # string, ...` and return where the entry ends."""
    fields: dict[str, str] = {}
    while name := _NAME.match(text, at := _skip(_BETWEEN, text, at)):
        value, at = _piece(text, name.end(), strings)
        while join := _JOIN.match(text, at):
            more, at = _piece(text, join.end(), strings)
            value += more
            if len(value) > 100 * len(text):  # strings made of strings can double without end
                raise ReadError("Its @string values expand too far.")
        key = name[1].strip().lower()
        fields[key] = f"{fields[key]}; {value}" if key in fields else value
    if not text.startswith(("}", ")"), at):
        raise ReadError(_BROKEN)
    return fields, _skip(_BETWEEN, text, at + 1)


def _piece(text: str, at: int, strings: dict[str, str]) -> tuple[str, int]:
    if not text.startswith(("{", '"'), at):
        end = _skip(_BARE, text, at)
        return strings.get(text[at:end].lower(), text[at:end]), end
    closer, depth = "}" if text[at] == "{" else '"', 0
    for mark in _DELIMITER.finditer(text, at + 1):
        if mark[0] == closer and depth == 0:
            return text[at + 1 : mark.start()], mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
    raise ReadError(_BROKEN)


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _values(kind: str, key: str, fields: dict[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = {"id": key, "entry type": kind}
    for name, latex in fields.items():
        value: str | list[str]
        if name in _VERBATIM:
            value = re.sub(r"\\url|[\\{}]", "", latex).strip()
        elif name in ("author", "editor"):
            # An "and" inside braces is part of a name.
            value = [_plain(who) for who in _AND.split(latex) if who.strip() != "others"]
        else:
            value = _plain(latex)
        column = _RENAMED.get(name, name)
        values[f"bibtex {name}" if column in values else column] = value
    if "date" not in values and "year" in values and (month := values.get("month")):
        values["date"] = f"{values['year']}-{month}"
    return complete(values)


def _plain(latex: str) -> str:
    if "http" not in latex and "\\" not in latex:
        return _typeset(latex)
    parts = _ADDRESS.split(_LINK.sub("", latex))  # text, and the pattern's two groups, in turn
    pieces = (
        _typeset(p) if n % 3 == 0 else (p or "").replace("\\", "") for n, p in enumerate(parts)
    )
    return "".join(pieces)


def _typeset(latex: str) -> str:
    # Only the stretches with commands go through the library, which is slow.
    text = _COMMAND.sub(lambda match: _convert(match[0]), re.sub(r"\s+", " ", latex))
    text = text.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”")
    return unicodedata.normalize("NFC", text)


@lru_cache(4096)
def _convert(latex: str) -> str:
    if latex in "{}":
        return ""
    if logo := re.match(r"\\(\w*TeX)", latex):
        return logo[1] + " " * latex.endswith(" ")
    try:
        text = _LATEX.latex_to_text(latex.replace("\\i}", "i}").replace("\\j}", "j}"))
    except Exception:  # it raises all manner of errors for a command that lacks its argument
        return ""
    if "%s" in text:  # the library's template, for an argument that it was not given
        return ""
    return text.replace("\xa0", " ").replace("ı\u0301", "í").replace("ı\u0308", "ï")
