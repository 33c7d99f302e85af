"""Results from a collection's own documents and index."""

import datetime
import json
from collections import abc
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from clustering import Options
from hierarchy.panel import TermPanel
from searchui import terms
from searchui.derived.indexing import profile_of
from searchui.derived.nearest import StoredVectors
from searchui.index.facets import Facet, Filters, field_kinds
from searchui.index.fields import ORDERED_KINDS
from searchui.index.kept import BestPassage
from searchui.index.likeness import SAMPLE_LENGTH
from searchui.index.outline import whole_text
from searchui.index.searching import Matches, search
from searchui.index.syntax import quote
from searchui.loading import originals
from searchui.models import Collection
from searchui.models.documents import LEAD_LENGTH
from searchui.models.rows import read_rows
from searchui.sources.evidence import evidence_of
from searchui.sources.leads import read_leads
from searchui.sources.passages import BestPassages
from searchui.sources.protocol import (
    ClusterArguments,
    Leads,
    Question,
    Result,
    ResultList,
    ResultSource,
)
from searchui.sources.retrieval import open_index, read_query
from searchui.topics.reading import require_topics, topics_of


@dataclass(frozen=True)
class StoredSource(ResultSource):
    collection: Collection

    def search(self, question: Question) -> "StoredResults":
        """Empty text matches all documents, in an evenly spread order."""
        collection = self.collection
        narrower = _narrower(collection, question.text) if question.narrower else []
        matches = search(
            *open_index(collection),
            partial(_samples, collection),
            question.text,
            limit=question.limit,
            refinements=list(map(quote, question.within)),
            among=_allowed(collection, question),
            alternatives=narrower,
            filters=question.filters,
            sort=question.sort,
            vectors=StoredVectors(collection) if collection.model else None,
        )
        return StoredResults(collection, question, matches, narrower)


class StoredResults(ResultList):
    def __init__(
        self, collection: Collection, question: Question, matches: Matches, narrower: list[str]
    ) -> None:
        self._collection, self._question = collection, question
        self._matches, self._narrower = matches, narrower
        self._passages = BestPassages(collection, matches)
        self.total, self.keys, self.scores = matches.total, matches.keys, matches.scores
        self.words, self.partial = matches.words, matches.partial
        self.near = matches.near
        self.stamp = collection.uid, collection.version, collection.revision
        kinds = field_kinds(profile_of(collection))
        self.ranged = {name: kind for name, kind in kinds.items() if kind in ORDERED_KINDS}

    def leads(self, keys: Sequence[int]) -> Leads:
        return read_leads(self._collection, keys, self._passages)

    def read(self, keys: Sequence[int], phrases: Sequence[str] = ()) -> list[Result]:
        columns = "record_id", "title", "url", "date", "date_precision", "fields", "version"
        highlighter = self._matches.highlighter([*phrases, *self._narrower])
        kept = self._passages.kept(keys, highlighter.targets)
        length = 0 if len(kept) == len(keys) else LEAD_LENGTH
        rows = read_rows(self._collection, keys, *columns, text_length=length)
        best = self._passages.of(rows, kept)
        found = [best.get(row.key) or BestPassage(whole_text(row.text)) for row in rows]
        excerpts = highlighter.excerpts([row.title for row in rows], found)
        topics = topics_of(self._collection)
        homes = dict(zip(keys, topics.of(keys), strict=True)) if topics else {}
        scores = dict(zip(self.keys, self.scores, strict=True))
        links = originals.links(self._collection, keys)
        downloads = originals.downloads(self._collection, keys)
        fields = json.loads(f"[{','.join(row.fields for row in rows)}]")  # a call costs the most
        return [
            Result(
                key=row.key,
                id=row.record_id,
                title=excerpt.title,
                snippet=excerpt.snippet,
                heading=excerpt.heading,
                page=each.passage.page,
                url=row.url or links.get(row.key, ""),
                download=downloads.get(row.key, ""),
                date=row.date,
                date_precision=row.date_precision,
                fields=values,
                score=scores[row.key],
                near=row.key in self.near,
                topic=homes.get(row.key),
                collection=self._collection.name,
            )
            for row, each, excerpt, values in zip(rows, found, excerpts, fields, strict=True)
        ]

    def texts(self, keys: Sequence[int], length: int) -> dict[int, str]:
        return {row.key: row.text for row in read_rows(self._collection, keys, text_length=length)}

    def evidence(self, leads: Leads, options: Options) -> ClusterArguments:
        return evidence_of(self._collection, leads.analysis, options, leads.keys, leads.far)

    def facets(
        self,
        filters: Filters,
        among: Sequence[int] | None = None,
        expanded: abc.Collection[str] = (),
    ) -> list[Facet]:
        return self._matches.facets(filters, among, expanded)

    def dates(self) -> dict[datetime.date, int]:
        return self._matches.dates(self._question.filters)

    def narrow(self, keys: Sequence[int], filters: Filters, sort: str = "relevance") -> list[int]:
        return self._matches.narrow(keys, filters, sort)

    def every(self, limit: int) -> list[int]:
        if self.total == len(self.keys) <= limit and not self.near:
            return self.keys
        return self._matches.every(self._question.filters, limit)

    def further(self, chosen: list[int]) -> list[int]:
        return self._matches.further(chosen)

    def correction(self) -> str | None:
        return self._matches.correction()

    def terms(self, subject: str, leads: Leads, overview: bool = False) -> TermPanel | None:
        return terms.around(self._collection, subject, leads.analysis, overview)

    def mentioning(self, term: str, keys: Sequence[int]) -> set[int]:
        leads = self.leads(keys)
        return {leads.keys[row] for row in terms.mentioning(self._collection, term, leads.analysis)}


def _narrower(collection: Collection, text: str) -> list[str]:
    """The term is what the query's words are, whatever it excludes."""
    words = read_query(collection, text)[0].words
    return terms.narrower_terms(collection, " ".join(text[w.start : w.end] for w in words))


def _allowed(collection: Collection, question: Question) -> tuple[int, ...] | None:
    """The index knows nothing of topics, so that an edit takes effect at once."""
    if question.topic is None:
        return question.among
    topics = require_topics(collection)
    keys = topics.keys[topics.rows_in(topics.require(question.topic))].tolist()
    return tuple(keys if question.among is None else sorted({*keys} & {*question.among}))


def _samples(collection: Collection, keys: list[int]) -> list[str]:
    rows = read_rows(collection, keys, "title", text_length=SAMPLE_LENGTH)
    return [f"{row.title}\n\n{row.text}" for row in rows]
