"""How to write a term, of all the ways in which the text does."""

from collections import Counter
from itertools import pairwise

import numpy as np

from clustering.text import Gap
from clustering.text.word_classes import NAME, NOUN
from hierarchy.lexicon import Mentions
from hierarchy.text import is_joined, shifted
from hierarchy.usage import heads, share
from hierarchy.words import Words

# Shares of a term's mentions.
_PLURAL_PHRASE = 0.75  # "visual analytics"
_LOWER_CASE = 0.2
_SPELLING_SAMPLES = 9  # of the best mentions, which vote


def spell(words: Words, mentions: Mentions, size: int) -> list[str]:
    """Return each term as it is usually written, in the singular if that is in use."""
    text = words.text
    opening = text.gap[mentions.start] == Gap.STOP
    head, end = heads(words, mentions), mentions.start + mentions.length - 1
    # "side effect" has its capitals only in headings, but "Roman Empire" nearly always.
    is_common = share(mentions, ~text.capital[head], size) > _LOWER_CASE
    is_word = (mentions.length == 1) & (words.kind[head] == NOUN)
    is_name = (mentions.length == 1) & (words.kind[head] == NAME)
    borrowed = text.capital[head] & (is_word | is_common[mentions.term] & ~is_name)
    inflected = ~words.is_base[text.form[head]]
    is_plural = share(mentions, inflected, size) > _PLURAL_PHRASE
    inflected &= ~is_plural[mentions.term] | (mentions.length == 1)
    inflected &= ~text.capital[head] | (mentions.length == 1) | borrowed  # "Rocky Mountains"
    inflected |= words.possessive[head]
    # "leading edge" has its hyphen only before a noun.
    describes = shifted((words.kind == NOUN) & is_joined(text.gap), 1)[end] & words.glued[end]
    grade = 8 * inflected + 4 * borrowed + 2 * describes + opening
    draw = np.random.default_rng(0).integers(2**20, size=len(grade))
    order = np.argsort(mentions.term.astype(np.int64) << 24 | grade << 20 | draw, kind="stable")
    bounds = np.searchsorted(mentions.term[order], np.arange(size + 1))
    grade = grade[order]
    best = np.repeat(bounds[:-1], np.diff(bounds))
    sample = order[(grade == grade[best]) & (np.arange(len(order)) - best < _SPELLING_SAMPLES)]
    start = mentions.start[sample]
    written = text.written(start, start + mentions.length[sample] - 1)
    seen_small = np.bincount(words.lemma, ~text.capital) > 0
    lower = opening[sample] & (words.kind[start] != NAME) & seen_small[words.lemma[start]]
    lower &= text.language.code != "de"
    written = [
        name.lower() if low and name[1:].islower() else name
        for name, low in zip(written, lower.tolist(), strict=True)
    ]
    edges = np.searchsorted(mentions.term[sample], np.arange(size + 1)).tolist()
    return [Counter(written[a:b]).most_common(1)[0][0] for a, b in pairwise(edges)]
