"""Short clauses, such as "payment declined" and "change address", which is how tickets are worded.

They are found by their word classes, and written as a heading would be, without little words.
"""

import re
from collections.abc import Iterator

import numpy as np

from clustering.prepare.content import Content
from clustering.prepare.word_rules import stems_of
from clustering.text import Gap
from clustering.text.grammar import grammar_of
from clustering.text.word_classes import FUNCTION_WORDS

# Beside the letters of word_classes, n is a negation and u a particle ("up"). An auxiliary counts
# as a copula, c, and a possessive as an article, a. A bar stands for punctuation.
_THING = "[NP]{1,2}u?"
_CLAUSES = [
    re.compile(f"(?=({pattern}))")
    for pattern in (
        f"{_THING}(?:c*nc*[GVA]|c+[GA]|[GV](?![aANP]))u?",  # "card isn't working", "app crashes"
        f"[GV]u?a?A?{_THING}(?![NP])",  # "change my address", "pending transfer"
        "[NGV]u(?:[NP]{1,2}(?![NP]))?",  # "top up", "log in page"
    )
]
# Clauses are taken where a document says "my" so often: there people tell what happened to them.
FIRST_PERSON = 0.1
# A preposition is a word's particle if so many of their meetings have no object after them.
PARTICLE_SHARE, PARTICLE_USES = 0.3, 3


def find_clauses(content: Content) -> Iterator[tuple[list[int], int | None]]:
    """Yield the places of each clause's words in the analysis, and that of its negation if any."""
    words, language = content.analysis.words, content.analysis.language
    cues = grammar_of(language)
    if not cues.negations:
        return
    [[my, *_]] = stems_of([cues.possessives], language)
    if np.count_nonzero(words["stem"] == my) < FIRST_PERSON * len(content):
        return
    kinds = np.where(np.isin(words["kind"], FUNCTION_WORDS), words["kind"], np.uint8(ord("|")))
    kinds[content.at] = words["kind"][content.at]
    groups = stems_of(
        [cues.negations, cues.auxiliaries, cues.possessives, cues.particles], language
    )
    for letter, stems in zip(b"ncau", groups, strict=True):
        kinds[np.isin(words["stem"], stems) & np.isin(words["kind"], (*FUNCTION_WORDS, *b"R"))] = (
            letter
        )
    kinds[_prepositions(words, kinds)] = ord("x")

    pauses = np.flatnonzero(words["gap"] > Gap.SPACE)
    letters = np.insert(kinds, pauses, ord("|")).tobytes().decode()
    place = np.insert(np.arange(len(words)), pauses, -1)
    for pattern in _CLAUSES:
        for match in pattern.finditer(letters):
            span, negation = range(*match.span(1)), match[1].find("n")
            kept = [int(place[at]) for at in span if letters[at] not in "ca"]
            yield kept, int(place[span[negation]]) if negation >= 0 else None


def _prepositions(words: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Return the places of the would-be particles that are none: "pain in", but not "log in"."""
    at = np.flatnonzero(kinds[:-1] == ord("u"))
    _, pair = np.unique(
        words["stem"][at - 1] * np.uint64(31) + words["stem"][at], return_inverse=True
    )
    has_object = np.isin(kinds[at + 1], list(b"aNPAG#|x")) & (words["gap"][at + 1] <= Gap.SPACE)
    alone = np.bincount(pair, ~has_object | (words["gap"][at] == Gap.JOINED))
    enough = np.maximum(PARTICLE_SHARE * np.bincount(pair), PARTICLE_USES) / 2
    return at[(alone < enough)[pair]]
