"""From documents to a hierarchy."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from clustering.embeddings import Model
from clustering.text import Document, get_language
from hierarchy.candidates import propose
from hierarchy.components import Components
from hierarchy.correlation import Similarity, pearson
from hierarchy.features import Features, describe
from hierarchy.links import gather_links, pairs_of
from hierarchy.meanings import Meanings, ModelEvidence, find_meanings
from hierarchy.passages import Passages
from hierarchy.phrases import MIN_SECTIONS
from hierarchy.ranking import rank_links
from hierarchy.result import Hierarchy
from hierarchy.stability import Bootstrap, bootstrap, choose_guide
from hierarchy.statements import Reason, find_statements
from hierarchy.terms import Terms, choose_terms
from hierarchy.text import Text, read_text
from hierarchy.words import read_words

MIN_PASSAGES = 20
MIN_TERMS = 10

Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, total: int) -> None:
    pass


class TooSmallError(ValueError):
    """The documents hold too little text for correlations to mean anything."""

    def __init__(self) -> None:
        super().__init__(
            f"The collection is too small for a term tree, which needs {MIN_PASSAGES} passages"
            f" and {MIN_TERMS} terms that occur in {MIN_SECTIONS} places or more."
        )


@dataclass(frozen=True)
class Options:
    """Settings of `build`; docs/term-tree.md describes each."""

    terms: int = 3000
    rounds: int = 10
    similarity: Similarity = pearson


DEFAULTS = Options()


@dataclass(frozen=True)
class LinkEvidence:
    """All that is known of a collection's terms and links before the bootstrap."""

    terms: Terms
    components: Components
    meanings: Meanings
    links: np.ndarray  # of links.LINK, not yet scored
    features: Features


def build(
    documents: Iterable[Document | str],
    language: str = "en",
    options: Options = DEFAULTS,
    model: Model | None = None,
) -> Hierarchy:
    """Return the term hierarchy of some documents, or raise TooSmallError."""
    wrapped = [Document(text=each) if isinstance(each, str) else each for each in documents]
    embedding = ModelEvidence(model.encode_phrases) if model else None
    *_, last = grow(read_text(wrapped, get_language(language)), options, embedding=embedding)
    return last


def grow(
    text: Text,
    options: Options = DEFAULTS,
    progress: Progress = no_progress,
    embedding: ModelEvidence | None = None,
) -> Iterator[Hierarchy]:
    """Yield a first hierarchy, and then a better one when the bootstrap has ended."""
    evidence = gather_evidence(text, options, progress, embedding)
    yield conclude(text, evidence, Bootstrap.empty(len(evidence.terms.names)))
    if options.rounds:
        yield conclude(text, evidence, run_bootstrap(evidence, options.rounds, progress))


def gather_evidence(
    text: Text,
    options: Options = DEFAULTS,
    progress: Progress = no_progress,
    embedding: ModelEvidence | None = None,
) -> LinkEvidence:
    if len(text.form) < MIN_PASSAGES:
        raise TooSmallError
    progress("Choosing terms", 0, 1)
    words = read_words(text)
    statements = find_statements(words)
    defined = (each.narrower for each in statements if each.reason in (Reason.TITLE, Reason.FIELD))
    terms = choose_terms(words, defined)
    passages = Passages.of(text, terms, options.terms)
    if len(passages.section) < MIN_PASSAGES or passages.inside.shape[1] < MIN_TERMS:
        raise TooSmallError

    progress("Finding concepts", 0, 3)
    components = Components(passages, options.similarity)
    progress("Finding concepts", 1, 3)
    meanings = find_meanings(text, terms, components, embedding)
    progress("Finding concepts", 2, 3)
    links = gather_links(words, terms, statements, components, propose(terms, meanings))
    features = describe(links, terms, components, meanings)
    return LinkEvidence(terms, components, meanings, links, features)


def run_bootstrap(
    evidence: LinkEvidence, rounds: int, progress: Progress = no_progress
) -> Bootstrap:
    def tick(done: int) -> None:
        progress("Testing links", done, rounds)

    guide = choose_guide(evidence.components)
    return bootstrap(evidence.components, pairs_of(evidence.links), rounds, guide, tick)


def conclude(text: Text, evidence: LinkEvidence, rounds: Bootstrap) -> Hierarchy:
    terms, components = evidence.terms, evidence.components
    links, subjects = rank_links(
        evidence.links, evidence.features, terms, evidence.meanings, rounds
    )
    return Hierarchy(
        names=terms.names,
        aliases=terms.aliases,
        documents=terms.documents,
        ranks=np.pad(components.ranks, (0, len(terms.names) - components.size)),
        links=links,
        subjects=np.array(subjects, int),
        related=rounds.related(),
        rounds=rounds.rounds,
        size=len(text.wholes),
        language=text.language.code,
        lexicon=terms.lexicon,
    )
