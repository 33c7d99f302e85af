"""JSON: a list of documents, bare or inside an API's envelope, or a single document."""

import json
import re
from collections.abc import Iterator
from typing import Any

from searchui.ingest import limits
from searchui.ingest.formats.json_lines import as_row, decode, fault
from searchui.ingest.names import ROLE_NAMES, normalise
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source

_ENVELOPES = {"documents", "docs", "results", "items", "records", "hits", "data", "rows", "entries"}
_CONTENT = {"title", *ROLE_NAMES["text"]} - {"message"}
_SEPARATORS = re.compile(r"[\s,:\ufeff\x1a\0]*")


class _TooLongError(ReadError):
    pass


class _Cursor:
    """A window that slides over the text, so that a list is parsed an item at a time."""

    def __init__(self, source: Source) -> None:
        self._blocks = source.blocks()
        self._text, self._at, self._line = "", 0, 1
        self.size = 0  # of the last value

    @property
    def place(self) -> str:
        return f"line {self._line}"

    def peek(self) -> str:
        """Return the first character of what comes next, or "" at the end."""
        while True:
            if match := _SEPARATORS.match(self._text, self._at):
                self._move(match.end())
            if self._at < len(self._text) or not self._extend():
                return self._text[self._at : self._at + 1]

    def inside(self, closer: str) -> Iterator[None]:
        """Enter a list or an object, and pause before each of its items."""
        self._at += 1
        while (ahead := self.peek()) != closer:
            if not ahead:
                raise ReadError("The file is cut short.", self.place)
            yield
        self._at += 1

    def value(self) -> Any:
        while True:
            try:
                value, end = decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 12
                if is_cut and self._extend():
                    continue
                self._move(error.pos)
                raise ReadError(f"{fault(error)} The rest was not read.", self.place) from None
            except (ValueError, RecursionError) as error:
                raise ReadError(f"{fault(error)} The rest was not read.", self.place) from None
            # A number at the window's edge may go on.
            if end + 2 < len(self._text) or not self._extend():
                self.size = end - self._at
                self._move(end)
                return value

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _extend(self) -> bool:
        """Double what lies ahead, so that a long value is parsed only a few times."""
        ahead = len(self._text) - self._at
        if ahead > limits.DOCUMENT_CHARACTERS:
            raise _TooLongError(f"{limits.DOCUMENT_TOO_LONG} The rest was not read.", self.place)
        pieces, added = [self._text[self._at :]], 0
        for block in self._blocks:
            pieces.append(block)
            added += len(block)
            if added > min(ahead, limits.DOCUMENT_CHARACTERS - ahead):
                break
        if added:
            self._text, self._at = "".join(pieces), 0
        return bool(added)


def read(source: Source) -> Iterator[Row | Skipped]:
    cursor = _Cursor(source)
    while cursor.peek():
        yield from _rows(source, cursor, 1)


def _rows(source: Source, cursor: _Cursor, depth: int, key: str = "") -> Iterator[Row | Skipped]:
    if depth > limits.NESTING:
        raise ReadError(limits.NESTED_TOO_DEEP, cursor.place)
    if cursor.peek() == "[":
        for _ in cursor.inside("]"):
            yield as_row(source, cursor.place, cursor.value(), cursor.size)
        return
    place = cursor.place
    try:
        value = cursor.value()
    except _TooLongError:
        if cursor.peek() != "{":
            raise
        # Too long to be a document, so an envelope.
        for _ in cursor.inside("}"):
            name = str(cursor.value())
            if cursor.peek() in ("[", "{"):
                yield from _rows(source, cursor, depth + 1, name)
            else:
                cursor.value()
        return
    found = list(_unwrap(value, key))
    if not found and depth == 1:
        yield as_row(source, place, value, cursor.size)
    for number, item in enumerate(found, 1):
        yield as_row(source, f"{place}, item {number}" if key else f"item {number}", item, 0)


def _unwrap(value: Any, key: str = "") -> Iterator[Any]:
    """Yield the documents in an envelope, or in an object that is keyed by their ids."""
    if not isinstance(value, dict):
        return
    lists = {
        name: items
        for name, items in value.items()
        if isinstance(items, list) and any(isinstance(item, dict) for item in items)
    }
    named = [items for name, items in lists.items() if name.lower() in _ENVELOPES]
    if not named and _is_document(value):
        if key:
            yield {"id": key, **value}
    elif lists:
        for items in named or lists.values():
            yield from items
    else:
        for name, inner in value.items():
            yield from _unwrap(inner, name)


def _is_document(value: dict[str, Any]) -> bool:
    return any(isinstance(v, str) and normalise(name) in _CONTENT for name, v in value.items())
