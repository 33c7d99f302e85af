"""Settle what 01/02/2024 or 1,234 means, from the values in its column that allow one reading."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from searchui.ingest.records import FieldValue

Parser = Callable[[FieldValue], tuple[Any, Any]]

_ENOUGH = 50  # deciding values, after which the rest of the file need not be read
_MAJORITY = 10  # so that one slip does not leave a column unsettled


def settle(
    rows: Iterable[Mapping[str, FieldValue]], parsers: Mapping[str, Parser]
) -> dict[str, int | None]:
    """Return for each column which of its parser's two readings holds, or None if unclear."""
    votes = {name: [0, 0] for name in parsers}
    undecided = dict(parsers)
    for row in rows:
        for name in undecided.keys() & row.keys():
            first, second = parsers[name](row[name])
            if (first is None) != (second is None):
                votes[name][first is None] += 1
                if sum(votes[name]) == _ENOUGH:
                    del undecided[name]
        if not undecided:
            break
    return {name: _winner(*counts) for name, counts in votes.items()}


def _winner(first: int, second: int) -> int | None:
    if first > _MAJORITY * second:
        return 0
    return 1 if second > _MAJORITY * first else None
