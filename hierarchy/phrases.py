"""Find the nouns, adjectives and noun phrases that several sections of a text use."""

import numpy as np

from clustering.text import Gap
from clustering.text.hashing import number_distinct
from clustering.text.word_classes import ADJECTIVE, FUNCTION, NAME, NOUN, PARTICIPLE, VERB
from hierarchy.text import is_joined, shifted
from hierarchy.words import Words

MIN_SECTIONS = 3
MAX_PHRASE = 3
MIN_COHESION = 0.05  # a phrase's share of the uses of its rarest word
# Shares of a word's or a phrase's uses.
_DESCRIBING = 0.1  # after an article or an adjective
_AS_TERM, _AS_WORD = 0.5, 0.2  # as a noun or an adjective; with no hyphen
_BOUND = 0.8  # beside one and the same further word


def count_spread(item: np.ndarray, place: np.ndarray, size: int) -> np.ndarray:
    """Count the places, such as documents, that each item occurs in."""
    _, first = number_distinct(item.astype(np.uint64) << np.uint64(32) | place.astype(np.uint64))
    return np.bincount(item[first], minlength=size)


def common_phrases(words: Words) -> list[tuple[int, ...]]:
    """Return the lemmas of the words and noun phrases that several sections use."""
    kind, lemma, grammar = words.kind, words.lemma, words.grammar
    noun, joined = np.isin(kind, (NOUN, NAME)), is_joined(words.text.gap)
    telling = ~words.forms_of(grammar.fillers) & ~words.among(grammar.fillers)
    content = (noun | (kind == ADJECTIVE)) & telling
    uses = np.bincount(lemma)
    # A participle that describes, as in "the leading edge", often follows an article; "told" never.
    leads = words.among(f"{grammar.definite} {grammar.indefinite} {grammar.of}")
    describes = np.bincount(lemma, shifted(leads | (kind == ADJECTIVE), -1)) >= _DESCRIBING * uses
    modifier = content | (kind == PARTICIPLE) & telling & describes[lemma]
    begins, ends = ~words.glued, ~shifted(words.glued, 1)
    # "Return" may be a noun now and then, and "non" a word by itself; a term is so as a rule.
    is_usual = np.bincount(lemma, content) >= _AS_TERM * uses
    is_usual &= np.bincount(lemma, begins & ends) >= _AS_WORD * uses
    single = content & is_usual[lemma] & begins & ends
    found = _frequent(words, np.flatnonzero(single), 1, uses)
    # "check-in" and "follow-up" end in a word that no other term does.
    particle = words.glued & (kind == FUNCTION) & (shifted(words.text.gap, 1) != Gap.JOINED)
    stem = begins & np.isin(kind, (NOUN, VERB)) & shifted(particle, 1)
    found += _frequent(words, np.flatnonzero(stem), 2, uses)
    opens, closes = (modifier, noun) if grammar.head_last else (noun, content)
    if grammar.head_last and grammar.copulas:  # "Andes mountain" needs its "range"
        ends &= ~shifted((kind == NOUN) & joined, 1)
        opens = opens & (noun | shifted(telling, -1, True))  # "most populous city"
    inner = content if grammar.head_last else content | words.among(grammar.of)
    # "coach Mike Ruddock" is no other term than the name.
    introduces = (kind == NOUN) & ~words.text.capital & shifted(kind == NAME, 1)
    for length in range(2, MAX_PHRASE + 1):
        fits = opens & begins & shifted(closes & ends & joined, length - 1)
        for step in range(1, length - 1):
            fits &= shifted(inner & joined, step)
        fits &= ~introduces
        found += _frequent(words, np.flatnonzero(fits), length, uses)
    return found


def _frequent(
    words: Words, starts: np.ndarray, length: int, uses: np.ndarray
) -> list[tuple[int, ...]]:
    """Of the phrases at `starts`, return those that are widespread and hold together."""
    key = np.zeros(len(starts), np.uint64)
    for step in range(length):
        key = key * np.uint64(len(uses)) + words.lemma[starts + step].astype(np.uint64)
    phrase, first = number_distinct(key)
    lemmas = words.lemma[starts[first, None] + np.arange(length)]
    spread = count_spread(phrase, words.text.section[starts], len(first))
    keep = spread >= MIN_SECTIONS
    if length > 1:
        count = np.bincount(phrase, minlength=len(first))
        keep &= (spread > MIN_SECTIONS) & (count >= MIN_COHESION * uses[lemmas].min(axis=1))
        # "York City" is no term, for it never stands without "New".
        for step, gap_at in ((-1, 0), (length, length)):
            beside = np.clip(starts + step, 0, len(words.lemma) - 1)
            bound = np.isin(words.kind[beside], (NOUN, NAME, ADJECTIVE))
            bound &= is_joined(shifted(words.text.gap, gap_at, Gap.STOP)[starts])
            pair = phrase[bound].astype(np.uint64) << np.uint64(32)
            company, seen = number_distinct(pair | words.lemma[beside[bound]].astype(np.uint64))
            owner = phrase[bound][seen]
            keep[owner[np.bincount(company, minlength=len(seen)) > _BOUND * count[owner]]] = False
    return list(map(tuple, lemmas[keep].tolist()))
