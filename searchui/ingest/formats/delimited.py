"""CSV and TSV, in the dialects that spreadsheets and databases write."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from searchui.ingest import limits
from searchui.ingest.formats import scopus
from searchui.ingest.formats.grid import TOP_ROWS, find_header, known_names, named_rows
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source

_DELIMITERS = ",\t;|"
_SAMPLE_LINES = 200
_SAMPLE_LINE_LENGTH = 20_000
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)  # Excel's first line
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop Excel from turning 007 into 7
_OPEN_QUOTE = "It opens a quote that is not properly closed."


def read(source: Source) -> Iterator[Row | Skipped]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARACTERS))
    sample = [line[:_SAMPLE_LINE_LENGTH] for line in islice(source.lines(), _SAMPLE_LINES)]
    lines = enumerate(source.lines(), 1)
    if sample and (declared := _DECLARED.fullmatch(sample[0].strip())):
        delimiter = declared[1]
        next(lines)
    else:
        delimiter = max(_DELIMITERS, key=lambda delimiter: _fitness(sample, delimiter))
    tabs = max((line.count("\t") for line in sample[:1]), default=0) if delimiter == "\t" else 0
    rows = _rows(source, _Feed(lines), delimiter, tabs)
    is_scopus = bool(sample) and scopus.is_scopus(sample[0])
    return named_rows(source.name, scopus.mend(rows) if is_scopus else rows)


def _fitness(lines: list[str], delimiter: str) -> tuple[int, bool, float, int]:
    """The right delimiter gives familiar names, and rows as wide as their header."""
    parsed = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = list(islice(filter(any, parsed), TOP_ROWS))
    rows = [cells for cells in rows if "".join(cells).strip(" \t\xa0\0\x1a")]
    if not rows:
        return 0, False, 0, 0
    rows = rows[find_header(rows) or 0 :]
    width = len(rows[0])
    even = sum(len(cells) == width for cells in rows) / len(rows)
    return known_names(rows[0]), width > 1 and even >= 0.5, even, width


class _Feed:
    """Lines for the CSV parser. It remembers the current row's, so that they can be read again."""

    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        self.taken: list[tuple[int, str]] = []
        self._lines = iter(lines)
        self._again: deque[tuple[int, str]] = deque()
        self._length = self._reread = 0

    def __iter__(self) -> Iterator[str]:
        while line := self._again.popleft() if self._again else next(self._lines, None):
            self._length = len(line[1]) + 1 + (self._length if self.taken else 0)
            self.taken.append(line)
            if self._length > limits.DOCUMENT_CHARACTERS:
                raise csv.Error
            yield line[1] + "\n"

    def resume_after_first(self) -> None:
        self._reread += len(self.taken) - 1
        if self._reread > 10 * self.taken[-1][0]:  # or the time would grow with the square
            reason = "Too many quotes are left open. The rest was not read."
            raise ReadError(reason, f"line {self.taken[0][0]}")
        self._again.extendleft(reversed(self.taken[1:]))


def _rows(
    source: Source, feed: _Feed, delimiter: str, tabs: int
) -> Iterator[tuple[str, list[str]] | Skipped]:
    """`tabs` is how many a row has, if they part its cells."""
    while True:
        feed.taken.clear()
        try:
            for cells in csv.reader(feed, delimiter=delimiter, skipinitialspace=True, strict=True):
                number, line = feed.taken[0]
                # Where each line is a whole row, the quotes around them belong to the text.
                if tabs > 1 and len(feed.taken) > 1 and _are_rows(feed.taken, tabs):
                    raise csv.Error
                feed.taken.clear()
                yield f"line {number}", list(map(_unguard, cells)) if '="' in line else cells
            return
        except csv.Error:
            # One stray quote must not swallow the rows after it.
            number, line = feed.taken[0]
            if len(line) >= limits.DOCUMENT_CHARACTERS:
                yield source.skip(f"line {number}", limits.DOCUMENT_TOO_LONG)
            elif delimiter == "\t" or len(feed.taken) == 1:
                yield from _leniently(source, f"line {number}", line, delimiter)
            else:
                yield source.skip(f"line {number}", _OPEN_QUOTE)
            feed.resume_after_first()


def _are_rows(lines: list[tuple[int, str]], tabs: int) -> bool:
    return all(line.count("\t") >= tabs for _, line in lines if line)


def _leniently(
    source: Source, place: str, line: str, delimiter: str
) -> Iterator[tuple[str, list[str]] | Skipped]:
    """Read a line whose quotes break the rules in one of the usual ways."""
    if delimiter == "\t":  # many programs quote nothing in TSV
        yield place, line.split("\t")
    elif line.replace('\\"', "").count('"') % 2:
        yield source.skip(place, _OPEN_QUOTE)
    else:
        line = line.replace('\\"', '""')
        yield place, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _unguard(cell: str) -> str:
    match = _KEPT_AS_TEXT.fullmatch(cell)
    return match[1] if match else cell
