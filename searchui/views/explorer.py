"""What the search page shows for a state, in the shapes that its templates want."""

import datetime
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.core.paginator import Page, Paginator
from django.urls import reverse

import clustering
from hierarchy.panel import TermPanel
from searchui.models import Collection
from searchui.search import exports, timeline, treemap
from searchui.search.answers import MAX_LIMIT, Answer, Question, Result
from searchui.search.folders import OTHER, Folder, Folders
from searchui.views.state import CONTROLS, ORDERS, PAGE_SIZE, State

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
        return re.split("[/?#]", self.result.url)[2].rpartition("@")[2].removeprefix("www.")


class Explorer:
    """After digging in, `outer` is the explorer that was left, and its choice sets the list."""

    outer: "Explorer | None"
    state: State
    question: Question
    answer: Answer
    folders: Folders
    chosen: list[int]  # the positions that the reader's choices leave, most typical first

    formats = exports.FORMATS
    similarities = CONTROLS["similarity"].choices  # type: ignore[attr-defined]
    algorithms = CONTROLS["algorithm"].choices  # type: ignore[attr-defined]

    def __init__(self, collection: Collection, state: State, *, facets: bool = False) -> None:
        left = state.outer()
        outer = Explorer(collection, left) if left else None
        if outer and outer.folders.lost:  # show the list that had the category, and say so
            state, outer = outer.state, outer.outer
        self.collection, self.state, self.question = collection, state, state.question()
        self.outer = outer
        if outer:
            topics = (*outer.question.topics, *outer.topics())
            self.question = replace(
                self.question, among=outer.answer.widened(outer.chosen), topics=topics
            )
        self.answer = Answer(collection, self.question, facets=facets)
        self.found = self.answer.found
        self.folders = Folders(
            self.answer.categories, len(self.answer.keys), state.all("cat"), state.all("not")
        )
        self.homes = self.folders.homes()
        self.chosen = self.folders.positions()
        for term in state.all("term"):
            self.chosen = self.answer.mentioning(term, self.chosen)
        self.is_narrowed = bool(self.folders.chosen or self.folders.left_out or state.all("term"))
        unwanted = {folder.label for folder in self.folders.left_out}
        phrases = [*(p for f in self.folders.chosen for p in f.phrases), *state.all("term")]
        self.phrases = [phrase for phrase in dict.fromkeys(phrases) if phrase not in unwanted]
        # Choosing a category orders what is already there; otherwise the order picks the results.
        self.order_name = "order" if self.folders.chosen else "sort"
        self.order = state.controls[self.order_name] or self.question.sort
        self.positions = self._in_order(self.chosen)
        self.export_stem = reverse("results-export", args=[collection.name, "x"]).removesuffix("x")

    def export_query(self) -> str:
        """Return the parameters of what is shown, which are without any category that is gone."""
        kept = {"cat": self.folders.chosen, "not": self.folders.left_out}
        paths = {name: [folder.path for folder in folders] for name, folders in kept.items()}
        return self.state.link(**paths, term=self.state.all("term")).removeprefix(self.state.path)

    def limits(self) -> list[tuple[int, str]]:
        return [(limit, f"Top {limit:,}") for limit in sorted({*LIMITS, self.question.limit})]

    def orders(self) -> list[tuple[str, str]]:
        dated = any(self.answer.dates) or self.question.sort != "relevance"
        offered = {"typical": self.folders.chosen, "newest": dated, "oldest": dated}
        return [(value, name) for value, name in ORDERS.items() if offered.get(value, True)]

    def _in_order(self, positions: list[int]) -> list[int]:
        if self.order == "typical":
            return positions
        positions = sorted(positions)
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
        # A document's page marks the query's words, and links back to this very page.
        here = self.state.link(page=self.state.controls["page"])
        rows, query = [], here.removeprefix(self.state.path)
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

    def topics(self) -> list[str]:
        """Return what all the chosen results are about. Several categories have no one label."""
        labels = [label for folder in self.folders.chosen for label in folder.phrases[:1]]
        return [*(labels if len(self.folders.chosen) == 1 else []), *self.state.all("term")]

    def choice_name(self) -> str:
        names = [*(folder.label for folder in self.folders.chosen), *self.state.all("term")]
        return ", ".join(names + [f"without {folder.label}" for folder in self.folders.left_out])

    def trail(self) -> list[tuple[str, str]]:
        """Return the name and address of each step from the query to where the reader is."""
        address = self.state.cleared()
        if not self.outer:
            return [(self.state.text or "All documents", address)]
        return [*self.outer.trail(), (self.outer.choice_name(), address)]

    def grain_links(self) -> list[str]:
        """Return the addresses for fewer and for more categories, empty at the scale's ends."""
        grain, usual = self.question.options.granularity, self.state.usual_grain
        return [
            self.state.link(grain=other - usual) if other in clustering.GRANULARITIES else ""
            for other in (grain - 1, grain + 1)
        ]
