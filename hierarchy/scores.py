"""How likely a link is to join a term to a broader one.

Coverage says that two terms belong together, but little about whether one is a kind of the other.
The collection's statements and counts say more. Each piece of evidence adds to the log odds.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit

from clustering.text import fold
from clustering.text.word_classes import ADJECTIVE, NAME
from hierarchy.correlation import values_at
from hierarchy.statements import Reason
from hierarchy.terms import Terms
from hierarchy.words import Words

MAX_SCORE = 0.9999
# Log odds that the first statement of each kind adds.
_STATED = {
    Reason.TITLE: 4.0,
    Reason.ASIDE: 2.0,
    Reason.SENTENCE: 2.0,
    Reason.EXAMPLE: 1.5,
    Reason.FIELD: 3.0,
    Reason.HEAD: 3.5,
}


def score_links(links: np.ndarray, words: Words, terms: Terms, bootstrapped: bool) -> np.ndarray:
    """Return a score above 0 and at most MAX_SCORE for each LINK."""
    term, concept, size = links["term"], links["concept"], len(terms.names)
    stated = np.log2(1 + links["reasons"]) @ np.array([_STATED[reason] for reason in Reason])
    stated = 7 * np.tanh(stated / 7)
    against = values_at(sparse.csr_array((stated, (concept, term)), (size, size)), term, concept)
    swept = np.sqrt(links["coverage"]) * (links["stability"] if bootstrapped else 0.7)

    spread = terms.sections
    expected = spread[term] * spread[concept] / words.text.sections
    # P(concept | term) beyond chance, damped where the term is rare.
    contained = np.maximum(links["together"] - expected, 0) / (spread[term] + 2)
    odds = (
        -5.0
        + stated
        - against / 2
        + 3.5 * swept
        + 3.0 * contained
        + np.clip(np.log(spread[concept] / spread[term]) - 0.7, -3, 0)
        + 0.3 * np.minimum(np.log(spread[term]), 3)
        + _class_odds(links, terms, contained)
        + _word_odds(links, words, terms)
    )
    return MAX_SCORE * expit(odds)


def _class_odds(links: np.ndarray, terms: Terms, contained: np.ndarray) -> np.ndarray:
    """Weigh what else is said to be a `concept`, or a `term`."""
    term, concept, size = links["term"], links["concept"], len(terms.names)
    said, is_stated = links["reasons"][:, : Reason.HEAD].any(axis=1), links["reasons"].any(axis=1)
    members = np.bincount(concept[said], minlength=size)
    is_class = np.minimum(np.log1p(members) / 3, 1)
    of_names = np.bincount(concept[said], terms.kind[term[said]] == NAME, size) / (members + 2)
    seldom_meet = np.clip(1 - contained / 0.2, 0, 1)
    never_meet = np.clip(1 - contained / 0.05, 0, 1)
    return (
        # What is not said to be one of a class is merely associated with it: "valley", "city".
        1.5 * is_class[concept] * np.where(is_stated, 1, -0.75)
        # A wrong link misplaces all of a class, and one sentence may define a rare sense of it:
        # most rulers are no instruments.
        - 2.0 * is_class[term] * (np.maximum(seldom_meet, 0.4) + ~is_stated)
        # An album is called "October", but a word so common seldom means it.
        - 3.0 * never_meet * np.clip(np.log(terms.sections[term] / 20) / 2.5, 0, 1)
        # Towns have names, so the town of Deal is not the noun "deal".
        - 4.0 * of_names[concept] * seldom_meet * (terms.kind[term] != NAME)
    )


def _word_odds(links: np.ndarray, words: Words, terms: Terms) -> np.ndarray:
    """Mark down the words that make poor headings."""
    term, concept = links["term"], links["concept"]
    vague = set(map(fold, words.grammar.vague.split()))
    is_vague = np.array([fold(name) in vague for name in terms.names])
    is_adjective = terms.kind == ADJECTIVE
    # "Ottoman" goes with "Ottoman Empire" only because it is a word of it.
    pairs = links[["term", "concept"]].tolist()
    is_part = np.array([set(terms.lemmas[t]) < set(terms.lemmas[c]) for t, c in pairs], bool)
    as_concept = 3.5 * is_vague + 4.0 * is_adjective + 2.0 * (terms.kind == NAME)
    as_term = 2.0 * is_vague + 3.0 * (terms.is_fragment & (terms.sections >= 10))
    undefined_adjective = is_adjective[term] & (links["reasons"][:, Reason.TITLE] == 0)
    return -(as_concept[concept] + as_term[term] + 2.5 * undefined_adjective + 4.0 * is_part)
