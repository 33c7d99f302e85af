"""From documents to a hierarchy."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clustering.text import Document, get_language
from hierarchy.concepts import decompose, find_concepts
from hierarchy.correlation import Similarity, checked, count_pairs, cut_passages, pearson
from hierarchy.links import gather_links, rank_links
from hierarchy.phrases import MIN_SECTIONS
from hierarchy.result import Hierarchy
from hierarchy.stability import Bootstrap, bootstrap, choose_guide
from hierarchy.statements import Reason, find_statements
from hierarchy.terms import Terms, choose_terms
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
    counts, section = passage_counts(text, terms, options.terms)

    progress("Finding concepts", 0, 2)
    coordinates = decompose(checked(options.similarity(counts), counts.shape[1]))
    progress("Finding concepts", 1, 2)
    concepts = find_concepts(coordinates)
    guide = choose_guide(coordinates, concepts.ranks)
    del coordinates
    links = gather_links(words, terms, statements, concepts)
    ranks = np.pad(concepts.ranks, (0, len(terms.names) - len(concepts.ranks)))

    def hierarchy(rounds: Bootstrap) -> Hierarchy:
        return Hierarchy(
            names=terms.names,
            documents=terms.documents,
            ranks=ranks,
            links=rank_links(links, words, terms, rounds),
            related=rounds.related(),
            rounds=rounds.rounds,
            size=len(text.wholes),
            language=text.language.code,
            lexicon=terms.lexicon,
        )

    def tick(done: int) -> None:
        progress("Testing links", done, options.rounds)

    yield hierarchy(Bootstrap.empty(len(concepts.ranks)))
    if options.rounds:
        yield hierarchy(bootstrap(counts, section, options.rounds, guide, options.similarity, tick))


def passage_counts(text: Text, terms: Terms, limit: int) -> tuple[sparse.csr_array, np.ndarray]:
    """Count the `limit` commonest terms in each passage. Also return each passage's section."""
    size = min(limit, int(np.sum(terms.sections >= MIN_SECTIONS)))
    used = np.flatnonzero(terms.outermost & (terms.mentions.term < size))
    used = used[np.argsort(terms.mentions.start[used], kind="stable")]
    section = text.section[terms.mentions.start[used]]
    passage = cut_passages(section)
    firsts = np.flatnonzero(np.diff(passage, prepend=-1))
    if size < MIN_TERMS or len(firsts) < MIN_PASSAGES:
        raise TooSmallError
    return count_pairs(passage, terms.mentions.term[used], (len(firsts), size)), section[firsts]
