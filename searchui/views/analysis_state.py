"""What the address of Compare or Rising asks for: a search's state, and a few settings more."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args
from urllib.parse import quote, urlencode

from django import forms
from django.http import QueryDict
from django.urls import reverse

from searchui.analysis import axes
from searchui.analysis.comparing import Measure, Rest
from searchui.analysis.periods import UNITS
from searchui.analysis.scopes import Group, GroupKind, Scope, SearchState, scope_of
from searchui.models import Collection
from searchui.sources.protocol import MAX_LIMIT
from searchui.topics.reading import topics_of
from searchui.views.state import State, cleaned

# As many columns as a page can be read with. A number with more values is put in ranges.
MOST_VALUES, MOST_NUMBERS, MOST_PERIODS = 20, 60, 200
_TRIED_FIELDS = 5  # for one that is worth opening on


def _choice(values: tuple[str, ...]) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(value, value) for value in values], required=False)


_SETTINGS: dict[str, forms.Field] = {
    "of": _choice(get_args(GroupKind)),
    "by": forms.CharField(required=False, strip=False),
    "unit": _choice(UNITS),
    "since": forms.DateField(required=False, input_formats=["%Y-%m-%d", "%Y-%m", "%Y"]),
    "show": _choice(get_args(Measure)),
}
# These name a cell, a row or a column.
_CELL: dict[str, forms.Field] = {
    "row": forms.CharField(required=False, strip=False),
    "column": forms.CharField(required=False, strip=False, empty_value=None),
    "rest": _choice(get_args(Rest)),
}


@dataclass(frozen=True)
class Inquiry:
    collection: Collection
    parameters: QueryDict

    @cached_property
    def state(self) -> State:
        return self._state(self.parameters)

    @cached_property
    def given(self) -> dict[str, Any]:
        fields = _SETTINGS | _CELL
        return {name: cleaned(name, field, self.parameters) for name, field in fields.items()}

    @cached_property
    def search(self) -> SearchState:
        steps = [(step.question(), step.choice()) for step in self.state.steps()]
        return SearchState(self.collection, steps)

    @cached_property
    def has_topics(self) -> bool:
        return topics_of(self.collection) is not None

    @cached_property
    def scope(self) -> Scope:
        kind: GroupKind = (self.given["of"] or "topics") if self.has_topics else "categories"
        return scope_of(self.search, kind)

    @cached_property
    def fields(self) -> list[str]:
        """Those to offer, without the ones that only keep how another was written."""
        names = axes.fields_of(self.collection)
        offered = [name for name in names if not name.endswith(" (as written)")]
        return offered if len(axes.variable_of(self.scope, "date").rows) else offered[1:]

    @cached_property
    def variable(self) -> axes.Variable:
        """By default time, or else the first field whose values documents share."""
        if self.given["by"]:
            return axes.variable_of(self.scope, self.given["by"])
        for name in self.fields[:_TRIED_FIELDS]:
            variable = axes.variable_of(self.scope, name)
            if variable.kind == "date" or 1 < variable.counts.max(initial=0) < variable.size:
                return variable
        return axes.variable_of(self.scope, next(iter(self.fields), "date"))

    @property
    def layout(self) -> axes.AxisOptions:
        unit, since = self.given["unit"] or None, self.given["since"]
        return axes.AxisOptions(MOST_VALUES, MOST_NUMBERS, MOST_PERIODS, unit, since)

    @property
    def measure(self) -> Measure:
        return self.given["show"] or "count"

    def pairs(self, **changes: object) -> list[tuple[str, str]]:
        """Return the parameters after `changes`, which may be to the search or the settings."""
        own = {name: self.given[name] for name in _SETTINGS}
        own |= {name: changes.pop(name) for name in (*_SETTINGS, *_CELL) if name in changes}
        searched = self.state.changed(**changes, view="")
        return searched + [(name, str(value)) for name, value in own.items() if value or value == 0]

    def link(self, view: str, suffix: str = "", /, **changes: object) -> str:
        address = reverse(view, args=[self.collection.name, *filter(None, [suffix])])
        return f"{address}?{urlencode(self.pairs(**changes))}".removesuffix("?")

    def inside(self, group: Group) -> dict[str, object]:
        """Return the change that keeps to a group."""
        return {"topic" if self.scope.kind == "topics" else "cat": str(group.id)}

    def results_link(self, group: Group | None = None, value: str | None = None) -> str:
        """Return the address of the search page, for a group and a value of the field."""
        address = self.state.link(**(self.inside(group) if group else {}), view="folders")
        if value is None:
            return address
        state = self._state(QueryDict(address.partition("?")[2]))
        return state.filter_stem(self.variable.field) + quote(value, safe="")

    def widening(self, view: str) -> tuple[int, str] | None:
        """Return how many matches could be categorised, and that address, if they are more."""
        answer = self.search.selection.answer
        most = min(answer.found.total, MAX_LIMIT)
        return (most, self.link(view, limit=most)) if most > answer.question.limit else None

    def _state(self, parameters: QueryDict) -> State:
        return State(self.collection.get_absolute_url(), parameters, self.collection.field_types)
