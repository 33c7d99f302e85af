"""The search page's state, all of which is in its address."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import quote_plus

from django import forms
from django.utils.datastructures import MultiValueDict
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

import clustering
from searchui.errors import UserError
from searchui.index.facets import Filters, read_filters
from searchui.search.choosing import Choice
from searchui.search.digging import MAX_DEPTH
from searchui.sources.protocol import DEFAULT_LIMIT, MAX_LIMIT, Question

OVERVIEW_LIMIT = 1000
PAGE_SIZE = 20
# Digging in keeps the state that was left, with this before the name of each parameter.
_OUTER = "in."

# A change to one of these asks for other categories, so the choice among the old ones is dropped.
_SHAPING = {"q", "grain", "similarity", "algorithm", "paper"}
# These pick the list. If one changes under a choice, "was." and its name keeps its old value, and
# the categories of that list are carried over.
_LISTING = ("f", "limit", "narrower", "sort", "topic")
_WAS = {f"was.{name}": name for name in _LISTING}
_CHOICE = ("cat", "not", "term")
# "only" and "order" filter and sort the chosen results, and "all" names the expanded filters.
_KNOWN = {*_SHAPING, *_LISTING, *_WAS, *_CHOICE, "only", "order", "all", "view", "page", "why"}
_COARSEST, _FINEST = clustering.GRANULARITIES[0], clustering.GRANULARITIES[-1]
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
    # Steps from the usual granularity, so that "fewer" is fewer on the next page too.
    "grain": forms.IntegerField(min_value=_COARSEST - _FINEST, max_value=_FINEST, required=False),
    "similarity": _choice(clustering.SIMILARITIES),
    "algorithm": _choice(clustering.ALGORITHMS),
    "paper": forms.BooleanField(required=False),
    "narrower": forms.BooleanField(required=False),
    "sort": forms.CharField(required=False),  # the source knows its fields
    "order": forms.CharField(required=False),
    "view": _choice(["folders", "map"]),
    "topic": forms.IntegerField(min_value=0, required=False),
    "page": forms.IntegerField(min_value=1, required=False),
    "why": forms.IntegerField(required=False),
}


def cleaned(name: str, field: forms.Field, parameters: MultiValueDict[str, str]) -> Any:
    try:
        return field.clean(parameters.get(name))
    except forms.ValidationError as error:
        raise UserError(f"The address has a bad value for “{name}”. {error.messages[0]}") from None


class State:
    """`fields` are the collection's, whose names a filter cannot be read without."""

    def __init__(
        self, path: str, parameters: MultiValueDict[str, str], fields: Collection[str] = ()
    ) -> None:
        self.path, self._fields = path, fields
        self._kept: dict[tuple[str, ...], dict[str, Any]] = {}
        self.values = {
            name: list(dict.fromkeys(filter(None, values)))
            for name, values in parameters.lists()
            if name.replace(_OUTER, "") in _KNOWN
        }
        self.has_choice = any(map(self.all, _CHOICE))
        self._filtering = "only" if self.has_choice else "f"  # where a new filter goes
        self.values = self._settled(self.values)
        if field := parameters.get("range"):  # as its form sends it
            ends = dict.fromkeys(parameters.get(end, "").strip() for end in ("from", "to"))
            self.values[self._filtering] = self._replacing(field, "..".join(ends))
        if any(name.count(_OUTER) > MAX_DEPTH for name in self.values):
            raise UserError(f"You can dig in {MAX_DEPTH} times.")
        self.controls = {name: cleaned(name, field, parameters) for name, field in CONTROLS.items()}
        self.text = parameters.get("q", "").strip()
        self._limit = self.controls["limit"] or (DEFAULT_LIMIT if self.text else OVERVIEW_LIMIT)
        self._outer_names = [name for name in self.values if name.startswith(_OUTER)]
        # A whole collection has more subjects than the results of one query.
        self.usual_grain = 0 if self.text or self._outer_names else _FINEST

    def all(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def steps(self) -> list["State"]:
        """Return each state from which the reader dug in, and last this one."""
        values = {name.removeprefix(_OUTER): self.values[name] for name in self._outer_names}
        if not values:
            return [self]
        return [*self._with({"q": [self.text], **values}).steps(), self]

    def choice(self) -> Choice:
        basis = None
        if any(map(self.all, _WAS)):
            listing = {name: self.all(was) for was, name in _WAS.items()}
            basis = self._with(self.values | {"q": [self.text]} | listing).question()
        order = self.controls["order"] if self.has_choice else ""
        if order == "typical" and not self.all("cat"):
            order = ""
        chosen = self.all("cat"), self.all("not"), self.all("term")
        return Choice(*chosen, self._filters(self.all("only")), order, basis)

    def question(self) -> Question:
        controls, defaults = self.controls, clustering.Options()
        grain = self.usual_grain + (controls["grain"] or 0)
        return Question(
            self.text,
            self._limit,
            narrower=controls["narrower"],
            filters=self._filters(self.all("f")),
            sort=controls["sort"] or "relevance",
            topic=controls["topic"],
            options=clustering.Options(
                similarity=controls["similarity"] or defaults.similarity,
                algorithm=controls["algorithm"] or defaults.algorithm,
                paper=controls["paper"],
                granularity=min(max(grain, _COARSEST), _FINEST),
            ),
        )

    def changed(self, **changes: object) -> list[tuple[str, str]]:
        """Return the parameters after `changes`. An empty value removes a parameter."""
        if (names := tuple(changes)) not in self._kept:  # a page has many links of each kind
            self._kept[names] = self._outlasting(names)
        return [
            (name, str(value))
            for name, values in self._settled(self._kept[names] | changes).items()
            if values
            for value in (values if isinstance(values, list) else [values])
            if value
        ]

    def _outlasting(self, changes: Collection[str]) -> dict[str, Any]:
        """Return the parameters that stay when those of these names change."""
        stale = {"page", "why"} if _SHAPING.isdisjoint(changes) else {"page", "why", *_CHOICE}
        if "q" in changes:
            stale |= {"narrower", *self._outer_names}
        if "cat" in changes or "not" in changes:
            stale.add("term")  # a category's count is of all its results
        kept: dict[str, Any] = {n: values for n, values in self.values.items() if n not in stale}
        if not (set(changes).isdisjoint(_LISTING) or self.all("was.limit")):
            kept |= {was: self.all(name) for was, name in _WAS.items()} | {"was.limit": self._limit}
        return kept

    def link(self, **changes: object) -> str:
        query = "&".join(map(_encoded, self.changed(**changes)))
        return f"{self.path}?{query}" if query else self.path

    def toggle(self, name: str, value: str, **changes: object) -> str:
        """Return the address with one value of a parameter added, or taken out if it was there."""
        values = [other for other in self.all(name) if other != value]
        return self.link(
            **{name: values if value in self.all(name) else [*values, value]}, **changes
        )

    def toggle_filter(self, field: str, value: str) -> str:
        return self.toggle(self._filtering, f"{field}={value}")

    def filter_stem(self, field: str) -> str:
        """Return an address that lacks only a value, to stand in place of the field's others."""
        address = self.link(**{self._filtering: self._replacing(field, "")})
        return (
            f"{address}{'&' if '?' in address else '?'}{_encoded((self._filtering, f'{field}='))}"
        )

    def filters_in_use(self) -> list[tuple[str, str, str]]:
        """Return each filter's field and value, and the address without it."""
        return [
            (field, value, self.toggle(name, f"{field}={value}"))
            for name in ("f", "only")
            for field, values in self._filters(self.all(name)).items()
            for value in values
        ]

    def back_to(self, outer: "State") -> str:
        """Return the address of an earlier step as it was left, with this view and filters."""
        filters = self._all_filters(self.values)
        same = sorted(filters) == sorted(self._all_filters(outer.values))
        return outer.link(
            view=self.controls["view"], **({} if same else {"f": filters, "only": ""})
        )

    def choose(self, path: str, also: bool = False) -> str:
        """Return the address that chooses a category, and brings it back if it was left out."""
        rest = {"not": [other for other in self.all("not") if not _covers(other, path)]}
        return self.toggle("cat", path, **rest) if also else self.link(cat=path, **rest)

    def leave_out(self, path: str) -> str:
        """Return the address that leaves a category out, with its chosen parts, or undoes that."""
        return self.toggle("not", path, cat=[c for c in self.all("cat") if not _covers(path, c)])

    def cleared(self, **changes: object) -> str:
        """Return the address of the whole list."""
        return self.link(**dict.fromkeys(_CHOICE), **changes)

    def dig_link(self) -> str:
        """Return the address that searches again inside what is chosen."""
        left = {*self.values} - {"q", "all", "view", "page", "why"}
        outer = {_OUTER + name: values for name, values in self.values.items() if name in left}
        return self.cleared(**dict.fromkeys(self._outer_names) | outer)

    def carry(self, *names: str) -> SafeString:
        """Return hidden inputs that keep the state in a form which itself sets `names`."""
        kept = self.changed(**dict.fromkeys(names))
        return format_html_join("", '<input type="hidden" name="{}" value="{}">', kept)

    def _with(self, values: dict[str, list[str]]) -> "State":
        present = MultiValueDict({name: each for name, each in values.items() if each})
        return State(self.path, present, self._fields)

    def _filters(self, pairs: Sequence[str]) -> Filters:
        return read_filters(pairs, "=", self._fields)

    def _replacing(self, field: str, value: str) -> list[str]:
        filters = {**self._filters(self.all(self._filtering)), field: [value] if value else []}
        return _pairs(filters)

    def _all_filters(self, values: dict[str, Any]) -> list[str]:
        """The filters on the chosen results are the later and narrower ones."""
        listing, later = (self._filters(values.get(name) or ()) for name in ("f", "only"))
        return _pairs({**listing, **later})

    def _settled(self, values: dict[str, Any]) -> dict[str, Any]:
        """Drop what only a choice has use for, once there is none. Its filters stay on."""
        if values.get("cat") or values.get("not"):
            return values
        useless = {*_WAS}
        if not values.get("term"):
            useless |= {"only", "order"}
            if values.get("only"):
                values = values | {"f": self._all_filters(values)}
        return {name: each for name, each in values.items() if name not in useless}


def _pairs(filters: Filters) -> list[str]:
    return [f"{field}={value}" for field, values in filters.items() for value in values]


def _covers(path: str, other: str) -> bool:
    return f"{other}/".startswith(f"{path}/")


@lru_cache(maxsize=512)  # a page has hundreds of links, made of the same few parameters
def _encoded(parameter: tuple[str, str]) -> str:
    return "=".join(map(quote_plus, parameter))
