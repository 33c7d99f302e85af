"""The library's call: a list of texts in, their topics out."""

from collections.abc import Sequence

import numpy as np

from clustering.category import Category
from clustering.embeddings import Model
from clustering.graph.majorclust import shuffled
from clustering.pipeline import MAX_WORDS, as_documents
from clustering.text import Analysis, Document, analyze, get_language
from clustering.topics.assigning import assign, locate
from clustering.topics.finding import Topics, find_topics
from clustering.topics.sample import MAX_SAMPLE, checked_vectors, prepare

BATCH = 5000  # documents beyond the sample that are analysed at once


def topics_of(
    documents: Sequence[Document | str],
    language: str = "en",
    *,
    model: str | None = None,
    vectors: np.ndarray | None = None,
) -> list[Category]:
    """Return the topics of any number of texts, largest first, with subtopics in `clusters`.

    An embedding `model` helps to group and to name. `vectors` spare it the texts: they must be
    that model's or, with no `model`, may be any. The order of the texts does not matter.
    """
    texts, encoder = as_documents(documents), Model(model) if model else None
    given = None if vectors is None else checked_vectors(vectors, len(texts))
    order = np.array(sorted(range(len(texts)), key=texts.__getitem__), np.int64)
    order = order[shuffled(len(texts))]

    def read(positions: np.ndarray) -> tuple[Analysis, np.ndarray | None]:
        batch = [texts[position] for position in positions]
        analysis = analyze(batch, get_language(language), MAX_WORDS)
        if given is not None:
            return analysis, given[positions]
        return analysis, encoder.encode(batch) if encoder else None

    sample = prepare(*read(order[:MAX_SAMPLE]), encoder)
    found = find_topics(sample)
    leaves, typical = np.full(len(texts), -1), np.zeros(len(texts), np.float32)
    leaves[order[:MAX_SAMPLE]], typical[order[:MAX_SAMPLE]] = found.leaves, found.typical
    for start in range(MAX_SAMPLE, len(texts), BATCH):
        batch = order[start : start + BATCH]
        leaves[batch], typical[batch], _ = assign(
            sample, found.leaves, locate(sample, *read(batch))
        )
    return _categories(Topics(found.topics, leaves, typical))


def _categories(found: Topics) -> list[Category]:
    def below(parent: int) -> list[Category]:
        numbers = [number for number, topic in enumerate(found.topics) if topic.parent == parent]
        return sorted(map(category, numbers), key=lambda each: -len(each.documents))

    def category(number: int) -> Category:
        parts = below(number)
        own = np.flatnonzero(found.leaves == number)
        rows = np.concatenate([own, *(part.documents for part in parts)])
        rows = rows[np.argsort(-found.typical[rows], kind="stable")]
        labels = found.topics[number].labels
        return Category(labels, tuple(rows.tolist()), tuple(parts), float(len(rows)))

    return below(-1)
