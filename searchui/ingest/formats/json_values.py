"""JSON: a list of documents, bare or inside an API's envelope, or a single document."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from searchui.ingest import limits
from searchui.ingest.formats.json_layouts import COLUMN_KEYS, column_names, frame_rows, is_csl
from searchui.ingest.formats.json_lines import as_row, decode, fault
from searchui.ingest.names import ROLE_NAMES, normalise
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source

_ENVELOPES = {"documents", "docs", "results", "items", "records", "hits", "data", "rows", "entries"}
_CONTENT = {"title", *ROLE_NAMES["text"]} - {"message"}
_BODIES = {"text", "body", "content"}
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


def _rows(
    source: Source, cursor: _Cursor, depth: int, key: str = "", names: Sequence[str] = ()
) -> Iterator[Row | Skipped]:
    """`key` is the value's own in its envelope, and `names` the columns that this has listed."""
    if depth > limits.NESTING:
        raise ReadError(limits.NESTED_TOO_DEEP, cursor.place)
    if cursor.peek() == "[":
        for _ in cursor.inside("]"):
            place, item = cursor.place, cursor.value()
            item = dict(zip(names, item, strict=False)) if names and type(item) is list else item
            yield as_row(source, place, item, cursor.size)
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
            if cursor.peek() == "[" and (name in COLUMN_KEYS or (names and name == "index")):
                listed = [cursor.value() for _ in cursor.inside("]")]
                names = names or column_names(listed)
            elif cursor.peek() in ("[", "{"):
                yield from _rows(source, cursor, depth + 1, name, names)
            else:
                cursor.value()
        return
    found = list(_unwrap(value))
    if not found and (depth == 1 or _has(value, _CONTENT, str)):
        yield as_row(source, place, {"id": key, **value} if key else value, cursor.size)
    for number, item in enumerate(found, 1):
        yield as_row(source, f"item {number}", item, 0)


def _unwrap(value: Any) -> Iterator[Any]:
    """Yield the documents in an object that holds several, and nothing if it is one itself."""
    if not isinstance(value, dict) or _has(value, _BODIES, str) or is_csl(value):
        return
    if framed := list(frame_rows(value)) or _from_lists(value):
        yield from framed
        return
    lists = {
        name: items
        for name, items in value.items()
        if isinstance(items, list) and any(isinstance(item, dict) for item in items)
    }
    objects = {name: inner for name, inner in value.items() if isinstance(inner, dict)}
    if named := [items for name, items in lists.items() if name.lower() in _ENVELOPES]:
        yield from chain(*named)
    elif _has(value, _CONTENT, str):
        return
    elif lists:
        yield from chain(*lists.values())
    elif len(objects) == len(value) and _has(value, _CONTENT, dict):  # pandas: a column a key
        rows: dict[str, dict[str, Any]] = {}
        for name, cells in objects.items():
            for index, cell in cells.items():
                rows.setdefault(index, {})[name] = cell
        yield from rows.values()
    elif works := [inner for inner in objects.values() if is_csl(inner)]:
        yield from works
    elif inside := [item for inner in objects.values() for item in _unwrap(inner)]:
        yield from inside
    elif any(_has(inner, _CONTENT, str) for inner in objects.values()):
        yield from ({"id": name, **inner} for name, inner in objects.items())


def _from_lists(value: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of a table that has a list for each column."""
    lengths = {len(cells) if isinstance(cells, list) else 0 for cells in value.values()}
    if len(lengths) != 1 or lengths < {0, 1} or not _has(value, _CONTENT, list):
        return []
    if any(isinstance(cells[0], dict) for cells in value.values()):
        return []
    return [dict(zip(value, cells, strict=True)) for cells in zip(*value.values(), strict=True)]


def _has(value: dict[str, Any], names: set[str], kind: type) -> bool:
    return any(isinstance(inner, kind) and normalise(key) in names for key, inner in value.items())
