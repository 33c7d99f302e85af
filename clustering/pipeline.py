"""Result list in, labelled categories out."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from clustering.category import Category
from clustering.options import Options, Vectors
from clustering.text import Analysis, Document, Gap, analyze, get_language
from clustering.text.analysis import RARITY_STEPS

DEFAULTS = Options()


def cluster(
    documents: Sequence[Document | str] | Analysis,
    query: str = "",
    language: str = "en",
    options: Options = DEFAULTS,
    *,
    vectors: Sequence[Vectors] = (),
    model: str | None = None,
) -> list[Category]:
    """Sort results into labelled categories, largest first."""
    if not isinstance(documents, Analysis):
        results = [Document("", d) if isinstance(d, str) else d for d in documents]
        documents = analyze(results, get_language(language))
    counts, rarity, first, _ = _count(documents, query)
    if len(documents) < 3 or not counts.nnz:
        return []
    frequency = (counts > 0).sum(axis=0)
    weights = counts.copy()
    weights.data = 1 + np.log(weights.data)
    weights = weights * (np.sqrt(np.log((len(documents) + 1) / frequency)) * rarity)
    weights = weights / np.sqrt((weights * weights).sum(axis=1) + 1e-9)[:, None]
    weights = weights.tocsr()[:, frequency > 1].astype(np.float32)
    groups = _majorclust((weights @ weights.T).toarray() ** 1.25)
    categories = []
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        inside = (counts[members] > 0).sum(axis=0)
        merit = inside * (inside - 1) / frequency * rarity
        if merit.max() > 0:
            best = np.argsort(-merit)[:4]
            labels = tuple(_written(documents, first[term]) for term in best if merit[term])
            categories.append(Category(labels, tuple(members.tolist()), (), float(len(members))))
    return sorted(categories, key=lambda category: -category.score)[: options.max_clusters]


def shared_phrases(
    analysis: Analysis, position: int, category_positions: Sequence[int], query: str = ""
) -> list[str]:
    """Return the phrases that one result shares with the rest of its category, best first."""
    counts, rarity, first, _ = _count(analysis, query)
    others = [other for other in category_positions if other != position]
    merit = (counts[others] > 0).sum(axis=0) * (counts[[position]] > 0).sum(axis=0) * rarity
    return [_written(analysis, first[term]) for term in np.argsort(-merit)[:5] if merit[term]]


def warm_up() -> None:
    """Compile every kernel, so that no search waits for the compiler."""
    cluster(["red apple", "green apple", "blue sky", "grey sky"])


def _count(analysis: Analysis, query: str) -> tuple:
    words = analysis.words
    asked = analyze([Document(query)], analysis.language).words["stem"]
    kept = np.flatnonzero(~words["stop"] & ~np.isin(words["stem"], asked))
    stems, first, terms = np.unique(words["stem"][kept], return_index=True, return_inverse=True)
    rows = np.searchsorted(analysis.bounds, kept, side="right") - 1
    counts = sparse.csr_array((np.ones(len(kept)), (rows, terms)), (len(analysis), len(stems)))
    return counts, words["rarity"][kept[first]] / RARITY_STEPS, kept[first], Gap


def _written(analysis: Analysis, at: int) -> str:
    text = analysis.documents[int(np.searchsorted(analysis.bounds, at, side="right")) - 1].whole()
    start = int(analysis.words["start"][at])
    return text[start : start + int(analysis.words["length"][at])]


def _majorclust(graph: np.ndarray) -> np.ndarray:
    np.fill_diagonal(graph, 0)
    scale = 1 / np.sqrt(graph.sum(axis=1) + 1e-9)
    graph = graph * scale * scale[:, None]
    graph = graph @ graph
    np.fill_diagonal(graph, 0)
    degree = graph.sum(axis=1)
    graph -= np.outer(degree, degree / (degree.sum() + 1e-9))
    np.fill_diagonal(graph, 0)
    groups = np.arange(len(graph))
    for _ in range(8):
        for node in range(len(graph)):
            if degree[node]:
                groups[node] = np.bincount(groups, graph[node]).argmax()
    return groups
