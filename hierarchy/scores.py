"""How likely a link is to join a term to a broader one.

A term may be a kind of the other ("cello", "instrument"), which the text states, or belong to it
as to a subject ("Oscar", "film"), which the principal components find. Each piece of evidence adds
to the log odds of one or the other, and the likelier counts.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit

from clustering.text import fold
from clustering.text.word_classes import ADJECTIVE, NAME
from hierarchy.components import Components
from hierarchy.correlation import values_at
from hierarchy.statements import Reason
from hierarchy.terms import Terms
from hierarchy.words import Words

MAX_SCORE = 0.9999
_MAX_SUBJECT_ODDS = 1.5
# Log odds that the first statement of each kind adds.
_STATED = {
    Reason.TITLE: 4.0,
    Reason.ASIDE: 2.0,
    Reason.SENTENCE: 2.0,
    Reason.EXAMPLE: 1.5,
    Reason.FIELD: 3.0,
    Reason.HEAD: 3.5,
}


def score_links(
    links: np.ndarray, words: Words, terms: Terms, components: Components, bootstrapped: bool
) -> np.ndarray:
    """Return a score from 0 to MAX_SCORE for each LINK."""
    evidence = _Evidence(links, words, terms, components, bootstrapped)
    wording = evidence.wording_odds()
    kind = np.where(evidence.stated > 0, evidence.kind_odds() + wording, -np.inf)
    subject = (evidence.subject_odds() + wording) / 2
    # Company alone is never as sure as a good statement.
    subject = np.minimum(subject, _MAX_SUBJECT_ODDS * np.tanh(subject.clip(0) / _MAX_SUBJECT_ODDS))
    subject[links["coverage"] == 0] = -np.inf
    return MAX_SCORE * expit(np.maximum(kind, subject))


class _Evidence:
    """Arrays with a value for each link."""

    def __init__(
        self, links: np.ndarray, words: Words, terms: Terms, components: Components, tested: bool
    ) -> None:
        self.links, self.words, self.terms = links, words, terms
        term, concept = self.term, self.concept = links["term"], links["concept"]
        stated = np.log2(1 + links["reasons"]) @ np.array([_STATED[reason] for reason in Reason])
        self.stated = 7 * np.tanh(stated / 7)
        self.swept = np.sqrt(links["coverage"]) * (links["stability"] if tested else 0.7)
        self.agreement = np.nan_to_num(components.agreement(term, concept), nan=0.5)
        # P(concept | term) beyond chance, damped where the term is rare.
        spread = self.spread = terms.sections[term]
        expected = spread * terms.sections[concept] / words.text.sections
        self.contained = np.maximum(links["together"] - expected, 0) / (spread - expected + 2)

        # The rest have a value for each term.
        self.focus = np.log(components.focus.clip(0.1, 1.5))
        # A class is a term that many others are said to be.
        said, size = links["reasons"][:, : Reason.HEAD].any(axis=1), len(terms.names)
        members = np.bincount(concept[said], minlength=size)
        self.is_class = np.minimum(np.log1p(members) / 3, 1)
        names = np.bincount(concept[said], terms.kind[term[said]] == NAME, size)
        self.of_names = names / (members + 2)

    def kind_odds(self) -> np.ndarray:
        """Weigh that the term, in the sense that it usually has, is a kind of the concept."""
        term, concept, kind = self.term, self.concept, self.terms.kind
        seldom_meet = np.clip(1 - self.contained / 0.2, 0, 1)
        never_meet = np.clip(1 - self.contained / 0.05, 0, 1)
        said_once = (self.links["reasons"].sum(axis=1) == 1) & (self.spread >= 10)
        return (
            -5.5
            + self.stated
            + 0.5 * self.swept
            + 1.5 * self.agreement
            + 2.5 * self.contained
            + 0.5 * np.minimum(np.log(self.spread), 3)
            + 1.5 * self.is_class[concept]
            - 2.0 * (kind[concept] == NAME)
            # Nearly anything is "information".
            + 3.0 * np.minimum(self.focus[concept] + 0.9, 0)
            - 3.0 * self.terms.is_fragment[term] * (self.spread >= 10)
            # A wrong link misplaces all of a class, and one sentence may define a rare sense of it:
            # most rulers are no instruments.
            - 2.0 * self.is_class[term] * np.maximum(seldom_meet, 0.4)
            # An album is called "October", but a word so common seldom means it.
            - 3.0 * never_meet * np.clip(np.log(self.spread / 20) / 2.5, 0, 1)
            # Towns have names, so the town of Deal is not the noun "deal".
            - 4.0 * self.of_names[concept] * (kind[term] != NAME) * np.fmax(seldom_meet, said_once)
        )

    def subject_odds(self) -> np.ndarray:
        """Weigh that the concept is a subject, and that the term belongs to it."""
        term, concept, kind = self.term, self.concept, self.terms.kind
        is_name, is_fragment = kind == NAME, self.terms.is_fragment
        return (
            -4.3
            + 1.5 * self.swept
            + 3.0 * self.agreement
            + 4.0 * np.sqrt(self.contained)
            + 1.5 * np.minimum(np.log((self.links["together"] + 0.5) / 8), 0)
            # "Result" is no subject, and "decade" belongs to none.
            + 1.5 * self.focus[concept]
            + 2.0 * np.minimum(self.focus[term] - 0.3, 0)
            # Of two equally common terms, chance decides which is valid first.
            - 8.0 * (self.terms.sections[concept] < 1.25 * self.spread)
            # A heading should be among the first few hundred terms.
            - 0.8 * np.log(np.maximum(concept / 300, 1))
            - (1.5 * is_name + 2.0 * is_name * is_fragment)[concept]
            - (1.5 * (kind == ADJECTIVE) + 4.0 * is_fragment)[term]
            # Under "river" one expects rivers. Least of all "city", which has a branch of its own.
            - 1.5 * self.is_class[concept] ** 3 * (1 + self.is_class[term])
        )

    def wording_odds(self) -> np.ndarray:
        """Mark down a link that seems to run the wrong way, and words that make poor headings."""
        term, concept, terms = self.term, self.concept, self.terms
        stated = sparse.csr_array((self.stated, (term, concept)), (len(terms.names),) * 2)
        vague = set(map(fold, self.words.grammar.vague.split()))
        is_vague = np.array([fold(name) in vague for name in terms.names])
        is_adjective = terms.kind == ADJECTIVE
        # "Ottoman" goes with "Ottoman Empire" only because it is a word of it.
        pairs = self.links[["term", "concept"]].tolist()
        is_part = np.array([set(terms.lemmas[t]) < set(terms.lemmas[c]) for t, c in pairs], bool)
        return (
            np.clip(np.log(terms.sections[concept] / self.spread / 2), -3, 0)
            - 0.5 * values_at(stated, concept, term)
            - (3.5 * is_vague + 4.0 * is_adjective)[concept]
            - 2.0 * is_vague[term]
            - 2.5 * is_adjective[term] * (self.links["reasons"][:, Reason.TITLE] == 0)
            - 4.0 * is_part
            - 5.0 * (terms.is_measure[term] | terms.is_measure[concept])
        )
