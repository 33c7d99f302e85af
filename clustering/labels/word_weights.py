"""How much each use of a word tells of its result's subject."""

from typing import Any

import numpy as np

from clustering.prepare.content import ASKED, ContentWords
from clustering.text import Gap
from clustering.text.analysis import IN_TITLE
from clustering.text.kernels import kernel
from clustering.text.lexicon import HOLLOW, RARITY_STEPS
from clustering.text.tokens import AFTER_DASH, CAPITAL
from clustering.text.word_classes import ADVERB, ARTICLE, COPULA, PARTICIPLE, VERB

# A use has the weight 1. A text opens with its subject, so its first word gets 1 more, and the
# word this many further on gets half of that.
OPENING_WORDS = 8
DEFINES, DEFINES_QUERY = 2.0, 3.0  # added where it says what kind of thing a result or the query is
HOLLOW_WEIGHT = 0.1
COMMON = 1.5  # words of lower rarity weigh less

USE = np.dtype([("term", "i4"), ("weight", "f4")])
NO_TERM = -1  # for a muted word


@kernel
def weigh_words(content: ContentWords) -> np.ndarray:
    """Return the USE of each word of a Content."""
    words, bounds, at, term, muted = content
    uses = np.empty(len(at), USE)
    for row in range(len(bounds) - 1):
        defines = 0.0
        for word in range(bounds[row], bounds[row + 1]):
            here, offset = words[at[word]], word - bounds[row]
            if offset and (here.gap > Gap.SPACE or at[word] > at[word - 1] + 1):
                of_query = muted[word - 1] == ASKED and at[word] - at[word - 1] <= 3
                defines = _definition(words[at[word] - 2], words[at[word] - 1], here, of_query)
            elif here.kind in (VERB, ADVERB, PARTICIPLE):
                defines = 0.0
            telling = min(here.rarity / (RARITY_STEPS * COMMON), 1)
            telling *= HOLLOW_WEIGHT if here.marks & HOLLOW else 1.0
            uses[word].term = NO_TERM if muted[word] else term[word]
            uses[word].weight = telling * (1 + OPENING_WORDS / (OPENING_WORDS + offset) + defines)
    return uses


@kernel
def _definition(verb: Any, article: Any, first: Any, of_query: bool) -> float:
    """Return what is added for a phrase that starts at `first`, as in "X is a rock band".

    Where X is the query, "X, a rock band" and the title "X (rock band)" count too.
    """
    if first.gap > Gap.SPACE:
        in_title = first.marks & (IN_TITLE | CAPITAL | AFTER_DASH) == IN_TITLE
        return DEFINES_QUERY * (of_query and in_title and first.gap == Gap.PAUSE)
    if article.kind != ARTICLE:
        return 0.0
    if article.gap == Gap.SPACE and verb.kind == COPULA:
        return DEFINES_QUERY if of_query else DEFINES
    return DEFINES_QUERY * (of_query and article.gap == Gap.PAUSE and not article.marks & CAPITAL)
