"""How well each phrase describes a group.

A word's worth is the rows of the group that hold it, times the share of all its holders that they
are. A phrase has the worth of its words, less the more seldom one result holds them all and the
worse it reads.
"""

from typing import Any

import numpy as np

from clustering.phrases import POOR
from clustering.text.kernels import kernel
from clustering.text.lexicon import RARITY_STEPS, VAGUE

WITNESSES = 64  # rows spread evenly over a larger group stand for it, each for `scale` rows
COMMON = 1.5  # words of lower rarity are worth less
FRAGMENT = 0.5  # a part that stands in the whole this often is no label of its own
LEAST_MERIT = 0.15
# In a few snippets two words may well miss each other by chance, and this many rows make up for it.
BENEFIT_OF_DOUBT = 25
OVERLAP = 0.6  # how far rows that hold the whole phrase count once, not for each word

# What is counted of each edge. `latest` is 1 + its last place, from which `earlier` leads back.
TALLY = np.dtype(
    [
        ("holders", "u8"),  # a bit for each witness
        ("held", "i4"),  # witnesses that hold it
        ("everywhere", "f4"),  # for a term: rows of all the groups that hold it, estimated
        ("latest", "i4"),
        ("labelled", "i4"),  # for a term: 1 if a label has it
        ("said", "i4"),  # 1 + the latest group that has it in a phrase, or ~ its latest row
        ("merit", "f4"),  # the sum over rows of its best merit in each
        ("worth", "f4"),
        ("score", "f4"),
    ]
)


@kernel
def clear(tally: Any) -> None:
    """Forget what was counted in one group."""
    tally.holders, tally.held, tally.latest, tally.merit, tally.worth = 0, 0, 0, 0, 0


@kernel
def count_holders(
    rows: np.ndarray,
    scale: float,
    bounds: np.ndarray,
    places: np.ndarray,
    tallies: np.ndarray,
    found: np.ndarray,
) -> int:
    """Add `scale` to `everywhere` for each word of each row. List the new words in `found`."""
    count = 0
    for row in rows:
        for place in range(bounds[row], bounds[row + 1]):
            if places[place].size == 1:
                tally = tallies[places[place].edge]
                found[count] = places[place].edge
                count += tally.everywhere == 0
                tally.everywhere, tally.said = tally.everywhere + scale * (tally.said != ~row), ~row
    return count


@kernel
def count_edges(
    rows: np.ndarray,
    bounds: np.ndarray,
    places: np.ndarray,
    kinds: np.ndarray,
    tallies: np.ndarray,
    earlier: np.ndarray,
    found: np.ndarray,
) -> int:
    """Count the rows' edges, list them in `found`, and return how many there are."""
    count = 0
    for number, row in enumerate(rows):
        bit = np.uint64(1) << np.uint64(number)
        for place in range(bounds[row], bounds[row + 1]):
            phrase = places[place]
            tally = tallies[phrase.edge]
            before = tally.latest - 1
            if before < 0:
                found[count] = phrase.edge
                count += 1
            tally.worth, tally.holders = tally.worth + kinds[phrase.word], tally.holders | bit
            if not bounds[row] <= before < bounds[row + 1]:
                tally.held, earlier[place] = tally.held + 1, before
            elif phrase.merit > places[before].merit:
                tally.merit, earlier[place] = tally.merit - places[before].merit, earlier[before]
            else:
                continue
            tally.merit, tally.latest = tally.merit + phrase.merit, place + 1
    return count


@kernel
def score_edges(
    found: np.ndarray,
    places: np.ndarray,
    paths: np.ndarray,
    muted: np.ndarray,
    words: np.ndarray,
    at: np.ndarray,
    tallies: np.ndarray,
    scale: float,
    brevity: float,
    least_held: int,
) -> int:
    """Score the counted edges. Move those that can be labels to the front, and count them."""
    for edge in found:
        tally = tallies[edge]
        if tally.held < least_held:
            continue
        phrase = places[tally.latest - 1]
        if phrase.size == 1:
            word = words[at[phrase.word]]
            telling = min(word.rarity / (RARITY_STEPS * COMMON), 1.0)
            telling *= POOR if word.marks & VAGUE else 1.0
            exclusive = tally.held * scale / tally.everywhere
            tally.worth = (tally.worth + tally.held - 0.5) * exclusive * telling
        elif tally.merit >= LEAST_MERIT * tally.held:
            for start in range(phrase.word, phrase.word + 2):
                part = paths[start, phrase.size - 2]
                if part >= 0 and tally.held >= max(FRAGMENT * tallies[part].held, 2):
                    tallies[part].merit *= POOR

    count = 0
    for index, edge in enumerate(found):
        tally = tallies[edge]
        phrase = places[tally.latest - 1]
        if tally.merit < LEAST_MERIT * tally.held or (phrase.size == 1 and tally.held < least_held):
            continue
        worth, once, widest, together = 0.0, 0.0, tally, ~np.uint64(0)
        for word in range(phrase.word, phrase.word + phrase.size):
            if muted[word]:
                continue
            term = tallies[paths[word, 0]]
            if term.held < least_held:
                break
            within = OVERLAP * term.worth * tally.held / term.held
            worth, once = worth + term.worth - within, max(once, within)
            widest, together = term if term.held > widest.held else widest, together & term.holders
        else:
            all_words = widest.held * _bits(together) / max(_bits(widest.holders), 1)
            if max(all_words, tally.held) < least_held:
                continue
            # Snippets are too short to repeat a phrase often, so there its words speak for it.
            support = tally.held + brevity * max(all_words - tally.held, 0)
            doubt = BENEFIT_OF_DOUBT * brevity / scale
            true = (support + doubt) / (widest.held + doubt)
            true *= brevity + (1 - brevity) * np.sqrt(true)
            usual = (tally.held + 4) / (widest.held + 4)  # tips it to the commoner wording
            merit = tally.merit / tally.held
            reads = np.sqrt(merit * np.sqrt(merit * np.sqrt(usual)))  # merit^¾ usual^⅛
            tally.score = (worth + once) * true * reads
            found[index], found[count] = found[count], edge
            count += 1
    return count


@kernel
def _bits(mask: np.uint64) -> int:
    count = 0
    while mask:
        mask, count = mask & (mask - np.uint64(1)), count + 1
    return count
