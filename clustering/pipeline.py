"""Result list in, labelled categories out."""

from collections.abc import Sequence

import numpy as np

from clustering.category import Category
from clustering.graph.splitting import Splitter
from clustering.graph.suffix_tree import suffix_tree
from clustering.labels.choosing import Labeller
from clustering.options import Options, Vectors
from clustering.prepare.content import Content, select_content
from clustering.prepare.word_rules import apply_word_rules
from clustering.text import Analysis, Document, analyze, get_language
from clustering.text.kernels import keep_freed_memory
from clustering.text.lexicon import lexicon_of
from clustering.text.segmentation import scan_words

DEFAULTS = Options()
MAX_RESULTS = 50_000
MAX_WORDS = 1000  # of each result

_Labelled = tuple[np.ndarray, list[int]]  # rows, and the places of their phrases


def cluster(
    documents: Sequence[Document | str] | Analysis,
    query: str = "",
    language: str = "en",
    options: Options = DEFAULTS,
    *,
    vectors: Sequence[Vectors] = (),
    model: str | None = None,
) -> list[Category]:
    """Sort results into labelled categories, largest first. A result may be in none.

    An Analysis brings its own language. `vectors`, and those of the embedding `model`, join the
    words in deciding which results are alike.

    >>> results = ["a cat that hunts", "the cat sleeps", "a car for hire", "the car stalls"]
    >>> sorted((c.labels[0], sorted(c.documents)) for c in cluster(results))
    [('car', [2, 3]), ('cat', [0, 1])]
    """
    keep_freed_memory()
    analysis = _analysis(documents, language)
    content = select_content(apply_word_rules(analysis, options), query)
    if len(content) < 3:
        return []
    if model:
        from clustering.embeddings import embed

        vectors = [*vectors, embed(analysis.documents, model)]
    tree = suffix_tree(content)
    edges = suffix_tree(content, paper=True).edges if options.paper else tree.edges
    splitter = Splitter(content, edges, _rows_of(vectors, content), options)
    labeller = Labeller(content, tree, options)

    tops = _label(labeller, splitter.categories(), lenient=bool(vectors))[: options.max_clusters]
    taken = [places[0] for _, places in tops]
    parts = [_label(labeller, splitter.subcategories(rows), taken) for rows, _ in tops]
    return _describe(labeller, tops, parts)


def shared_phrases(
    analysis: Analysis,
    position: int,
    category_positions: Sequence[int],
    query: str = "",
    options: Options = DEFAULTS,
) -> list[str]:
    """Return the phrases that one result shares with the rest of its category, best first."""
    content = select_content(apply_word_rules(analysis, options), query)
    tree = suffix_tree(content)
    inside = np.isin(content.positions, content.originals[[position, *category_positions]])
    labeller = Labeller(content, tree, options)
    labeller.keep_to(int((content.positions == content.originals[position]).argmax()), tree)
    places, _ = labeller.choose([np.flatnonzero(inside), np.flatnonzero(~inside)])
    return labeller.texts(places)


def warm_up() -> None:
    """Load English and compile every kernel, so that no search waits for either."""
    # Long enough for a sample to be drawn, and varied enough to have subcategories.
    results = [f"pet cat{n % 3} dog{n % 7} owl{n % 11} elk{n % 13}" for n in range(450)]
    cluster(results, "pet")
    scan_words([""], lexicon_of(get_language("en")), MAX_WORDS)


def as_documents(documents: Sequence[Document | str]) -> list[Document]:
    """Return a caller's texts as documents, or raise TypeError."""
    if isinstance(documents, str):
        raise TypeError("Give a list of results, not one string.")
    if not all(issubclass(kind, str | Document) for kind in set(map(type, documents))):
        raise TypeError("Each result must be a string or a clustering.Document.")
    return [Document("", each) if isinstance(each, str) else each for each in documents]


def _analysis(documents: Sequence[Document | str] | Analysis, language: str) -> Analysis:
    if len(documents) > MAX_RESULTS and not isinstance(documents, str):
        raise ValueError(f"A list may have {MAX_RESULTS:,} results, not {len(documents):,}.")
    if isinstance(documents, Analysis):
        return documents
    return analyze(as_documents(documents), get_language(language), MAX_WORDS)


def _rows_of(vectors: Sequence[Vectors], content: Content) -> list[Vectors]:
    """Check the caller's vectors, and return those of the content's rows."""
    checked = []
    for given, weight, power in vectors:
        values = np.asarray(given, np.float32)
        if values.ndim != 2 or len(values) != len(content.analysis):
            raise ValueError("Vectors must have one row for each result.")
        if not (0 <= weight <= 1 and np.isfinite(values).all()):
            raise ValueError("Vectors must be finite, and their weight between 0 and 1.")
        if weight:
            checked.append(Vectors(values[content.positions], weight, power))
    return checked


def _label(
    labeller: Labeller, groups: list[np.ndarray], taken: Sequence[int] = (), lenient: bool = False
) -> list[_Labelled]:
    """Drop the groups that no phrase describes. Those held by vectors need share no word."""
    chosen = labeller.choose(groups, taken) if groups else []
    if lenient and not all(chosen):
        labels = [places[0] for places in chosen if places]
        fallbacks = labeller.choose(groups, labels, lenient=True)
        chosen = [places or fallback for places, fallback in zip(chosen, fallbacks, strict=True)]
    return [(rows, places) for rows, places in zip(groups, chosen, strict=True) if places]


def _describe(
    labeller: Labeller, tops: list[_Labelled], parts: list[list[_Labelled]]
) -> list[Category]:
    places = [place for level in (tops, *parts) for _, chosen in level for place in chosen]
    text = dict(zip(places, labeller.texts(places), strict=True))
    positions, copies = labeller.content.positions, labeller.content.copies

    def category(rows: np.ndarray, chosen: list[int], below: Sequence[_Labelled] = ()) -> Category:
        documents = positions[rows].tolist()
        documents += [copy for at in documents if at in copies for copy in copies[at]]
        clusters = _largest_first([category(*part) for part in below]) if len(below) > 1 else []
        labels = [text[place] for place in chosen]
        return Category(tuple(labels), tuple(documents), tuple(clusters), float(len(rows)))

    return _largest_first([category(*top, below) for top, below in zip(tops, parts, strict=True)])


def _largest_first(categories: list[Category]) -> list[Category]:
    return sorted(categories, key=lambda category: -len(category.documents))
