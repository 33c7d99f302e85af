"""From documents to a hierarchy."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from clustering.text import Document, get_language
from hierarchy.components import Components
from hierarchy.correlation import Similarity, pearson
from hierarchy.links import gather_links, pairs_of, rank_links
from hierarchy.passages import Passages
from hierarchy.phrases import MIN_SECTIONS
from hierarchy.result import Hierarchy
from hierarchy.stability import Bootstrap, bootstrap, choose_guide
from hierarchy.statements import Reason, find_statements
from hierarchy.terms import choose_terms
from hierarchy.text import Text, read_text
from hierarchy.words import read_words

MIN_PASSAGES = 20
MIN_TERMS = 10

Progress = Callable[[str, int, int], None]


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


def build(
    documents: Iterable[Document | str], language: str = "en", options: Options = DEFAULTS
) -> Hierarchy:
    """Return the term hierarchy of some documents, or raise TooSmallError."""
    wrapped = (Document(text=each) if isinstance(each, str) else each for each in documents)
    *_, last = grow(read_text(wrapped, get_language(language)), options)
    return last


def grow(
    text: Text, options: Options = DEFAULTS, progress: Progress = lambda stage, done, total: None
) -> Iterator[Hierarchy]:
    """Yield a first hierarchy, and then a better one when the bootstrap has ended."""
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

    progress("Finding concepts", 0, 2)
    components = Components(passages, options.similarity)
    progress("Finding concepts", 1, 2)
    links = gather_links(words, terms, statements, components)

    def hierarchy(rounds: Bootstrap) -> Hierarchy:
        return Hierarchy(
            names=terms.names,
            documents=terms.documents,
            ranks=np.pad(components.ranks, (0, len(terms.names) - components.size)),
            links=rank_links(links, words, terms, components, rounds),
            related=rounds.related(),
            rounds=rounds.rounds,
            size=len(text.wholes),
            language=text.language.code,
            lexicon=terms.lexicon,
        )

    def tick(done: int) -> None:
        progress("Testing links", done, options.rounds)

    yield hierarchy(Bootstrap.empty(len(terms.names)))
    if options.rounds:
        guide = choose_guide(components)
        yield hierarchy(bootstrap(components, pairs_of(links), options.rounds, guide, tick))
