"""How well each phrase describes a group.

A word's worth is its weight in the group's rows, less the more of its holders are in other groups,
and nothing if a label has it already. A phrase has the worth of its words, less the more seldom
the results hold it whole and the worse it reads.
"""

import numpy as np

from clustering.labels.word_weights import MUTED
from clustering.text.kernels import kernel

WITNESSES = 64  # rows spread evenly over a larger group stand for it
LEAST_MERIT = 0.15
CHANCE = 0.8  # one holder of a word proves little, so this much of one is taken off
READABLE = 0.75  # the power of a phrase's merit
TOGETHER = 0.1  # the power of the share of the results that hold all its words

# Snippets are too short to repeat a phrase often, so there its words speak for it. Longer texts
# can show that it is usual. Each of these has a value for snippets, and one for very long texts.
AGAIN = 0.0, 0.15  # what a further use of a word in one result counts for
ELSEWHERE = 0.4, 1.0  # what a holder in another group counts against it
REPEATED = 0.1, 0.42  # the power of the share of the results that hold the phrase itself
DOUBT = 2.0, -0.9  # added to both sides of a share: a short text may well lack a phrase by chance
WORDY = 0.0, 0.33  # the worth is divided by the number of words to this power
WITH_QUERY = 0.2, 1.3  # the gain of "King of France" over "France" for the query "king"

# Tallies are never cleared. Each names the group that it counts, and a later group starts it anew.
TERM_TALLY = np.dtype(
    [
        ("holders", "u8"),  # a bit for each witness
        ("group", "i4"),
        ("held", "i4"),  # witnesses that hold it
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
# witnesses of its best merit in each.
EDGE_TALLY = np.dtype([("group", "i4"), ("held", "i4"), ("latest", "i4"), ("merit", "f4")])


@kernel
def count_everywhere(
    rows: np.ndarray,
    scale: float,
    level: int,
    bounds: np.ndarray,
    uses: np.ndarray,
    terms: np.ndarray,
) -> None:
    """Count each row `scale` times for each of its terms. Siblings count under one `level`."""
    for row in rows:
        for word in range(bounds[row], bounds[row + 1]):
            term = terms[uses[word].term]
            known = term.group == level
            new = not known or term.last_row != row
            term.everywhere = term.everywhere * known + scale * new
            term.group, term.last_row, term.labelled = level, row, 0


@kernel
def count_terms(
    rows: np.ndarray,
    group: int,
    bounds: np.ndarray,
    uses: np.ndarray,
    terms: np.ndarray,
    brevity: float,
) -> None:
    """Count the terms of one group's witnesses. Products stand for branches, which are slow."""
    further = _between(AGAIN, brevity)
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
def count_edges(
    rows: np.ndarray,
    group: int,
    bounds: np.ndarray,
    places: np.ndarray,
    edges: np.ndarray,
    earlier: np.ndarray,
    found: np.ndarray,
) -> np.ndarray:
    """Count the edges of one group's witnesses, and return them as the front of `found`."""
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
    found: np.ndarray,
    scores: np.ndarray,
    edges: np.ndarray,
    places: np.ndarray,
    uses: np.ndarray,
    terms: np.ndarray,
    scale: float,
    brevity: float,
    least_held: int,
) -> np.ndarray:
    """Return those of the `found` edges that can be labels, and fill `scores` with theirs."""
    count = 0
    for number in found:
        edge = edges[number]
        phrase = places[edge.latest]
        if edge.held < least_held and phrase.size == 1:
            continue
        together, widest, size, worth = ~np.uint64(0), 0, 0, 0.0
        for word in range(phrase.word, phrase.word + phrase.size):
            if uses[word].term != MUTED:
                term = terms[uses[word].term]
                together, widest, size = together & term.holders, max(widest, term.held), size + 1
                if term.held >= least_held and not term.labelled:
                    own = term.held * scale
                    exclusive = own / (own + (term.everywhere - own) * _between(ELSEWHERE, brevity))
                    worth += term.weight * (1 - CHANCE / term.held) * exclusive
        all_words = _bits(together)
        # A word alone is judged by all its uses: one that is mostly a verb is no label.
        merit = edge.merit / (widest if phrase.size == 1 else edge.held)
        if not worth or all_words < least_held or merit < LEAST_MERIT:
            continue
        if phrase.size > 1:
            doubt = _between(DOUBT, brevity)
            worth *= ((edge.held + doubt) / (widest + doubt)) ** _between(REPEATED, brevity)
            worth *= ((all_words + doubt) / (widest + doubt)) ** TOGETHER
            worth *= 1 + phrase.asked * _between(WITH_QUERY, brevity) * (edge.held - 1) / widest
            worth /= size ** _between(WORDY, brevity)
        found[count], scores[count], count = number, worth * merit**READABLE, count + 1
    return found[:count]


@kernel
def _between(pair: tuple[float, float], brevity: float) -> float:
    return pair[0] * brevity + pair[1] * (1 - brevity)


@kernel
def _bits(mask: np.uint64) -> int:
    count = 0
    while mask:
        mask, count = mask & (mask - np.uint64(1)), count + 1
    return count
