"""A sample in, a tree of named topics out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clustering.category import Category
from clustering.embeddings import Model
from clustering.graph.sparse_majorclust import sparse_majorclust
from clustering.text import Document, analyze, get_language
from clustering.topics.assigning import typicality
from clustering.topics.naming import name_topics
from clustering.topics.sample import MIN_DOCUMENTS, Sample, prepare


class Topic(NamedTuple):
    """`labels` has the name and further phrases. `parent` is a topic's number, or -1."""

    labels: tuple[str, ...]
    parent: int


class Topics(NamedTuple):
    """A topic's number is its place in `topics`: after its parent, and after larger siblings."""

    topics: list[Topic]
    leaves: np.ndarray  # (documents,) the number of a topic that has no children, or -1
    typical: np.ndarray  # (documents,) the cosine with that topic's centre


def find_topics(sample: Sample) -> Topics:
    """Sort a sample into topics of up to three levels. Under MIN_DOCUMENTS there are none."""
    topics: list[Topic] = []
    leaves = np.full(len(sample), -1)
    if len(sample) >= MIN_DOCUMENTS:
        groups = split_topic(sample, np.arange(len(sample)))
        parents = [-1] * len(groups)
        for parent, rows in enumerate(groups.copy()):
            if len(rows) >= MIN_DOCUMENTS and len(parts := split_topic(sample, rows)) > 1:
                groups, parents = groups + parts, parents + [parent] * len(parts)
        topics = list(map(Topic, name_topics(sample, groups), parents))
        for number, rows in enumerate(groups):
            leaves[rows] = number
    return Topics(topics, leaves, typicality(sample, leaves, sample.points, leaves))


def split_topic(sample: Sample, positions: np.ndarray) -> list[np.ndarray]:
    """Part some documents into a few groups, largest first. One group means that they hold."""
    positions = np.asarray(positions, np.int64)
    groups = sparse_majorclust(sample.graph[positions][:, positions])
    return sorted((positions[groups == g] for g in np.unique(groups)), key=len, reverse=True)


def topics_of(
    documents: Sequence[Document | str], language: str = "en", *, model: str | None = None
) -> list[Category]:
    """Return the topics of some texts, largest first, with their subtopics in `clusters`."""
    texts = [Document("", each) if isinstance(each, str) else each for each in documents]
    encoder = Model(model) if model else None
    vectors = encoder.encode(texts) if encoder else None
    found = find_topics(prepare(analyze(texts, get_language(language)), vectors, encoder))

    def below(parent: int) -> tuple[Category, ...]:
        return tuple(category(n) for n, topic in enumerate(found.topics) if topic.parent == parent)

    def category(number: int) -> Category:
        parts = below(number)
        rows = [row for part in parts for row in part.documents]
        rows += np.flatnonzero(found.leaves == number).tolist()
        rows.sort(key=lambda row: -found.typical[row])
        return Category(found.topics[number].labels, tuple(rows), parts, float(len(rows)))

    return list(below(-1))
