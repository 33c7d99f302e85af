"""Filters on fields, and the choice of which to offer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from searchui.errors import UserError
from searchui.index.engine import Reader, Tally
from searchui.index.fields import (
    ORDERED_KINDS,
    Field,
    date_term,
    parse_number,
    plain_name,
    spelling_term,
    tag,
    value_term,
)
from searchui.index.profile import Profile
from searchui.index.ranges import value_range
from searchui.index.tree import All, AnyOf, Query, exactly

MAX_FILTER_VALUES = 100
MAX_CANDIDATES = 30  # fields that are looked at
# A facet lists its few commonest values, or on request many.
FEW_VALUES, MANY_VALUES = 20, 1000
# With this many different values, a field may be one of serial numbers.
SAMPLED_VALUES = 100
ALL_YEARS = 10_000
# Dates that span fewer years than this are counted by day.
FEW_YEARS = 6

Filters = Mapping[str, Sequence[str]]


class FacetValue(NamedTuple):
    value: str
    total: int
    chosen: bool


class Facet(NamedTuple):
    field: str
    choices: list[FacetValue]
    more: bool = False  # the matches have values that are not listed


def read_filters(pairs: Iterable[str], separator: str, fields: Collection[str]) -> Filters:
    """Group FIELD, separator, VALUE by field. The name of one of `fields` may hold the separator.

    >>> read_filters(["Cost = net=5", "note=a=b"], "=", ["Cost = net", "note"])
    {'Cost = net': ['5'], 'note': ['a=b']}
    """
    filters = defaultdict(list)
    for pair in pairs:
        known = (name for name in fields if pair.startswith(name + separator))
        name = max(known, key=len, default=pair.partition(separator)[0])
        filters[name].append(pair[len(name + separator) :])
    return dict(filters)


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
            queries[plain_name(name)] = AnyOf(tuple(_holding(name, kind, v) for v in values))
    return queries


def field_kinds(profile: Profile) -> dict[str, str]:
    """Return the type of each field that can filter, by the name that readers see."""
    typed = {"date": "date"} | dict(profile.field_types)
    names = {plain_name(name): name for name in typed}  # "Date" and "date" are one field
    return {name: typed[name] for name in names.values() if typed[name] != "text"}


def find_facets(
    query: Query, filters: Filters, profile: Profile, reader: Reader, expanded: Collection[str] = ()
) -> list[Facet]:
    """Count the values of the fields that divide the filtered matches of a query.

    A field's own filter is left out of its counts, so that further values can be added to it.
    Every year is listed, and many values of the fields in `expanded`.
    """
    active, kinds = filter_queries(filters, profile), field_kinds(profile)
    chosen = {plain_name(name): values for name, values in filters.items() if values}
    free = [name for name in kinds if plain_name(name) not in active][:MAX_CANDIDATES]
    scopes = {name: _filtered(query, active, name) for name in kinds if plain_name(name) in active}
    scopes |= dict.fromkeys(free, _filtered(query, active))
    if not scopes:
        return []
    limits = {
        name: ALL_YEARS
        if kinds[name] == "date"
        else MANY_VALUES
        if name in expanded
        else FEW_VALUES
        for name in scopes
    }
    depths = {name: max(limit + 1, SAMPLED_VALUES) for name, limit in limits.items()}
    tallies = _tallies(reader, {name: (scopes[name], depths[name], tag(name)) for name in scopes})

    [total] = reader.counts([_filtered(query, active)])
    useless = {name for name in free if not _divides(tallies[name], kinds[name], total)}
    shown = [name for name in kinds if name in scopes and (name not in useless or name in expanded)]
    keywords = [name for name in shown if kinds[name] == "keyword"]
    asked = {name: (scopes[name], 2 * depths[name], spelling_term(name, "")) for name in keywords}
    spellings = _tallies(reader, asked)

    facets = []
    for name in shown:
        counts = dict(tallies[name][: limits[name]])
        usual = _usual_spellings(counts, spellings.get(name, []))
        given = {value.casefold(): value for value in chosen.get(plain_name(name), ())}
        if rest := [value for value in given if value not in counts]:  # rare values, and ranges
            holders = (All((scopes[name], _holding(name, kinds[name], given[v]))) for v in rest)
            counts |= zip(rest, reader.counts(list(holders)), strict=True)
        values = [FacetValue((usual | given).get(v, v), n, v in given) for v, n in counts.items()]
        if kinds[name] in ORDERED_KINDS:
            values.sort(key=_magnitude, reverse=True)
        facets.append(Facet(name, values, len(tallies[name]) > limits[name]))
    return facets


def count_dates(query: Query, reader: Reader) -> dict[date, int]:
    """Count the matches of each day, or if they span many years, of each year at its first day."""
    [tally] = reader.tally(query, Field.VALUES, [prefix := tag("date")], ALL_YEARS)
    years = [int(year) for term, _ in tally if (year := term.removeprefix(prefix)).isdecimal()]
    if years and max(years) - min(years) < FEW_YEARS:
        prefix = date_term("date", "")
        [tally] = reader.tally(query, Field.ORDERED, [prefix], 366 * FEW_YEARS)
    counts: Counter[date] = Counter()
    for term, count in tally:
        with suppress(ValueError):  # a field of the same name may hold anything
            counts[date.fromisoformat(f"{term.removeprefix(prefix)}-01-01"[:10])] += count
    return counts


def _holding(name: str, kind: str, value: str) -> Query:
    if kind in ORDERED_KINDS:
        return value_range(name, kind, value)
    # An index that waits to be upgraded has its values as they were written.
    terms = dict.fromkeys((value_term(name, value), tag(name) + value))
    return AnyOf(tuple(exactly(Field.VALUES, term) for term in terms))


def _filtered(query: Query, active: Mapping[str, Query], without: str = "") -> Query:
    return All((query, *(part for name, part in active.items() if name != plain_name(without))))


def _tallies(reader: Reader, asked: Mapping[str, tuple[Query, int, str]]) -> dict[str, Tally]:
    """Answer each name's query, limit and prefix, in as few requests as can be."""
    requests = defaultdict(dict)  # type: ignore[var-annotated]
    for name, (query, limit, prefix) in asked.items():
        requests[query, limit][name] = prefix
    tallies = {}
    for (query, limit), prefixes in requests.items():
        found = reader.tally(query, Field.VALUES, list(prefixes.values()), limit)
        for (name, prefix), tally in zip(prefixes.items(), found, strict=True):
            tallies[name] = [(term.removeprefix(prefix), count) for term, count in tally]
    return tallies


def _divides(tally: Tally, kind: str, total: int) -> bool:
    """Whether a few values tell the results apart, as authors do and serial numbers do not."""
    if not tally or tally[-1][1] == total:
        return False
    if kind == "date" or len(tally) <= FEW_VALUES // 2:
        return True
    covered = sum(count for _, count in tally[:FEW_VALUES])
    return tally[0][1] > 1 and (len(tally) < SAMPLED_VALUES or 2 * covered >= total)


def _usual_spellings(counts: Mapping[str, int], spellings: Tally) -> dict[str, str]:
    """Return how each folded value is most often written. `spellings` has all other ways."""
    ways = {value: Counter({value: count}) for value, count in counts.items()}
    for written, count in spellings:
        if (folded := written.casefold()) in ways:
            ways[folded].update({written: count, folded: -count})
    return {value: min(way, key=lambda w: (-way[w], w)) for value, way in ways.items()}


def _magnitude(choice: FacetValue) -> float:
    """A month or a range stands by the number that it starts with."""
    return parse_number(choice.value) or parse_number(choice.value[:4].rstrip(".")) or 0
