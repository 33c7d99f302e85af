"""How well each phrase describes a group.

A word's worth is its weight in the group's rows, less the more of its holders are in other groups,
and nothing if a label has it already. A phrase has the worth of its words, less the more seldom
the results hold it whole and the worse it reads.
"""

from typing import NamedTuple

import numpy as np

from clustering.labels.phrases import Phrases
from clustering.labels.word_weights import NO_TERM
from clustering.prepare.content import ContentWords
from clustering.text.kernels import kernel

SAMPLE = 64  # rows spread evenly over a larger group stand for it
LEAST_MERIT = 0.15  # under this a phrase does not read as a label
CHANCE = 0.8  # one holder of a word proves little, so this much of one is taken off
READABLE = 0.75  # the power of a phrase's merit
TOGETHER = 0.1  # the power of the share of the results that hold all its words


class Scoring(NamedTuple):
    """The parameters that depend on how long the texts are."""

    repeat_weight: float  # what a further use of a word in one result counts for
    elsewhere_weight: float  # what a holder in another group counts against it
    phrase_power: float  # of the share of the results that hold the phrase itself
    pseudocount: float  # added to both sides of a share: a short text may lack a phrase by chance
    length_power: float  # the worth is divided by the number of words to this power
    query_gain: float  # of "King of France" over "France" for the query "king"


# Snippets are too short to repeat a phrase often, so there its words speak for it. Longer texts
# can show that it is usual.
SNIPPETS = Scoring(
    repeat_weight=0.0,
    elsewhere_weight=0.4,
    phrase_power=0.1,
    pseudocount=2.0,
    length_power=0.0,
    query_gain=0.2,
)
ARTICLES = Scoring(
    repeat_weight=0.15,
    elsewhere_weight=1.0,
    phrase_power=0.42,
    pseudocount=-0.9,
    length_power=0.33,
    query_gain=1.3,
)

# Tallies are never cleared. Each names the group that it counts, and a later group starts it anew.
TERM_TALLY = np.dtype(
    [
        ("holders", "u8"),  # a bit for each sampled row
        ("group", "i4"),
        ("held", "i4"),  # sampled rows that hold it
        ("weight", "f4"),  # the sum of its weights in them
        ("row_weight", "f4"),  # its greatest weight in the latest of them
        # The rest are of the group and its siblings.
        ("everywhere", "f4"),  # rows that hold it, estimated
        ("last_row", "i4"),
        ("labelled", "i4"),  # 1 if a label has it
        ("said", "i4"),  # the latest group that has it in a phrase
    ]
)
# `latest` is the edge's last place, from which `earlier` leads back. `merit` is the sum over
# sampled rows of its best merit in each.
EDGE_TALLY = np.dtype([("group", "i4"), ("held", "i4"), ("latest", "i4"), ("merit", "f4")])


class Tallies(NamedTuple):
    """A list's words and phrases, and the counts of the group that is being labelled."""

    content: ContentWords
    uses: np.ndarray  # a USE for each word
    phrases: Phrases
    terms: np.ndarray  # a TERM_TALLY for each term, and a last one for NO_TERM
    edges: np.ndarray  # an EDGE_TALLY for each edge
    earlier: np.ndarray  # for each of the phrases' places
    scoring: Scoring


def scoring_for(brevity: float) -> Scoring:
    """Return the parameters for texts between articles, at 0, and snippets, at 1."""
    pairs = zip(SNIPPETS, ARTICLES, strict=True)
    return Scoring(*(short * brevity + long * (1 - brevity) for short, long in pairs))


@kernel
def sample_of(rows: np.ndarray) -> np.ndarray:
    """Return at most SAMPLE rows, spread evenly."""
    seen = min(len(rows), SAMPLE)
    return rows[np.arange(seen) * len(rows) // max(seen, 1)]


@kernel
def count_everywhere(tallies: Tallies, rows: np.ndarray, scale: float, level: int) -> None:
    """Count each row `scale` times for each of its terms. Siblings count under one `level`."""
    bounds, uses, terms = tallies.content.bounds, tallies.uses, tallies.terms
    for row in rows:
        for word in range(bounds[row], bounds[row + 1]):
            term = terms[uses[word].term]
            known = term.group == level
            new = not known or term.last_row != row
            term.everywhere = term.everywhere * known + scale * new
            term.group, term.last_row, term.labelled = level, row, 0


@kernel
def count_terms(tallies: Tallies, rows: np.ndarray, group: int) -> None:
    """Count the terms of one group's sample. Products stand for branches, which are slow."""
    bounds, uses, terms = tallies.content.bounds, tallies.uses, tallies.terms
    further = tallies.scoring.repeat_weight
    for number, row in enumerate(rows):
        bit = np.uint64(1) << np.uint64(number)
        for word in range(bounds[row], bounds[row + 1]):
            term = terms[uses[word].term]
            known = term.group == group
            holders = term.holders * np.uint64(known)
            again = holders & bit > 0
            weight, best = uses[word].weight, term.row_weight * again
            gain = max(weight - best, 0) + further * min(weight, best)
            term.group, term.holders, term.row_weight = group, holders | bit, max(weight, best)
            term.held, term.weight = term.held * known + 1 - again, term.weight * known + gain


@kernel
def count_edges(tallies: Tallies, rows: np.ndarray, group: int, found: np.ndarray) -> np.ndarray:
    """Count the edges of one group's sample, and return them as the front of `found`."""
    (bounds, places, _), edges, earlier = tallies.phrases, tallies.edges, tallies.earlier
    count = 0
    for row in rows:
        for place in range(bounds[row], bounds[row + 1]):
            phrase = places[place]
            edge = edges[phrase.edge]
            if edge.group != group:
                edge.group, edge.held, edge.latest, edge.merit = group, 0, -1, 0
                found[count], count = phrase.edge, count + 1
            before = edge.latest
            if not bounds[row] <= before < bounds[row + 1]:
                edge.held, earlier[place] = edge.held + 1, before
            elif phrase.merit > places[before].merit:
                edge.merit, earlier[place] = edge.merit - places[before].merit, earlier[before]
            else:
                continue
            edge.merit, edge.latest = edge.merit + phrase.merit, place
    return found[:count]


@kernel
def score_edges(
    tallies: Tallies, found: np.ndarray, scores: np.ndarray, scale: float, least_held: int
) -> np.ndarray:
    """Return those of the `found` edges that can be labels, and fill `scores` with theirs."""
    _, uses, (_, places, _), terms, edges, _, scoring = tallies
    count = 0
    for number in found:
        edge = edges[number]
        phrase = places[edge.latest]
        if edge.held < least_held and phrase.size == 1:
            continue
        together, widest, size, worth = ~np.uint64(0), 0, 0, 0.0
        for word in range(phrase.word, phrase.word + phrase.size):
            if uses[word].term != NO_TERM:
                term = terms[uses[word].term]
                together, widest, size = together & term.holders, max(widest, term.held), size + 1
                if term.held >= least_held and not term.labelled:
                    own = term.held * scale
                    exclusive = own / (own + (term.everywhere - own) * scoring.elsewhere_weight)
                    worth += term.weight * (1 - CHANCE / term.held) * exclusive
        all_words = count_bits(together)
        # A word alone is judged by all its uses: one that is mostly a verb is no label.
        merit = edge.merit / (widest if phrase.size == 1 else edge.held)
        if not worth or all_words < least_held or merit < LEAST_MERIT:
            continue
        if phrase.size > 1:
            doubt = scoring.pseudocount
            worth *= ((edge.held + doubt) / (widest + doubt)) ** scoring.phrase_power
            worth *= ((all_words + doubt) / (widest + doubt)) ** TOGETHER
            worth *= 1 + phrase.asked * scoring.query_gain * (edge.held - 1) / widest
            worth /= size**scoring.length_power
        found[count], scores[count], count = number, worth * merit**READABLE, count + 1
    return found[:count]


@kernel
def count_bits(mask: np.uint64) -> int:
    """Return the population count."""
    count = 0
    while mask:
        mask, count = mask & (mask - np.uint64(1)), count + 1
    return count
