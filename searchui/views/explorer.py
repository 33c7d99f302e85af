"""What the search page shows for a state, in the shapes that its templates want."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.paginator import Page, Paginator
from django.urls import reverse

import clustering
from hierarchy.panel import TermPanel
from searchui.index.facets import Facet
from searchui.ingest import iso_date
from searchui.models import Collection
from searchui.search import answers, exports, timeline, treemap
from searchui.search.choosing import Selection
from searchui.search.digging import dig
from searchui.search.folders import OTHER, Folder
from searchui.sources.protocol import MAX_LIMIT, Result
from searchui.sources.registry import source_of
from searchui.views.state import CONTROLS, ORDERS, PAGE_SIZE, State
from searchui.views.topic_filter import TopicFilter, topic_filter

LIMITS = (100, 200, 500, 1000, 2000, MAX_LIMIT)


@dataclass(frozen=True)
class ResultRow:
    """A result with its category, and the reason for that if the reader asked."""

    result: Result
    address: str
    home: Folder | None
    details: list[Any]
    why: list[str] | None

    @property
    def host(self) -> str:
        return re.split("[/?#]", self.result.url)[2].rpartition("@")[2].removeprefix("www.")


@dataclass(frozen=True)
class Explorer:
    collection: Collection
    state: State
    selection: Selection
    outer: list[tuple[State, Selection]]  # where the reader dug in, from the query on

    formats = exports.FORMATS
    similarities = CONTROLS["similarity"].choices  # type: ignore[attr-defined]
    algorithms = CONTROLS["algorithm"].choices  # type: ignore[attr-defined]

    @property
    def order_name(self) -> str:
        """With a choice, the order is of what is already there; otherwise it picks the results."""
        return "order" if self.state.has_choice else "sort"

    @cached_property
    def export_stem(self) -> str:
        return reverse("results-export", args=[self.collection.name, "x"]).removesuffix("x")

    def export_query(self) -> str:
        """Return the parameters of what is shown, which are without any category that is gone."""
        kept = {"cat": self.selection.folders.chosen, "not": self.selection.folders.left_out}
        paths = {name: [folder.path for folder in folders] for name, folders in kept.items()}
        return self.state.link(**paths, term=self.state.all("term")).removeprefix(self.state.path)

    def limits(self) -> list[tuple[int, str]]:
        answer = self.selection.answer
        possible = (limit for limit in LIMITS if limit <= answer.found.most_listed)
        limits = sorted({*possible, answer.question.limit})
        return [(limit, f"Top {limit:,}") for limit in limits]

    def orders(self) -> list[tuple[str, str]]:
        answer = self.selection.answer
        dated = any(answer.dates) or answer.question.sort in ("newest", "oldest")
        offered = {"typical": self.selection.folders.chosen, "newest": dated, "oldest": dated}
        numbers = [name for name, kind in answer.found.ranged.items() if kind == "number"]
        return [(value, name) for value, name in ORDERS.items() if offered.get(value, True)] + [
            (f"{end}:{name}", f"{end.capitalize()} {name}")
            for name in numbers
            for end in ("highest", "lowest")
        ]

    def facets(self) -> list[Facet]:
        """Count what a click would give: of the chosen results, or else of all matches."""
        answer, expanded = self.selection.answer, self.state.all("all")
        found, listing = answer.found, answer.question.filters
        if self.state.has_choice:
            among = answer.keys_at(self.selection.unfiltered)
            facets = found.facets(self.selection.choice.filters, among, expanded)
            # A second value of a keyword that picked the list would be of results outside it.
            facets = [f for f in facets if f.field not in listing or f.field in found.ranged]
        else:
            facets = found.facets(listing, expanded=expanded)
        # A field such as "date (as written)" only says the years again.
        years = next((set(f.choices) for f in facets if f.field == "date"), None)
        return [f for f in facets if f.field == "date" or set(f.choices) != years]

    @cached_property
    def topic_filter(self) -> TopicFilter | None:
        return topic_filter(self.collection, self.state, self.selection)

    def ranged_fields(self) -> list[str]:
        """Return the fields that filter by range, numbers first."""
        answer = self.selection.answer
        dated = any(answer.dates) or "date" in answer.question.filters
        ranged = answer.found.ranged
        return sorted(
            (f for f in ranged if f != "date" or dated), key=lambda f: ranged[f] == "date"
        )

    @cached_property
    def page(self) -> Page:
        return Paginator(self.selection.positions, PAGE_SIZE).get_page(self.state.controls["page"])

    def rows(self) -> list[ResultRow]:
        # A document's page marks the query's words, and links back to this very page.
        query = self.state.link(page=self.state.controls["page"]).removeprefix(self.state.path)
        rows, selection = [], self.selection
        results = answers.read(selection.answer, list(self.page), selection.phrases)
        for position, result in results.items():
            home = next((f for f in selection.homes[position] if f.path != OTHER), None)
            why = None
            if home and result.key == self.state.controls["why"]:
                why = answers.why(selection.answer, position, home.positions)
            values = {"date": iso_date(result.date, result.date_precision), **result.fields}
            names = dict.fromkeys(["date", *self.collection.shown_fields])
            details = [values[name] for name in names if values.get(name) not in (None, "")]
            if (number := selection.order.partition(":")[2]) in result.fields:
                details.append(f"{number}: {result.fields[number]}")
            address = f"{own}{query}" if (own := result.address) else result.url
            rows.append(ResultRow(result, address, home, details, why))
        return rows

    def terms(self) -> TermPanel | None:
        return answers.term_panel(self.selection.answer, self.selection.members)

    def tiles(self) -> list[treemap.Tile]:
        return treemap.layout(self.selection.folders.top)

    def bars(self) -> list[timeline.Bar]:
        answer = self.selection.answer
        if not any(answer.dates):
            return []
        if self.state.has_choice or "date" not in answer.found.ranged:
            return timeline.spread(answer.dates, self.selection.members)
        return timeline.spread_of_matches(answer.found.dates(), answer.dates)

    def trail(self) -> list[tuple[str, str]]:
        """Return the name and address of each step from the query to where the reader is."""
        names = [self.state.text or "All documents", *(left.name for _, left in self.outer)]
        states = [*(state for state, _ in self.outer), self.state]
        return [
            (name, self.state.back_to(state)) for name, state in zip(names, states, strict=True)
        ]

    def grain_links(self) -> list[str]:
        """Return the addresses for fewer and for more categories, empty at the scale's ends."""
        grain, usual = self.selection.answer.question.options.granularity, self.state.usual_grain
        return [
            self.state.link(grain=other - usual) if other in clustering.GRANULARITIES else ""
            for other in (grain - 1, grain + 1)
        ]


def explore(collection: Collection, state: State) -> Explorer:
    """Where a category that was dug into is gone, show the list that had it."""
    states = state.steps()
    trail = dig(source_of(collection), [(step.question(), step.choice()) for step in states])
    *outer, (state, selection) = zip(states, trail, strict=False)
    return Explorer(collection, state, selection, outer)
