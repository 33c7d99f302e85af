"""A search from end to end: the result list, its categories and its terms."""

import datetime
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.core.cache import cache

import clustering
from hierarchy.panel import TermPanel
from searchui import __version__, terms
from searchui.errors import UserError
from searchui.index.snippets import Marked
from searchui.models import Collection
from searchui.search.categorising import with_word_lists
from searchui.sources import embeddings, retrieval
from searchui.sources.leads import Leads, read_leads, read_rows

DEFAULT_LIMIT = 200
MAX_LIMIT = 5000
# A snippet is cut from this much of a text, so that a page of books is as quick as any other.
SNIPPET_REACH = 100_000

T = TypeVar("T")
_Categorised = tuple[
    list[int], list[datetime.date | None], list[clustering.Category], TermPanel | None
]


@dataclass(frozen=True)
class Question:
    """What is asked. A result must also hold each phrase in `within`.

    Digging in keeps to the keys `among`, and `topics` name what those have in common.
    """

    text: str = ""
    limit: int = DEFAULT_LIMIT
    within: tuple[str, ...] = ()
    narrower: bool = False
    filters: Mapping[str, Sequence[str]] = field(default_factory=dict)
    sort: str = "relevance"
    options: clustering.Options = field(default_factory=clustering.Options)
    among: tuple[int, ...] | None = None
    topics: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= MAX_LIMIT:
            raise UserError(f"The limit must be from 1 to {MAX_LIMIT:,}.")


@dataclass(frozen=True)
class Result:
    position: int
    key: int
    id: str
    title: Marked
    snippet: Marked
    url: str
    date: datetime.date | None
    fields: dict[str, Any]
    score: float

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "key": self.key,
            "title": self.title.text,
            "url": self.url,
            "snippet": self.snippet.text,
            "score": self.score,
            "date": self.date and self.date.isoformat(),
            "fields": self.fields,
        }


class Answer:
    """A result list with its categories and terms, which any process may have cached.

    Positions count from 0 in the order of the list.
    """

    def __init__(self, collection: Collection, question: Question, *, facets: bool = False) -> None:
        self.collection, self.question = collection, question
        self.narrower = terms.narrower_terms(collection, question.text) if question.narrower else []
        self.found = retrieval.retrieve(
            collection,
            question.text,
            limit=question.limit,
            refinements=list(map(retrieval.quote, question.within)),
            among=question.among,
            alternatives=self.narrower,
            filters=question.filters,
            sort=question.sort,
            facets=facets,
        )
        self._scores = dict(zip(self.found.keys, self.found.scores, strict=True))
        self._steps = [*question.within, *question.topics]
        # What every result has in common tells none of them apart.
        self._asked = " ".join([*self.found.words, *self._steps])
        self._is_overview = not (self._asked or question.filters or question.among)
        self.keys, self.dates, self.categories, self._terms = self._cached(
            self._categorise, self.found.keys, question.options, self._is_overview
        )

    @property
    def scores(self) -> list[float]:
        return [self._scores[key] for key in self.keys]

    def terms(self, positions: Sequence[int]) -> TermPanel | None:
        """Return the query's neighbours, and the part of the tree that these results use."""
        if len(positions) == len(self.keys):
            return self._terms
        keys = [self.keys[position] for position in sorted(positions)]
        return self._cached(lambda: self._around(read_leads(self.collection, keys)), keys)

    def why(self, position: int, category: Sequence[int]) -> list[str]:
        """Return the phrases that a result shares with the others in its category."""
        leads = read_leads(self.collection, self.keys)
        if leads.keys != self.keys:
            return []
        options = with_word_lists(self.question.options, self.collection)
        return clustering.shared_phrases(leads.analysis, position, category, self._asked, options)

    def mentioning(self, term: str, positions: Sequence[int]) -> list[int]:
        """Return those of the results that mention a term."""
        keys, _, analysis = read_leads(self.collection, [self.keys[at] for at in positions])
        found = {keys[row] for row in terms.mentioning(self.collection, term, analysis)}
        return [at for at in positions if self.keys[at] in found]

    def widened(self, positions: Sequence[int]) -> tuple[int, ...]:
        """Return the keys of these results, and of the matches below the limit that are alike."""
        keys, found = [self.keys[position] for position in positions], self.found
        inputs = keys, found.keys, found.total, self.question
        return (*keys, *self._cached(lambda: found.further(keys), *inputs))

    def results(self, positions: Sequence[int], phrases: Sequence[str] = ()) -> list[Result]:
        """Return the results, with the query's words and `phrases` marked."""
        wanted = {self.keys[position]: position for position in positions}
        columns = f"record_id, title, substr(text, 1, {SNIPPET_REACH}), url, date, fields"
        rows = read_rows(self.collection, list(wanted), columns)
        highlighter = self.found.highlighter([*phrases, *self.narrower, *self._steps])
        titles = highlighter.mark([row[2] for row in rows])
        snippets = highlighter.snippets([row[3] for row in rows])
        results = []
        for row, title, snippet in zip(rows, titles, snippets, strict=True):
            key, id_, _, _, url, date, fields = row
            details = url, date, json.loads(fields), self._scores[key]
            results.append(Result(wanted[key], key, id_, title, snippet, *details))
        return results

    def as_json(self) -> dict[str, Any]:
        """Return the object that the search API and `search --json` give."""
        results = self.results(range(len(self.keys)))
        if len(results) != len(self.keys):  # deleted this instant: the positions would be off
            self.keys, self.dates, self.categories, self._terms = self._categorise()
            return self.as_json()
        return {
            "total": self.found.total,
            "partial": self.found.partial,
            "results": [result.as_json() for result in results],
            "clusters": [category.as_dict() for category in self.categories],
        }

    def _categorise(self) -> _Categorised:
        collection = self.collection
        keys, dates, analysis = leads = read_leads(collection, self.found.keys)
        options = with_word_lists(self.question.options, collection)
        found = embeddings.vectors(collection, keys) or terms.concept_vectors(collection, analysis)
        categories = clustering.cluster(
            analysis, self._asked, options=options, vectors=[found] if found else []
        )
        return keys, dates, categories, self._around(leads, self._is_overview)

    def _around(self, leads: Leads, overview: bool = False) -> TermPanel | None:
        subject = self._steps[-1] if self._steps else self._asked
        return terms.around(self.collection, subject, leads.analysis, overview)

    def _cached(self, compute: Callable[[], T], *inputs: object) -> T:
        collection = self.collection
        state = collection.uid, collection.version, collection.revision, self._asked, self._steps
        # Entries are pickles, which another release may not be able to read.
        name = f"search:{__version__}:{hashlib.sha256(ascii([state, inputs]).encode()).hexdigest()}"
        if (kept := cache.get(name)) is not None:
            return kept[0]
        value = compute()
        with suppress(OSError):  # a full disk must not stop searches
            cache.set(name, [value])
        return value
