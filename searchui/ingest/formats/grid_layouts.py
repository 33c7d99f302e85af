"""Tables that are not one row of names over a row for each record."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Any

from searchui.ingest.formats.citations import complete, named
from searchui.ingest.formats.dialects import LABELLED
from searchui.ingest.formats.tagged import spell_label
from searchui.ingest.names import KNOWN_NAMES, normalise
from searchui.ingest.records import Row, Skipped
from searchui.ingest.values import scalar

Cells = Sequence[Any]
Line = tuple[str, Cells] | Skipped  # with its place

_CAPTION_ROWS = 6  # within which the names and the row under them lie


def without_subheaders(top: list[Line]) -> list[Line]:
    """Qualtrics and SurveyMonkey describe their columns in further rows under the names."""
    rows = [(at, *row) for at, row in enumerate(top) if not isinstance(row, Skipped)]
    for at, _, cells in rows[1:]:
        if any(str(cell).startswith(('{"ImportId"', "{'ImportId'")) for cell in cells):
            return [*top[: max(at - 1, 1)], *top[at + 1 :]]
    for (at, place, names), (under, _, second) in pairwise(rows[:_CAPTION_ROWS]):
        if second[0] == "" and not {"Response", "Open-Ended Response"}.isdisjoint(second):
            merged = [name or part for name, part in zip_longest(names, second, fillvalue="")]
            return [*top[:at], (place, merged), *top[under + 1 :]]
        if list(names[:2]) == ["V1", "V2"] and second[0] == "ResponseID":  # Qualtrics until 2016
            return top[under:]
        pairs = zip(names, second, strict=False)  # "StartDate" over "Start Date"
        if (
            sum(
                " " not in str(a) and " " in str(b) and _squeezed(a) == _squeezed(b)
                for a, b in pairs
            )
            > 1
        ):
            return [*top[:under], *top[under + 1 :]]
    return top


def _squeezed(cell: Any) -> str:
    return str(cell).replace(" ", "").lower()


def opening_label(rows: list[Cells]) -> str:
    """If each row is a field with its name first, as Embase offers, return a record's first."""
    labels = [spell_label(str(cells[0])[:100]) for cells in rows]
    titles = [cells for cells, label in zip(rows, labels, strict=True) if label == "title"]
    filled = [[cell for cell in cells[1:] if cell != ""] for cells in titles]
    if not titles or any(len(one) != 1 or normalise(str(one[0])) in KNOWN_NAMES for one in filled):
        return ""
    if len({str(one) for one in filled}) > 1:  # a header that is repeated stays the same
        return next(label for label in labels if labels.count(label) > 1)
    return "title" if "author_names" in labels else ""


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
        if spell_label(str(label)) == opening:
            if pairs:
                yield row()
            pairs, start = [], place
        if start:
            pairs += [(spell_label(str(label)), str(scalar(cell))) for cell in cells]
    if pairs:
        yield row()
