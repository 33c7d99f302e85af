"""What the search page shows for a state, in the shapes that its templates want."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.urls import reverse

import clustering
from hierarchy.panel import TermPanel
from searchui.models import Collection
from searchui.services import exports, timeline, treemap
from searchui.services.folders import OTHER, Folder, Folders
from searchui.services.search import MAX_LIMIT, Answer, Result
from searchui.views.state import CONTROLS, ORDERS, PAGE_SIZE, PHRASE_SEPARATOR, State

LIMITS = (100, 200, 500, 1000, 2000, MAX_LIMIT)


@dataclass(frozen=True)
class Row:
    """A result with its category, and the reason for that if the reader asked."""

    result: Result
    address: str
    home: Folder | None
    details: list[Any]
    why: list[str] | None

    @property
    def host(self) -> str:
        return self.result.url.split("/")[2].rpartition("@")[2].removeprefix("www.")


class Explorer:
    formats = exports.FORMATS
    similarities = CONTROLS["similarity"].choices  # type: ignore[attr-defined]
    algorithms = CONTROLS["algorithm"].choices  # type: ignore[attr-defined]

    def __init__(self, collection: Collection, state: State, *, facets: bool = False) -> None:
        self.collection, self.state, self.question = collection, state, state.question()
        self.answer = Answer(collection, self.question, facets=facets)
        self.found = self.answer.found
        self.folders = Folders(
            self.answer.categories, len(self.answer.keys), state.all("cat"), state.all("not")
        )
        self.homes = self.folders.homes()
        self.phrases = list(dict.fromkeys(p for f in self.folders.chosen for p in f.phrases))
        # Choosing a category orders what is already there; otherwise the order picks the results.
        self.order_name = "order" if self.folders.chosen else "sort"
        self.order = state.controls[self.order_name] or self.question.sort
        self.positions = self._in_order(self.folders.positions())
        self.export_stem = reverse("results-export", args=[collection.name, "x"]).removesuffix("x")
        self.export_query = state.link().removeprefix(state.path)

    def limits(self) -> list[tuple[int, str]]:
        return [(limit, f"Top {limit:,}") for limit in sorted({*LIMITS, self.question.limit})]

    def orders(self) -> list[tuple[str, str]]:
        dated = any(self.answer.dates) or self.question.sort != "relevance"
        offered = {"typical": self.folders.chosen, "newest": dated, "oldest": dated}
        return [(value, name) for value, name in ORDERS.items() if offered.get(value, True)]

    def _in_order(self, positions: list[int]) -> list[int]:
        if self.order == "typical":
            return positions
        positions.sort()
        if self.order != self.question.sort:
            sign = {"newest": -1, "oldest": 1}.get(self.order)
            dates, scores = self.answer.dates, self.answer.scores
            last = datetime.date.max.toordinal()
            positions.sort(
                key=lambda at: (
                    (sign * day.toordinal() if (day := dates[at]) else last)
                    if sign
                    else -scores[at]
                )
            )
        return positions

    @cached_property
    def page(self) -> Page:
        return Paginator(self.positions, PAGE_SIZE).get_page(self.state.controls["page"])

    def rows(self) -> list[Row]:
        rows, query = [], f"?{urlencode({'q': self.state.text})}" if self.state.text else ""
        documents = reverse("document", args=[self.collection.name, 0]).removesuffix("0/")
        for result in self.answer.results(list(self.page), self.phrases):
            home = next((f for f in self.homes[result.position] if f.path != OTHER), None)
            why = None
            if home and result.key == self.state.controls["why"]:
                why = self.answer.why(result.position, home.positions)
            values = {"date": result.date and result.date.isoformat(), **result.fields}
            names = dict.fromkeys(["date", *self.collection.shown_fields])
            details = [values[name] for name in names if values.get(name) not in (None, "")]
            rows.append(Row(result, f"{documents}{result.key}/{query}", home, details, why))
        return rows

    def entries(self) -> list[exports.Entry]:
        return [
            exports.entry(result.as_json(), self.homes[result.position])
            for result in self.answer.results(self.positions)
        ]

    def terms(self) -> TermPanel | None:
        return self.answer.terms(self.positions)

    def tiles(self) -> list[treemap.Tile]:
        return treemap.layout(self.folders.top)

    def bars(self) -> list[timeline.Bar]:
        return timeline.spread(self.answer.dates, self.positions)

    def correction(self) -> str | None:
        return self.answer.found.correction()

    def trail(self) -> list[tuple[str, str]]:
        """Return the name and address of each step from the query to where the reader is."""
        steps = self.state.all("in")
        names = [self.state.text or "All documents", *(g[0] for g in self.question.within)]
        return [(name, self.state.link(**{"in": steps[:at]})) for at, name in enumerate(names)]

    def dig_link(self) -> str:
        """Return the address that looks for the chosen categories' phrases within this search."""
        step = PHRASE_SEPARATOR.join(self.phrases)
        return self.state.link(**{"in": [*self.state.all("in"), step]})

    def grain_links(self) -> list[str]:
        """Return the addresses for fewer and for more categories, empty at the scale's ends."""
        grain = self.question.options.granularity
        return [
            self.state.link(grain=str(other)) if other in clustering.GRANULARITIES else ""
            for other in (grain - 1, grain + 1)
        ]
