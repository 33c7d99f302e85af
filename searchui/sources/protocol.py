"""What a source of results is asked, and what it has to give."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NotRequired, Protocol, TypedDict

import numpy as np
from django.urls import reverse

from clustering import Options, Vocabulary
from clustering.text import Analysis
from hierarchy.panel import TermPanel
from searchui.errors import UserError
from searchui.index.facets import Facet, Filters
from searchui.index.snippets import NO_TEXT, Marked
from searchui.ingest.dates import Period
from searchui.topics.listing import topic_ids
from searchui.topics.tree import Topic

DEFAULT_LIMIT = 200
MAX_LIMIT = 5000


@dataclass(frozen=True)
class Question:
    """What is asked. A result must also hold each phrase in `within`.

    `sort` is "relevance", "newest", "oldest", "highest:FIELD" or "lowest:FIELD".
    Digging in keeps to the keys `among`, and `subjects` name what those have in common.
    """

    text: str = ""
    limit: int = DEFAULT_LIMIT
    within: tuple[str, ...] = ()
    narrower: bool = False
    filters: Filters = field(default_factory=dict)
    sort: str = "relevance"
    options: Options = field(default_factory=Options)
    among: tuple[int, ...] | None = None
    subjects: tuple[str, ...] = ()
    topic: int | None = None  # the id of the collection's topic that results must be in

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= MAX_LIMIT:
            raise UserError(f"The limit must be from 1 to {MAX_LIMIT:,}.")


class Result(NamedTuple):
    key: int
    id: str
    title: Marked
    snippet: Marked
    url: str
    date: datetime.date | None
    fields: dict[str, Any]
    score: float
    collection: str = ""  # the name of the one that stores it, if any does
    date_precision: str = "day"
    download: str = ""  # the address of its file on this site, if readers may have that
    heading: Marked = NO_TEXT  # of the snippet's passage
    page: int = 0  # likewise, if the text has pages
    near: bool = False  # it is no match, but near in meaning
    topic: Topic | None = None  # the finest of the collection's that holds it

    @property
    def address(self) -> str:
        """That of its page on this site, if it has one."""
        return reverse("document", args=[self.collection, self.key]) if self.collection else ""

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "key": self.key,
            "title": self.title.text,
            "url": self.url,
            "snippet": self.snippet.text,
            "heading": self.heading.text,
            "page": self.page or None,
            "near": self.near,
            "score": self.score,
            "date": self.date and self.date.isoformat(),
            "date_precision": self.date and self.date_precision,
            "fields": self.fields,
            **topic_ids(self.topic),
        }


class Leads(NamedTuple):
    """What is categorised of some results: a row of the analysis for each key."""

    keys: list[int]
    dates: list[Period | None]
    analysis: Analysis
    far: frozenset[int] = frozenset()  # keys whose row is a passage far from their opening


class ClusterArguments(TypedDict):
    """Keyword arguments of `clustering.cluster`."""

    options: Options
    vocabulary: NotRequired[Vocabulary | None]
    embeddings: NotRequired[np.ndarray | None]


class ResultList(Protocol):
    """A source's reply to one question, for one request.

    A key names a result, and the same one whenever the question is asked again. The members that
    have a default are what a source may lack.
    """

    total: int  # of all matches, listed or not
    keys: list[int]
    scores: list[float]
    words: list[str]  # those of the query, without its syntax
    most_listed: int = MAX_LIMIT  # whatever the limit
    partial: bool = False  # some results lack a word of the query
    near: frozenset[int] = frozenset()  # keys that are listed for their meaning, beyond the total
    # Differs whenever the same keys might get other categories. With None, nothing is cached.
    stamp: object = None
    # The fields that filter by range, each with "date" or "number". Numbers also sort.
    ranged: Mapping[str, str] = {}

    def leads(self, keys: Sequence[int]) -> Leads:
        """Analyse results, in order. Here and in `read`, any that is gone is left out."""

    def read(self, keys: Sequence[int], phrases: Sequence[str] = ()) -> list[Result]:
        """Return results in order, with the query's words and `phrases` marked."""

    def texts(self, keys: Sequence[int], length: int) -> dict[int, str]:
        """Return the start of each one's text, if the source has more of it than a snippet."""
        return {}

    def evidence(self, leads: Leads, options: Options) -> ClusterArguments:
        """Return what the source knows of these results beyond their words."""
        return {"options": options}

    def facets(
        self, filters: Filters, among: Sequence[int] | None = None, expanded: Collection[str] = ()
    ) -> list[Facet]:
        """Count the values of fields in all matches, or in the keys `among`.

        `filters` stand in for the question's. The fields in `expanded` list many values.
        """
        return []

    def dates(self) -> Mapping[datetime.date, int]:
        """Count all matches by day, or if they span many years, at the first day of each year."""
        return {}

    def narrow(self, keys: Sequence[int], filters: Filters, sort: str = "relevance") -> list[int]:
        """Return those of the keys that pass the filters, sorted by a number if `sort` says so."""
        raise UserError("These results cannot be filtered, or sorted by a field.")

    def every(self, limit: int) -> list[int]:
        """Return the keys of all the matches, or of `limit` that are spread evenly over them."""
        return self.keys[:limit]

    def further(self, chosen: list[int]) -> list[int]:
        """Return the keys of matches beyond the list that are like the `chosen` ones."""
        return []

    def correction(self) -> str | None:
        """Return the query with its spelling mended, or None if it seems right."""
        return None

    def terms(self, subject: str, leads: Leads, overview: bool = False) -> TermPanel | None:
        """Return a subject's neighbours in the term tree, and the part that these results use."""
        return None

    def mentioning(self, term: str, keys: Sequence[int]) -> set[int]:
        """Return the keys of the results that mention a term of the tree."""
        return set()


class ResultSource(Protocol):
    """Making one costs nothing."""

    def search(self, question: Question) -> ResultList:
        """Find the best results, or raise UserError or Unavailable."""
