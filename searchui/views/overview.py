"""What the overview shows of a collection, a topic, a search's matches or a region of the map."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np
from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.urls import reverse

from searchui.errors import UserError
from searchui.ingest import iso_date
from searchui.models import Collection
from searchui.models.rows import read_rows
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource
from searchui.topics.chart import MAX_POINTS, Box, Chart, MapDrawing, chart_of, rows_within
from searchui.topics.reading import topics_of
from searchui.topics.tree import Topic, Topics
from searchui.views.state import PAGE_SIZE

PHRASES, EXAMPLES = 4, 2  # on a topic's card
_CANDIDATES = 12  # the most typical may be copies, or have nothing of the labels
RANKED = 1000  # of a search's matches, to take examples from
OPENING, REPEAT_REACH = 220, 60


class Listed(NamedTuple):
    """A document in a list."""

    key: int
    title: str
    opening: str
    date: str
    topic: Topic | None

    @property
    def gist(self) -> str:
        """The title, with the opening where that adds to it. "Junk" says little alone."""
        if " " in self.title and self.title.casefold() in self.opening[:REPEAT_REACH].casefold():
            return self.title
        title = "" if self.opening.startswith(self.title) else self.title
        return " – ".join(filter(None, [title, self.opening]))


class TopicCard(NamedTuple):
    topic: Topic
    matches: int | None  # of the search, if there is one
    length: float  # of its bar, in hundredths of the longest
    examples: list[Listed]

    @property
    def phrases(self) -> list[str]:
        """The topic's own, and then its largest subtopics' names. New has only those."""
        topic = self.topic
        phrases = [*topic.phrases, *(child.name.partition(", ")[0] for child in topic.children)]
        return [each for each in dict.fromkeys(phrases) if each not in topic.name][:PHRASES]


class Lit(NamedTuple):
    """A search's matches: all that are on the map, and the best in their order."""

    total: int
    keys: np.ndarray
    best: np.ndarray


@dataclass
class Overview:
    collection: Collection
    topics: Topics
    focus: Topic | None
    query: str = ""
    lit: Lit | None = None
    region: Box | None = None
    page_number: str | None = None
    problem: UserError | None = None

    @cached_property
    def chart(self) -> Chart:
        return chart_of(self.topics)

    @cached_property
    def root(self) -> str:
        """A topic's address is this and its id."""
        return reverse("topics", args=[self.collection.name])

    @cached_property
    def documents_root(self) -> str:
        return reverse("document", args=[self.collection.name, 0]).removesuffix("0/")

    @property
    def path(self) -> str:
        return f"{self.root}{self.focus.id}/" if self.focus else self.root

    @property
    def kept(self) -> str:
        """The part of the address that goes along to another topic."""
        return f"?{urlencode({'q': self.query})}" if self.query else ""

    @property
    def search(self) -> str:
        """The parameters that give the same documents on other pages."""
        asked = {"q": self.query, "topic": str(self.focus.id) if self.focus else ""}
        return urlencode({name: value for name, value in asked.items() if value})

    @property
    def results_address(self) -> str:
        """Where the same documents are categorised and filtered."""
        return f"{self.collection.get_absolute_url()}?{self.search or 'view=folders'}"

    @property
    def subtopics(self) -> list[Topic]:
        return self.focus.children if self.focus else self.topics.top

    @property
    def unplaced(self) -> int:
        return len(self.topics.keys) - sum(topic.size for topic in self.topics.top)

    def cards(self) -> list[TopicCard]:
        topics, lit = self.topics, self.lit
        counts = topics.counts(lit.keys, lit.total) if lit else {t.id: t.size for t in topics}
        ordered = lit.best if lit else topics.keys[topics.typical_order]
        homes = topics.homes_of(ordered) if lit else topics.homes[topics.typical_order]
        owners = topics.among(self.subtopics, homes)
        wanted = {t: ordered[owners == t.id][:_CANDIDATES].tolist() for t in self.subtopics}
        lines = {
            line.key: line
            for line in lines_of(self.collection, [k for ks in wanted.values() for k in ks])
        }
        longest = max((counts.get(topic.id, 0) for topic in self.subtopics), default=0) or 1
        cards = []
        for topic, keys in wanted.items():
            candidates = [lines[key] for key in keys if key in lines]
            count = counts.get(topic.id, 0)
            examples = _examples(candidates, [] if lit else topic.labels)
            cards.append(TopicCard(topic, count if lit else None, 100 * count / longest, examples))
        return sorted(cards, key=lambda card: -card.length) if lit else cards

    @cached_property
    def listed(self) -> np.ndarray:
        """The keys of the documents to list: a region's, a topic's, or none."""
        topics = self.topics
        if not self.region and (self.lit or not self.focus):
            return self.lit.best if self.lit and self.focus else topics.keys[:0]
        rows = rows_within(topics, self.region) if self.region else np.arange(len(topics.keys))
        if self.focus:
            rows = rows[topics.among([self.focus], topics.homes[rows]) == self.focus.id]
        keys = topics.keys[topics.typical_first(rows)]
        return keys[np.isin(keys, self.lit.keys)] if self.lit else keys

    @cached_property
    def page(self) -> Page:
        keys: Any = self.listed
        return Paginator(keys, PAGE_SIZE).get_page(self.page_number)

    def lines(self) -> list[Listed]:
        return lines_of(self.collection, list(map(int, self.page)))

    def shares(self) -> list[tuple[Topic, int]]:
        """Count the listed documents in each topic, the most first."""
        counts = self.topics.counts(self.listed)
        found = [(topic, counts[topic.id]) for topic in self.subtopics if topic.id in counts]
        return sorted(found, key=lambda pair: -pair[1])

    def lit_bits(self) -> str:
        return self.chart.lit(self.lit.keys) if self.lit else ""

    def drawing(self) -> MapDrawing:
        return self.chart.drawing(self.focus, self.lit.keys if self.lit else None)


def lines_of(collection: Collection, keys: list[int]) -> list[Listed]:
    columns = "title", "date", "date_precision"
    rows = read_rows(collection, keys, *columns, text_length=OPENING)
    topics = topics_of(collection)
    homes = topics.of([row.key for row in rows]) if topics else [None] * len(rows)
    return [
        Listed(
            row.key,
            row.title[:OPENING],
            _opening(row.text),
            iso_date(row.date, row.date_precision) or "",
            topic,
        )
        for row, topic in zip(rows, homes, strict=True)
    ]


def survey(
    collection: Collection, topics: Topics, focus: Topic | None, parameters: QueryDict
) -> Overview:
    query, region = parameters.get("q", "").strip(), _box(parameters.get("region", ""))
    overview = Overview(collection, topics, focus, query, None, region, parameters.get("page"))
    if query:
        question = Question(query, RANKED, topic=focus.id if focus else None)
        try:
            found = StoredSource(collection).search(question)
            if found.total:
                overview.lit = Lit(
                    found.total, np.array(found.every(MAX_POINTS)), np.array(found.keys)
                )
        except UserError as error:
            overview.problem = error
    return overview


def _examples(candidates: list[Listed], labels: list[str]) -> list[Listed]:
    """Choose documents that differ, and that show why the topic has its name and phrases."""
    name, *phrases = [re.findall(r"\w{3,}", label.casefold()) for label in labels] or [[]]

    def shown(line: Listed) -> float:
        text = f"{line.title} {line.opening}".casefold()
        shares = [
            sum(word in text for word in words) / (len(words) or 1) for words in (name, *phrases)
        ]
        return shares[0] + sum(shares[1:]) / (len(phrases) + 1)

    distinct: dict[str, Listed] = {}
    for line in sorted(candidates, key=shown, reverse=True):
        distinct.setdefault((line.title or line.opening).casefold(), line)
    return list(distinct.values())[:EXAMPLES]


def _opening(text: str) -> str:
    """Drop the marks of headings, and any word that was cut."""
    words = [word for word in text.split() if word.strip("#")]
    return " ".join(words if len(text) < OPENING else [*(words[:-1] or words), "…"])


def _box(written: str) -> Box | None:
    if not written:
        return None
    try:
        left, top, right, bottom = map(float, written.split("_"))
        if math.isfinite(left + top + right + bottom):
            return left, top, right, bottom
    except ValueError:
        pass
    raise UserError("The address has a bad value for “region”.")
