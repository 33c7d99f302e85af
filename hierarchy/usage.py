"""What a term's mentions show of its grammar."""

from typing import NamedTuple

import numpy as np

from clustering.text import Gap
from clustering.text.lexicon import RARITY_STEPS
from clustering.text.word_classes import ADJECTIVE, FUNCTION, NAME, NOUN
from hierarchy.lexicon import Mentions
from hierarchy.text import is_joined, shifted
from hierarchy.words import Lemmas, Words

# Shares of a term's mentions.
_MAX_BOUND, _MAX_BOUND_NAME = 0.88, 0.7  # "heart" mostly describes a noun, but "ventricular" always
_MEASURE = 0.6  # beside a number
_SHORT_FORM = 0.7  # in a text with the longer name


class Usage(NamedTuple):
    """Each has a value for every term."""

    kind: np.ndarray  # NOUN, NAME or ADJECTIVE
    has_head: np.ndarray  # whether it is a phrase such as "solar system"
    is_fragment: np.ndarray  # whether it seldom stands by itself, as "San" or "Bessel"
    is_measure: np.ndarray  # whether it mostly has a number, as "km" and "October" do
    plural: np.ndarray  # the share of its mentions that are inflected
    rarity: np.ndarray  # of its head in the language at large


def find_usage(words: Words, mentions: Mentions, lemmas: list[Lemmas], spread: np.ndarray) -> Usage:
    """Describe terms, the most widely used first, given the sections that mention each."""
    size, head = len(lemmas), words.text.form[heads(words, mentions)]
    kind = _kinds(words, mentions, size)
    bound = share(mentions, _is_bound(words, mentions), size)
    is_bound = bound > np.where(kind == NAME, _MAX_BOUND_NAME, _MAX_BOUND)
    return Usage(
        kind=kind,
        has_head=share(mentions, _has_head(words, mentions), size) > 0.5,
        is_fragment=is_bound | _is_short_form(lemmas, spread),
        is_measure=share(mentions, _has_number(words, mentions), size) > _MEASURE,
        plural=share(mentions, ~words.is_base[head], size),
        rarity=share(mentions, words.text.forms["rarity"][head], size) / RARITY_STEPS,
    )


def heads(words: Words, mentions: Mentions) -> np.ndarray:
    return mentions.start + (mentions.length - 1 if words.grammar.head_last else 0)


def share(mentions: Mentions, holds: np.ndarray, size: int) -> np.ndarray:
    """Return for each term the mean over its mentions, such as the share of which a thing holds."""
    uses = np.bincount(mentions.term, minlength=size)
    return np.bincount(mentions.term, holds, size) / np.maximum(uses, 1)


def _kinds(words: Words, mentions: Mentions, size: int) -> np.ndarray:
    kinds, seen = np.array([NOUN, NAME, ADJECTIVE], np.uint8), words.kind[heads(words, mentions)]
    return kinds[np.argmax([share(mentions, seen == kind, size) for kind in kinds], axis=0)]


def _has_head(words: Words, mentions: Mentions) -> np.ndarray:
    head = heads(words, mentions)
    plain = (mentions.length > 1) & (words.kind[head] == NOUN)
    if words.grammar.head_last:  # not "history of art", nor "X-ray"
        plain &= (words.kind[head - 1] != FUNCTION) & (words.text.gap[head] == Gap.SPACE)
        plain &= words.kind[np.minimum(mentions.start + 1, head)] != FUNCTION
    return plain


def _is_bound(words: Words, mentions: Mentions) -> np.ndarray:
    """Tell which mentions only describe a noun, or are part of a name or an identifier."""
    kind, joined = words.kind, is_joined(words.text.gap)
    first, last = mentions.start, mentions.start + mentions.length - 1
    capital = words.text.capital & (kind != FUNCTION)
    in_name = (kind == NAME) & (shifted(capital, -1) & joined | shifted(capital & joined, 1))
    describes = (
        shifted(np.isin(kind, (NOUN, NAME, ADJECTIVE)) & joined, 1) & words.grammar.head_last
    )
    is_glued = words.glued[first] | shifted(words.glued, 1)[last]
    return is_glued | describes[last] | in_name[first] & (mentions.length == 1)


def _has_number(words: Words, mentions: Mentions) -> np.ndarray:
    digit, joined = np.strings.isdigit(words.text.initial), is_joined(words.text.gap)
    before, after = shifted(digit, -1) & joined, shifted(digit & joined, 1)
    return before[mentions.start] | after[mentions.start + mentions.length - 1]


def _is_short_form(lemmas: list[tuple[int, ...]], spread: np.ndarray) -> np.ndarray:
    """Tell which words are nearly always in a text with one phrase: "Agassi", "Andre Agassi"."""
    widest: dict[tuple[int, ...], int] = {}
    for phrase, sections in zip(lemmas, spread.tolist(), strict=True):
        for word in phrase if len(phrase) > 1 else ():
            widest.setdefault((word,), sections)  # the most widely used come first
    return np.array([widest.get(term, 0) for term in lemmas]) > _SHORT_FORM * spread
