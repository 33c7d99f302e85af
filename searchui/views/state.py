"""The search page's state, all of which is in its address."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import quote_plus

from django import forms
from django.http import QueryDict
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

import clustering
from searchui.errors import UserError
from searchui.services.search import DEFAULT_LIMIT, MAX_LIMIT, Question

OVERVIEW_LIMIT = 1000
PAGE_SIZE = 20
# Between the phrases of one `in` step. No label holds it.
PHRASE_SEPARATOR = "|"

# A change to one of these makes other categories, so the choice among the old ones is dropped.
_SHAPING = {
    "q",
    "in",
    "narrower",
    "f",
    "sort",
    "limit",
    "grain",
    "similarity",
    "algorithm",
    "paper",
}
_CHOICE = ("cat", "not", "order")
_KNOWN = {*_SHAPING, *_CHOICE, "view", "page", "why"}
ORDERS = {
    "relevance": "Best match",
    "typical": "Most typical",
    "newest": "Newest",
    "oldest": "Oldest",
}
_NAMES = {
    "hybrid": "Hybrid of suffix tree and cosine",
    "cos": "Cosine",
    "majorclust": "MajorClust",
    "group-average": "Group Average Link",
}


def _choice(names: Sequence[str]) -> forms.ChoiceField:
    choices = [(name, _NAMES.get(name, name.upper())) for name in names]
    return forms.ChoiceField(choices=choices, required=False)


# The parameters that take one value. A Form would copy these fields for every request.
CONTROLS: dict[str, forms.Field] = {
    "limit": forms.IntegerField(min_value=1, max_value=MAX_LIMIT, required=False),
    "grain": forms.IntegerField(
        min_value=clustering.GRANULARITIES[0],
        max_value=clustering.GRANULARITIES[-1],
        required=False,
    ),
    "similarity": _choice(clustering.SIMILARITIES),
    "algorithm": _choice(clustering.ALGORITHMS),
    "paper": forms.BooleanField(required=False),
    "narrower": forms.BooleanField(required=False),
    "sort": _choice([order for order in ORDERS if order != "typical"]),
    "order": _choice(list(ORDERS)),
    "view": _choice(["folders", "map"]),
    "page": forms.IntegerField(min_value=1, required=False),
    "why": forms.IntegerField(required=False),
}


def _cleaned(name: str, parameters: QueryDict) -> Any:
    try:
        return CONTROLS[name].clean(parameters.get(name))
    except forms.ValidationError as error:
        raise UserError(f"The address has a bad value for “{name}”. {error.messages[0]}") from None


class State:
    def __init__(self, path: str, parameters: QueryDict) -> None:
        self.path = path
        self.values = {
            name: list(dict.fromkeys(filter(None, values)))
            for name, values in parameters.lists()
            if name in _KNOWN
        }
        self.controls = {name: _cleaned(name, parameters) for name in CONTROLS}
        self.text = parameters.get("q", "").strip()

    def all(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def question(self) -> Question:
        filters = defaultdict(list)
        for pair in self.all("f"):
            name, _, value = pair.partition("=")
            filters[name].append(value)
        controls, defaults = self.controls, clustering.Options()
        # A whole collection has more subjects than the results of one query.
        usual_grain = 0 if self.text or self.all("in") else clustering.GRANULARITIES[-1]
        return Question(
            self.text,
            controls["limit"] or (DEFAULT_LIMIT if self.text else OVERVIEW_LIMIT),
            tuple(tuple(step.split(PHRASE_SEPARATOR)) for step in self.all("in")),
            controls["narrower"],
            dict(filters),
            controls["sort"] or "relevance",
            clustering.Options(
                similarity=controls["similarity"] or defaults.similarity,
                algorithm=controls["algorithm"] or defaults.algorithm,
                paper=controls["paper"],
                granularity=usual_grain if controls["grain"] is None else controls["grain"],
            ),
        )

    def changed(self, **changes: object) -> list[tuple[str, str]]:
        """Return the parameters after `changes`. An empty value removes a parameter."""
        stale = {"page", "why"} if _SHAPING.isdisjoint(changes) else {"page", "why", *_CHOICE}
        if "q" in changes:
            stale |= {"in", "narrower", "f"}
        kept = {name: values for name, values in self.values.items() if name not in stale}
        return [
            (name, str(value))
            for name, values in {**kept, **changes}.items()
            for value in (values if isinstance(values, list) else [values])
            if value
        ]

    def link(self, **changes: object) -> str:
        query = "&".join(f"{name}={_quoted(value)}" for name, value in self.changed(**changes))
        return f"{self.path}?{query}" if query else self.path

    def toggle(self, name: str, value: str) -> str:
        """Return the address with one value of a parameter added, or taken out if it was there."""
        values = [other for other in self.all(name) if other != value]
        return self.link(**{name: values if value in self.all(name) else [*values, value]})

    def carry(self, *names: str) -> SafeString:
        """Return hidden inputs that keep the state in a form which itself sets `names`."""
        kept = self.changed(**dict.fromkeys(names))
        return format_html_join("", '<input type="hidden" name="{}" value="{}">', kept)


# A page has hundreds of links, made of the same few values.
_quoted = lru_cache(maxsize=512)(quote_plus)
