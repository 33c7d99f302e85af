"""Run a search, and answer what else is asked about its matches."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from clustering.text import Language
from searchui.errors import UserError
from searchui.index.corrections import correct
from searchui.index.engine import Order, Reader
from searchui.index.facets import Facet, Filters, count_dates, filter_queries, find_facets
from searchui.index.kept import BestPassage
from searchui.index.likeness import in_common
from searchui.index.meaning import VectorSource
from searchui.index.passages import Targets
from searchui.index.planning import MAX_TARGETS, Plan, plan
from searchui.index.profile import Profile, Stems
from searchui.index.ranges import order_of
from searchui.index.ranking import Ranker, Texts
from searchui.index.snippets import Highlighter
from searchui.index.tree import All, Fixed, Keys, Query

MAX_REFINEMENTS = 10
# How many of the chosen results stand for them all, and how many matches are compared with those.
TYPICAL_DOCUMENTS, COMPARED_DOCUMENTS = 30, 5000


@dataclass(frozen=True)
class Matches:
    """What a search found. Like its reader, it serves one request."""

    total: int
    keys: list[int]
    scores: list[float]
    full_matches: int  # how many of the total have every word; they come first
    near: frozenset[int]  # keys of those that are only near in meaning, and not in the total
    targets: Targets  # of a match's best passage
    _asked: Plan
    _unfiltered: Query
    _profile: Profile
    _reader: Reader = field(compare=False)
    _texts_of: Texts = field(compare=False)

    @property
    def partial(self) -> bool:
        return self.full_matches < self.total or bool(self.near)

    @property
    def words(self) -> list[str]:
        """Those asked for, as typed."""
        return [self._asked.text[word.start : word.end] for word in self._asked.words]

    @property
    def language(self) -> Language:
        return self._profile.language

    @property
    def version(self) -> int:
        """That of the collection when it was last indexed."""
        return self._reader.stamp.version

    def kept_passages(
        self, keys: Sequence[int], marked: Sequence[Stems] | None
    ) -> dict[int, BestPassage]:
        """Return the best passage of each of these documents whose passages the index keeps."""
        return self._reader.passages(keys, self.targets, marked)

    def highlighter(self, phrases: Sequence[str] = ()) -> Highlighter:
        """Return what marks the query's words, and `phrases`."""
        profile = self._profile
        return Highlighter(profile.language, self._asked.highlights, map(profile.stems, phrases))

    def correction(self) -> str | None:
        """Return the query with its spelling mended, or None if it seems right."""
        return correct(self._asked, self._profile, self._reader)

    def facets(
        self, filters: Filters, among: Sequence[int] | None = None, expanded: Collection[str] = ()
    ) -> list[Facet]:
        """Count the values of fields, under `filters`, in all matches or in the keys `among`."""
        query = self._unfiltered if among is None else Keys(tuple(among))
        return find_facets(query, filters, self._profile, self._reader, expanded)

    def dates(self, filters: Filters) -> dict[date, int]:
        """Count the filtered matches by their dates, as finely as their span calls for."""
        active = filter_queries(filters, self._profile).values()
        return count_dates(All((self._unfiltered, *active)), self._reader)

    def every(self, filters: Filters, limit: int) -> list[int]:
        """Return the keys of the filtered matches, or of `limit` that are spread over them."""
        active = filter_queries(filters, self._profile).values()
        return self._reader.search(All((self._unfiltered, *active)), limit, Order.SPREAD).keys

    def narrow(self, keys: Sequence[int], filters: Filters, sort: str) -> list[int]:
        """Return those of the keys that pass the filters, sorted by a date or number if asked."""
        query = All((Keys(tuple(keys)), *filter_queries(filters, self._profile).values()))
        return self._reader.search(query, max(len(keys), 1), order_of(sort, self._profile)).keys

    def further(self, chosen: list[int]) -> list[int]:
        """Return the matches beyond `keys` that are like the `chosen` ones.

        All matches are ranked by the words that the first chosen ones share. The listed ones show
        how far down that ranking holds: it is cut where the chosen lead the others by most.
        """
        texts = self._texts_of(chosen[:TYPICAL_DOCUMENTS])
        asked = {word.stem for word in self._asked.words}
        like = in_common(texts, asked, self._profile, self._reader)
        ranked = self._reader.search(All((Fixed(self._unfiltered), like)), COMPARED_DOCUMENTS).keys
        votes = dict.fromkeys(self.keys, -1) | dict.fromkeys(chosen, 1)
        cut = np.cumsum([0, *(votes.get(key, 0) for key in ranked)]).argmax()
        return [key for key in ranked[:cut] if key not in votes]


def search(
    reader: Reader,
    profile: Profile,
    texts_of: Texts,
    text: str,
    *,
    limit: int,
    refinements: Sequence[str] = (),
    among: tuple[int, ...] | None = None,
    alternatives: Sequence[str] = (),
    filters: Filters | None = None,
    sort: str = "relevance",
    vectors: VectorSource | None = None,
) -> Matches:
    """Search for `text`, or for a phrase of `alternatives`, within refinements and filters."""
    order = order_of(sort, profile)
    if len(refinements) > MAX_REFINEMENTS:
        raise UserError(f"A search can be narrowed {MAX_REFINEMENTS} times.")
    asked = plan(text, profile, reader, alternatives)
    within = tuple(plan(refinement, profile, reader).strict for refinement in refinements)
    filtered = tuple(map(Fixed, filter_queries(filters or {}, profile).values()))
    is_overview = not within and not asked.words  # nothing to rank by
    if among is not None:
        within += (Keys(among),)
    if is_overview and order == Order.RELEVANCE:
        order = Order.SPREAD

    ranking = Ranker(asked, within + filtered, profile, reader, texts_of, vectors).rank(
        limit, order
    )
    unfiltered = All((ranking.query, *within))
    others = [*map(profile.stems, refinements), *map(profile.stems, alternatives[:MAX_TARGETS])]
    targets = asked.targets(profile, others)
    found = *ranking.hits, ranking.full_matches, ranking.near
    return Matches(*found, targets, asked, unfiltered, profile, reader, texts_of)
