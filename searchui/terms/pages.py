"""What the tree's page and a term's page show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import regex
from django.db.models import TextField, Value
from django.db.models.functions import Concat, Left, Substr

from clustering.text import fold
from hierarchy.links import ADDED
from hierarchy.statements import Reason
from hierarchy.tree import Tree
from searchui.errors import Unavailable
from searchui.index.snippets import Marked
from searchui.index.syntax import quote
from searchui.models import Collection
from searchui.models.documents import LEAD_LENGTH
from searchui.sources import retrieval
from searchui.sources.protocol import Question, ResultList
from searchui.sources.stored import StoredSource
from searchui.terms.trees import query_for
from searchui.topics.reading import topics_of
from searchui.topics.tree import Topic

MAX_WEAKER = 12
MAX_DOCUMENTS = 10
MAX_TOPICS = 6
_TOPIC_SAMPLE = 20_000  # of a term's documents
_PREVIEW = 8
_REACH = 220  # characters of a passage on each side of the place
_SENTENCE_END = regex.compile(r"(?<=\w{3}\W?\p{Sentence_Terminal})\s+|\n\s*\n")
_REASONS = {
    Reason.TITLE: "defined as one",
    Reason.ASIDE: "also called one in its definition",
    Reason.SENTENCE: "said to be one",
    Reason.EXAMPLE: "given as an example",
    Reason.FIELD: "defined within this field",
}


@dataclass(frozen=True)
class TermNode:
    name: str
    aliases: tuple[str, ...]
    documents: int
    narrower: int
    preview: list[str]  # the first narrower terms
    above: list[str]  # from the top down


@dataclass(frozen=True)
class Quotation:
    key: int
    title: str
    text: Marked


@dataclass(frozen=True)
class Explanation:
    """Why `term` stands under `concept`."""

    term: str
    concept: str
    score: float
    coverage: float
    stability: float
    together: int
    sections: int  # that mention the term
    reasons: list[str]
    passage: Quotation | None


class TopicUse(NamedTuple):
    topic: Topic
    documents: int  # of the topic that have the term


def count_documents(collection: Collection, tree: Tree, terms: Sequence[int]) -> list[int]:
    """Return how many documents the search for each term finds."""
    hierarchy = tree.hierarchy
    try:
        return retrieval.totals(collection, [query_for(*hierarchy.spellings(t)) for t in terms])
    except Unavailable:  # no search leads anywhere now, so the tree's own counts will do
        return hierarchy.documents[list(terms)].tolist()


def nodes(
    collection: Collection, tree: Tree, terms: Sequence[int], *, with_path: bool = False
) -> list[TermNode]:
    names = tree.hierarchy.names
    return [
        TermNode(
            names[term],
            tree.hierarchy.aliases[term],
            documents,
            tree.count_narrower(term),
            [names[below] for below in tree.narrower(term)[:_PREVIEW]],
            [names[above] for above in tree.paths(term, 1)[0][:-1]] if with_path else [],
        )
        for term, documents in zip(terms, count_documents(collection, tree, terms), strict=True)
    ]


def search(tree: Tree, typed: str) -> list[int]:
    """Return the terms that hold some text: an equal one, then those with a word that starts so."""
    hierarchy, wanted = tree.hierarchy, fold(" ".join(typed.split()))
    grades = {
        term: (term not in tree, f" {wanted}" not in f" {name}")
        for name, term in hierarchy.numbers.items()
        if wanted in name and term not in hierarchy.hidden
    }
    equal = hierarchy.find(typed)
    ordered = sorted(grades, key=grades.__getitem__)
    return list(dict.fromkeys(ordered if equal is None else [equal, *ordered]))


class TermPage:
    """One term's place in the tree, with the evidence for it."""

    def __init__(self, collection: Collection, tree: Tree, term: int) -> None:
        self.collection, self.tree, self.term = collection, tree, term
        self.hierarchy = tree.hierarchy
        self.name = self.hierarchy.names[term]
        self.aliases = self.hierarchy.aliases[term]
        self.query = query_for(*self.hierarchy.spellings(term))
        self.rank = int(self.hierarchy.ranks[term])

    @cached_property
    def documents(self) -> int:
        return count_documents(self.collection, self.tree, [self.term])[0]

    @property
    def paths(self) -> list[list[str]]:
        return [self._names(path[:-1]) for path in self.tree.paths(self.term) if len(path) > 1]

    @cached_property
    def broader(self) -> list[Explanation]:
        return [self._explain(self.tree.link(self.term, c)) for c in self.tree.broader(self.term)]

    def narrower(self, terms: Iterable[int]) -> list[Explanation]:
        return [self._explain(self.tree.link(term, self.term)) for term in terms]

    @cached_property
    def related(self) -> list[str]:
        return self._names(self.hierarchy.related_to(self.term))

    @cached_property
    def weaker(self) -> list[Explanation]:
        """The best links that the tree does not use."""
        links = self.hierarchy.links_of(self.term)
        unused = (link for link in links if link["concept"] not in self.tree.broader(link["term"]))
        return list(map(self._explain, islice(unused, MAX_WEAKER)))

    def passages(self) -> list[Quotation]:
        """Return the documents that a search for the term finds first."""
        query, keys = self.query, self._found.keys
        stored = self.collection.documents.filter(key__in=keys)
        rows = list(stored.values_list("key", "title", Left("text", 10 * LEAD_LENGTH)))
        rows.sort(key=lambda row: keys.index(row[0]))
        snippets = retrieval.snippets(self.collection, query, [text for *_, text in rows])
        return [Quotation(row[0], row[1], text) for row, text in zip(rows, snippets, strict=True)]

    def topics(self) -> list[TopicUse]:
        """Return the topics in which the term is common and which hold much of its use.

        None of them lies within another.
        """
        if (topics := topics_of(self.collection)) is None:
            return []
        counts = topics.counts(self._found.every(_TOPIC_SAMPLE), self._found.total)
        uses = [TopicUse(topics.by_id[id_], count) for id_, count in counts.items()]
        chosen: list[TopicUse] = []
        for use in sorted(uses, key=lambda use: -(use.documents**2) / use.topic.size):
            if not any(use.topic in t.path or t in use.topic.path for t, _ in chosen):
                chosen.append(use)
        return sorted(chosen[:MAX_TOPICS], key=lambda use: -use.documents)

    @cached_property
    def _found(self) -> ResultList:
        return StoredSource(self.collection).search(Question(self.query, MAX_DOCUMENTS))

    def _names(self, terms: Iterable[int]) -> list[str]:
        return [self.hierarchy.names[term] for term in terms]

    def _explain(self, link: np.void) -> Explanation:
        term, concept = self._names((link["term"], link["concept"]))
        return Explanation(
            term=term,
            concept=concept,
            score=float(link["score"]),
            coverage=float(link["coverage"]),
            stability=float(link["stability"]),
            together=int(link["together"]),
            sections=int(link["sections"]),
            reasons=_reasons(link),
            passage=self._quote(int(link["document"]), int(link["offset"]), term, concept),
        )

    def _quote(self, key: int, offset: int, term: str, concept: str) -> Quotation | None:
        """Read the sentence from its document, so that text deleted there is gone here too."""
        unchanged = self.collection.documents.filter(key=key, version__lte=self._version)
        whole = Concat(Left("title", LEAD_LENGTH), Value("\n\n"), "text", output_field=TextField())
        start = max(offset - _REACH, 0)
        row = unchanged.values_list("title", Substr(whole, start + 1, 2 * _REACH)).first()
        if row is None:
            return None
        sentence = _sentence(row[1], offset - start, is_cut=start > 0)
        marked = retrieval.mark(self.collection, quote(term), [sentence], [concept])
        return Quotation(key, row[0], marked[0])

    @cached_property
    def _version(self) -> int:
        built = Collection.objects.filter(pk=self.collection.pk)
        return built.values_list("term_tree__version", flat=True).first() or 0


def _sentence(window: str, place: int, is_cut: bool) -> str:
    """Return the sentence around a place, with an ellipsis where the window cuts it short."""
    breaks = [found.span() for found in _SENTENCE_END.finditer(window)]
    start = max((after for _, after in breaks if after <= place), default=0)
    end = min((before for before, _ in breaks if before > place), default=len(window))
    words = window[start:end].split()
    if is_cut and not start:
        words[:1] = ["…"] if len(words) > 2 else ["…", *words[:1]]
    if end == 2 * _REACH:
        words[-1:] = ["…"] if len(words) > 2 else [*words[-1:], "…"]
    return " ".join(words)


def _reasons(link: np.void) -> list[str]:
    counts = link["reasons"].tolist()
    reasons = ["added by staff"] if link["score"] == ADDED else []
    for reason, wording in _REASONS.items():
        if counts[reason]:
            reasons.append(f"{wording} ({counts[reason]:,}×)" if counts[reason] > 1 else wording)
    if counts[Reason.HEAD]:
        reasons.append("named after it")
    if not (link["sections"] or reasons):
        reasons.append("moved up from a hidden term")
    if link["coverage"]:
        reasons.append("found by the principal components")
    return reasons
