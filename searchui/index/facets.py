"""Filters on fields, and the choice of which to offer."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from searchui.errors import UserError
from searchui.index.engine import Reader, Tally
from searchui.index.fields import ORDERED_KINDS, Field, parse_number, plain_name, tag
from searchui.index.profile import Profile
from searchui.index.ranges import value_range
from searchui.index.tree import All, AnyOf, Query, exactly

MAX_FILTER_VALUES = 100
MAX_FACETS = 8
MAX_CANDIDATES = 30
FEW_VALUES = 20
MAX_YEARS = 100

Filters = Mapping[str, Sequence[str]]


class FacetValue(NamedTuple):
    value: str
    total: int
    chosen: bool


class Facet(NamedTuple):
    field: str
    choices: list[FacetValue]


def filter_queries(filters: Filters, profile: Profile) -> dict[str, Query]:
    """Return, for each filtered field's plain name, the query for any of its chosen values."""
    if sum(map(len, filters.values())) > MAX_FILTER_VALUES:
        raise UserError(f"At most {MAX_FILTER_VALUES} filter values can be chosen.")
    queries: dict[str, Query] = {}
    for name, values in filters.items():
        kind = profile.kinds.get(plain_name(name))
        if kind is None:
            raise UserError(f"This collection has no field “{name[:100]}”.")
        if values:
            options = (
                value_range(name, kind, value)
                if kind in ORDERED_KINDS
                else exactly(Field.VALUES, tag(name) + value)
                for value in values
            )
            queries[plain_name(name)] = AnyOf(tuple(options))
    return queries


def find_facets(
    query: Query, total: int, filters: Filters, profile: Profile, reader: Reader
) -> list[Facet]:
    """Count the values of the fields that divide the `total` filtered matches of a query.

    A field's own filter is left out of its counts, so that further values can be added to it.
    """
    active = filter_queries(filters, profile)
    chosen = {plain_name(name): values for name, values in filters.items()}
    typed = {"date": "date"} | dict(profile.field_types)
    names = {plain_name(name): name for name in typed}  # "Date" and "date" are one field
    kinds = {name: typed[name] for name in names.values() if typed[name] != "text"}
    free = [name for name in kinds if plain_name(name) not in active][:MAX_CANDIDATES]

    def tallies(names: list[str], without: str = "") -> dict[str, Tally]:
        narrowed = All((query, *(part for name, part in active.items() if name != without)))
        found = reader.tally(narrowed, Field.VALUES, list(map(tag, names)), MAX_YEARS)
        return {
            name: [(term.removeprefix(tag(name)), count) for term, count in tally]
            for name, tally in zip(names, found, strict=True)
        }

    useful = [pair for pair in tallies(free).items() if _divides(pair[1], kinds[pair[0]], total)]
    shown = dict(useful[:MAX_FACETS])
    for name in kinds:
        if plain_name(name) in active:
            shown |= tallies([name], without=plain_name(name))
    return [
        Facet(name, _choices(shown[name], kinds[name], chosen.get(plain_name(name), ())))
        for name in kinds
        if name in shown
    ]


def _divides(tally: Tally, kind: str, total: int) -> bool:
    """Whether a few values tell the results apart, as authors do and serial numbers do not."""
    if not tally or tally[-1][1] == total:
        return False
    if kind == "date" or len(tally) <= FEW_VALUES // 2:
        return True
    covered = sum(count for _, count in tally[:FEW_VALUES])
    return tally[0][1] > 1 and (len(tally) < MAX_YEARS or 2 * covered >= total)


def _choices(tally: Tally, kind: str, chosen: Sequence[str]) -> list[FacetValue]:
    counts = dict(tally)
    values = list(counts if kind == "date" else list(counts)[:FEW_VALUES])
    values += [value for value in dict.fromkeys(chosen) if value not in values]
    if kind in ORDERED_KINDS:
        values.sort(key=lambda value: parse_number(value) or 0, reverse=True)
    return [FacetValue(value, counts.get(value, 0), value in chosen) for value in values]
