"""Stored text as HTML, with its headings, lists, tables and pages, and its matches marked."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from django.utils.safestring import SafeString, mark_safe

from searchui.index.matches import Match
from searchui.index.outline import heading_at

_LINE = re.compile(r"\f|[^\n\f]+|\n(?=\n)")
_CELL = re.compile(r"([^\t]*)\t?")
_BULLET, _INDENT = "- ", "    "
# The page's title is its one h1.
_HEADING_LEVELS = {level: min(level + 1, 6) for level in range(1, 7)}

Span = tuple[int, int]


class Marker:
    """Marks matches that do not overlap. They are numbered from 1, and one may be `current`."""

    def __init__(self, text: str, matches: Sequence[Match], current: int) -> None:
        self.text, self._matches, self._current = text, matches, current

    def html(self, start: int, end: int) -> str:
        """Return a stretch of the text. A match that began before it goes on without its id."""
        parts, text = [], self.text
        for row in range(
            bisect_right(self._matches, start, key=lambda m: m.end), len(self._matches)
        ):
            match = self._matches[row]
            if match.start >= end:
                break
            named = f' id="match-{row + 1}"' if match.start >= start else ""
            # A browser scrolls to what has the focus, with no script and no fragment.
            named += ' class="current" tabindex="-1" autofocus' * (
                bool(named) and row + 1 == self._current
            )
            first, last = max(match.start, start), min(match.end, end)
            parts += [escape(text[start:first]), f"<mark{named}>{escape(text[first:last])}</mark>"]
            start = last
        return "".join([*parts, escape(text[start:end])])


def lay_out(marker: Marker, start: int, end: int) -> SafeString:
    """Return the blocks of the text from `start` up to `end`."""
    text, blocks = marker.text, []
    page = 1 + text.count("\f", 0, start)
    for kind, run in groupby(_lines(text, start, end), key=lambda line: line[0]):
        spans = [span for _, span in run]
        if kind == "page":
            page += len(spans)
            blocks.append(f'<p class="page-break" id="page-{page}">Page {page}</p>')
        elif kind == "ul":
            items = (marker.html(first + len(_BULLET), last) for first, last in spans)
            blocks.append(f"<ul><li>{'</li><li>'.join(items)}</li></ul>")
        elif kind == "pre":
            lines = (marker.html(first + len(_INDENT), last) for first, last in spans)
            blocks.append('<pre tabindex="0">{}</pre>'.format("\n".join(lines)))
        elif kind == "table":
            rows = "".join(_row(marker, *span) for span in spans)
            blocks.append(f'<div class="table" tabindex="0"><table>{rows}</table></div>')
        elif kind:
            blocks.append(f"<{kind}>{marker.html(spans[0][0], spans[-1][1])}</{kind}>")
    return mark_safe("\n".join(blocks))


def _lines(text: str, start: int, end: int) -> Iterator[tuple[str, Span]]:
    """Yield the kind of block that each line belongs to, which for a blank line is ""."""
    kind = ""
    for found in _LINE.finditer(text, start, end):
        line, (first, last) = found[0], found.span()
        if line == "\f":
            kind = "page"
        elif line.isspace():
            kind = ""
        elif heading := heading_at(text, first):
            kind, first = f"h{_HEADING_LEVELS[len(heading[1])]}", heading.start(2)
        elif line.startswith(_BULLET):
            kind = "ul"
        elif kind != "p" and line.startswith(_INDENT):
            kind = "pre"
        else:
            kind = "table" if "\t" in line.strip() else "p"
        yield kind, (first, last)


def _row(marker: Marker, start: int, end: int) -> str:
    cells = [cell.span(1) for cell in _CELL.finditer(marker.text, start, end) if cell[0]]
    return "<tr>{}</tr>".format("".join(f"<td>{marker.html(*cell)}</td>" for cell in cells))
