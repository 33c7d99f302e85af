"""Gather the evidence for each link, and keep cycles out."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from clustering.text import Gap
from clustering.text.word_classes import NAME, NOUN
from hierarchy.components import Components
from hierarchy.correlation import count_pairs
from hierarchy.statements import Reason, Span, Statement
from hierarchy.terms import Terms
from hierarchy.text import SECTION_WORDS
from hierarchy.words import Words

LINK = np.dtype(
    [
        ("term", "<i4"),
        ("concept", "<i4"),
        ("score", "<f4"),  # 0 to 1
        ("coverage", "<f4"),  # 0 unless the broader term is a concept of the other
        ("stability", "<f4"),
        ("together", "<i4"),  # sections that mention both
        ("sections", "<i4"),  # that mention the term
        ("reasons", "<i4", len(Reason)),  # sections that state the link, by Reason
        ("document", "<i8"),  # one that shows the link, or -1
        ("offset", "<i4"),  # where in its title and text
    ]
)
ADDED = 1.0  # the score of an editor's link; no other reaches it


def gather_links(
    words: Words,
    terms: Terms,
    statements: Sequence[Statement],
    components: Components,
    proposed: np.ndarray,
) -> np.ndarray:
    """Return a LINK, not yet scored, for each pair that is stated, swept or proposed."""
    text, size = words.text, len(terms.names)
    stated = np.array([*_stated(words, terms, statements)], np.int64).reshape(-1, 4)
    stated = stated[stated[:, 0] != stated[:, 1]]
    term, concept, reason, place = stated[np.argsort(stated[:, 2], kind="stable")].T
    others = np.vstack((components.links(), proposed))
    keys = np.concatenate((term * size + concept, others @ (size, 1)))
    pairs, first, row = np.unique(keys, return_index=True, return_inverse=True)
    links = np.zeros(len(pairs), LINK)
    links["term"], links["concept"] = np.divmod(pairs, size)
    links["coverage"] = components.coverage(pairs_of(links))
    # A section counts once, for its best statement.
    once = np.unique(row[: len(term)] * text.sections + text.section[place], return_index=True)
    np.add.at(links["reasons"], (row[once[1]], reason[once[1]]), 1)

    links["sections"] = terms.sections[links["term"]]
    links["together"], example = _meetings(words, terms, links)
    quoted = np.flatnonzero(first < len(term))
    quoted = quoted[reason[first[quoted]] != Reason.HEAD]
    example[quoted] = place[first[quoted]]
    links["document"] = np.where(example >= 0, text.document[example], -1)
    links["offset"] = text.start[example]
    return links


def pairs_of(links: np.ndarray) -> np.ndarray:
    """Return the (term, concept) of each LINK."""
    return np.column_stack((links["term"], links["concept"])).astype(np.int64)


def without_cycles(term: np.ndarray, concept: np.ndarray) -> np.ndarray:
    """Tell which links to keep: each, unless it closes a cycle with earlier ones."""
    keep = np.ones(len(term), bool)
    size = max(term.max(initial=0), concept.max(initial=0)) + 1
    graph = count_pairs(term, concept, (size, size))
    _, component = connected_components(graph, connection="strong")
    doubtful = np.flatnonzero(component[term] == component[concept])
    nodes, ends = np.unique([term[doubtful], concept[doubtful]], return_inverse=True)
    # Bit j of row i says that j lies above i. One update costs less than a search for a path.
    above = np.zeros((len(nodes), len(nodes) // 8 + 1), np.uint8)
    every = np.arange(len(nodes))
    above[every, every // 8] = 1 << every % 8
    for link, (low, high) in zip(doubtful, ends.reshape(2, -1).T.tolist(), strict=True):
        if above[high, low // 8] & 1 << low % 8:
            keep[link] = False
        elif not above[low, high // 8] & 1 << high % 8:
            above[np.flatnonzero(above[:, low // 8] & 1 << low % 8)] |= above[high]
    return keep


def _stated(
    words: Words, terms: Terms, statements: Sequence[Statement]
) -> Iterator[tuple[int, int, int, int]]:
    """Yield (term, concept, reason, word) for each statement about two terms."""
    number, head_last = terms.numbers, words.grammar.head_last

    def lemmas_of(span: Span) -> tuple[int, ...]:
        return tuple(words.lemma[slice(*span)].tolist())

    def heads(lemmas: tuple[int, ...]) -> list[int]:
        """Return the terms that hold a phrase's head, the longest first."""
        sizes = range(len(lemmas), 0, -1)
        parts = (lemmas[-size:] if head_last else lemmas[:size] for size in sizes)
        return [number[part] for part in parts if part in number]

    defined: dict[int, list[int]] = {}
    for narrower, (start, end), reason in statements:
        term = number.get(lemmas_of(narrower))
        if term is None:
            continue
        while not head_last and start < end - 1 and words.kind[start] not in (NOUN, NAME):
            start += 1
        found = heads(lemmas_of((start, end)))
        for concept in found[:1] if reason == Reason.FIELD else found:
            yield term, concept, reason, start
        if reason == Reason.TITLE:
            defined.setdefault(term, []).extend(found)
    if words.grammar.copulas:
        for term in np.flatnonzero(terms.usage.has_head).tolist():
            for concept in heads(terms.lemmas[term])[1:2]:
                # Freddie Mercury is defined as a singer, and so is no mercury.
                is_name = all(word[0].isupper() for word in terms.names[term].split())
                if not is_name or concept in defined.get(term, [concept]):
                    yield term, concept, Reason.HEAD, 0


def _meetings(words: Words, terms: Terms, links: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count the sections that mention both ends of each link; find where they stand closest.

    A meeting within one sentence is closer than any across two.
    """
    mentions, size = terms.mentions, len(terms.names)
    section = words.text.section[mentions.start]
    order = np.lexsort((mentions.start, mentions.term))
    start, section = mentions.start[order], section[order]
    place = start + SECTION_WORDS * np.cumsum(words.text.gap == Gap.STOP)[start]
    edges = np.searchsorted(mentions.term[order], np.arange(size + 1))
    together, example = np.zeros(len(links), int), np.full(len(links), -1)
    by_concept = np.argsort(links["concept"], kind="stable")
    concepts, firsts = np.unique(links["concept"][by_concept], return_index=True)
    for concept, rows in zip(concepts.tolist(), np.split(by_concept, firsts[1:]), strict=False):
        theirs = slice(edges[concept], edges[concept + 1])
        first, end = edges[links["term"][rows]], edges[links["term"][rows] + 1]
        link = np.repeat(rows, end - first)
        mine = np.arange(len(link)) + np.repeat(end - np.cumsum(end - first), end - first)
        following = np.searchsorted(start[theirs], start[mine]) + theirs.start
        sides = np.clip([following - 1, following], theirs.start, theirs.stop - 1)
        apart = np.where(section[sides] == section[mine], abs(place[sides] - place[mine]), 2**30)
        met = apart.min(axis=0) < 2**30
        mine, link, apart = mine[met], link[met], apart.min(axis=0)[met]
        is_new = np.diff(link * words.text.sections + section[mine], prepend=-1) != 0
        np.add.at(together, link[is_new], 1)
        farthest_first = np.argsort(-apart, kind="stable")
        example[link[farthest_first]] = start[mine[farthest_first]]
    return together, example
