"""Result list in, labelled categories out."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from clustering.category import Category
from clustering.evidence import gather_evidence
from clustering.graph.grain import grain_of
from clustering.graph.recipes import recipe_of
from clustering.graph.splitting import Splitter
from clustering.graph.suffix_tree import suffix_tree
from clustering.labels.by_meaning import MeaningLabeller
from clustering.labels.choosing import Labeller
from clustering.labels.naming import categories_of, name_groups
from clustering.options import Options, Vectors
from clustering.prepare.content import Content, select_content
from clustering.prepare.word_rules import apply_word_rules
from clustering.text import Analysis, Document, analyze, get_language
from clustering.text.lexicon import lexicon_of
from clustering.text.segmentation import scan_words
from clustering.vocabulary.learning import Vocabulary, learn_vocabulary

DEFAULTS = Options()
MIN_RESULTS = 3  # distinct ones; fewer cannot be told apart
MAX_RESULTS = 50_000
MAX_WORDS = 200  # of each result: a text's opening tells its subject as well as all of it


def cluster(
    documents: Sequence[Document | str] | Analysis,
    query: str = "",
    language: str = "en",
    options: Options = DEFAULTS,
    *,
    vectors: Sequence[Vectors] = (),
    model: str | None = None,
    vocabulary: Vocabulary | None = None,
    embeddings: np.ndarray | None = None,
) -> list[Category]:
    """Sort results into labelled categories, largest first. A result may be in none.

    An Analysis brings its own language. `vectors`, and those of the embedding `model`, join the
    words in deciding which results are alike. A collection's results come with its `vocabulary`,
    and with their `embeddings` by the model that it was learnt with, if any.

    >>> results = ["a cat that hunts", "the cat sleeps", "a car for hire", "the car stalls"]
    >>> sorted((c.labels[0], sorted(c.documents)) for c in cluster(results))
    [('car', [2, 3]), ('cat', [0, 1])]
    """
    analysis = _analysis(documents, language)
    content = _content(analysis, query, options, vocabulary)
    if len(content) < MIN_RESULTS:
        return []
    evidence = gather_evidence(analysis, content, vectors, model, vocabulary, embeddings)

    tree = suffix_tree(content)
    splitter = Splitter(content, recipe_of(options).model(content, tree), evidence.vectors, options)
    groups = splitter.categories(grain_of(content, from_collection=vocabulary is not None))

    meaning = evidence.meaning and MeaningLabeller(content, *evidence.meaning, options)
    name = partial(name_groups, Labeller(content, tree, options), meaning)
    [named] = name([groups], lenient=bool(evidence.vectors))
    tops = [each for each in named if each.labels][: options.max_clusters]
    return categories_of(content, tops, name([splitter.subcategories(t.rows) for t in tops], tops))


def shared_phrases(
    analysis: Analysis,
    position: int,
    category_positions: Sequence[int],
    query: str = "",
    options: Options = DEFAULTS,
    vocabulary: Vocabulary | None = None,
) -> list[str]:
    """Return the phrases that one result shares with the rest of its category, best first."""
    content = _content(analysis, query, options, vocabulary)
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
    analysis = _analysis(results, "en")
    cluster(analysis, "pet")
    # The same with a collection's evidence, for which any vectors will do.
    vectors = np.eye(len(results), 8, dtype=np.float32) + 1
    vocabulary = learn_vocabulary(analysis, vectors, lambda texts: np.ones((len(texts), 8), "f4"))
    cluster(analysis, "pet", vocabulary=vocabulary, embeddings=vectors)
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


def _content(
    analysis: Analysis, query: str, options: Options, vocabulary: Vocabulary | None
) -> Content:
    marked = vocabulary.mark(analysis) if vocabulary else analysis
    return select_content(apply_word_rules(marked, options), query)
