"""Tables that are not one row of names over a row for each record."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from searchui.ingest.formats.citations import complete, named
from searchui.ingest.formats.dialects import LABELLED
from searchui.ingest.formats.tagged import spell_label
from searchui.ingest.names import KNOWN_NAMES, normalise
from searchui.ingest.records import Row, Skipped
from searchui.ingest.values import scalar

Cells = Sequence[Any]
Line = tuple[str, Cells] | Skipped  # with its place


def without_subheaders(top: list[Line]) -> list[Line]:
    """Qualtrics and SurveyMonkey describe their columns in further rows under the names."""
    rows = [row for row in top[:3] if not isinstance(row, Skipped)]
    if len(rows) < max(len(top[:3]), 2):
        return top
    (place, names), (_, second) = rows[:2]
    for count, (_, cells) in enumerate(rows[1:], 2):
        if all(str(cell).startswith(('{"ImportId"', "{'ImportId'")) for cell in cells if cell):
            return [rows[0], *top[count:]]
    if second[0] == "" and not {"Response", "Open-Ended Response"}.isdisjoint(second):
        merged = [name or under for name, under in zip_longest(names, second, fillvalue="")]
        return [(place, merged), *top[2:]]
    if list(names[:2]) == ["V1", "V2"] and second[0] == "ResponseID":  # Qualtrics until 2016
        return top[1:]
    pairs = zip(names, second, strict=False)
    restated = [a for a, b in pairs if a != b and _squeezed(a) == _squeezed(b) != ""]
    return [rows[0], *top[2:]] if len(restated) > 1 else top


def _squeezed(cell: Any) -> str:
    return normalise(cell[:100]).replace(" ", "") if isinstance(cell, str) else ""


def opening_label(rows: list[Cells]) -> str:
    """If each row is a field with its name first, as Embase offers, return a record's first."""
    labels = [str(cells[0]).strip() for cells in rows]
    titles = [cells for cells, label in zip(rows, labels, strict=True) if label.lower() == "title"]
    filled = [[cell for cell in cells[1:] if cell != ""] for cells in titles]
    if not titles or any(len(one) != 1 or normalise(str(one[0])) in KNOWN_NAMES for one in filled):
        return ""
    if len({str(one) for one in filled}) > 1:  # a header that is repeated stays the same
        return next(label for label in labels if labels.count(label) > 1)
    is_embase = all(label == label.upper() for label in labels) and "AUTHOR NAMES" in labels
    return "TITLE" if is_embase else ""


def labelled_rows(source: str, lines: Iterable[Line], opening: str) -> Iterator[Row | Skipped]:
    def row() -> Row:
        values = complete(named(pairs, LABELLED.columns))
        return Row(source, start, values, sum(len(value) for _, value in pairs))

    pairs: list[tuple[str, str]] = []
    start = ""
    for line in lines:
        if isinstance(line, Skipped):
            yield line
            continue
        place, (label, *cells) = line
        if str(label).strip() == opening:
            if pairs:
                yield row()
            pairs, start = [], place
        if start:
            pairs += [(spell_label(str(label)), str(scalar(cell))) for cell in cells]
    if pairs:
        yield row()
