"""Choose the passage of a text that best answers a query.

A passage is scored as a document would be, by the query's words that it has, how rare they are in
the rest of its text, and a little by their number: Callan, "Passage-level evidence in document
retrieval" (SIGIR 1994).
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from clustering.text import Language
from clustering.text.kernels import kernel
from searchui.index.matches import Match, find_matches
from searchui.index.outline import Cut, Passage, cut_passages
from searchui.index.profile import Stems

# What a word adds for each factor e by which it is rare among its text's passages.
RARITY_WEIGHT = 0.25
# These shares of a word's score only settle ties between passages that have the same words: for
# using it often, for having it in the heading, and for being the opening of a short text.
REPEAT_SHARE, HEADING_SHARE, OPENING_SHARE = 0.05, 0.06, 0.1
HALF_REPEATS = 2  # uses that earn half of REPEAT_SHARE

# The words and phrases that a passage should have, with their weights.
Targets = Mapping[Stems, float]


class PassageSpans(NamedTuple):
    """The passages of some texts, along any one scale: of characters, or of words.

    Text i has the rows from `firsts[i]` up to `ends[i]`, and lies from `origins[i]` up to
    `limits[i]`. The other arrays have an entry for each row, counted from its text's origin.
    """

    firsts: np.ndarray
    ends: np.ndarray
    origins: np.ndarray
    limits: np.ndarray
    starts: np.ndarray
    bodies: np.ndarray  # where the passage goes on after any heading
    worths: np.ndarray


def read_best(texts: Sequence[str], targets: Targets, language: Language) -> list[Passage]:
    """Return the best passage of each text, by reading all of it."""
    cuts = list(map(cut_passages, texts))
    return best_of(cuts, find_matches(texts, list(targets), language), list(targets.values()))


def best_of(
    cuts: Sequence[Sequence[Cut]], matches: Sequence[Sequence[Match]], weights: Sequence[float]
) -> list[Passage]:
    """Return the best of each text's passages, given its matches and each target's weight."""
    every, bounds = list(chain(*cuts)), np.cumsum([0, *map(len, cuts)])
    origins = np.cumsum([0, *(each[-1].passage.end + 1 for each in cuts)])
    starts, bodies = [cut.passage.start for cut in every], [cut.body for cut in every]
    rows = np.array(starts, np.int32), np.array(bodies, np.int32)
    worths = np.array([cut.worth for cut in every], np.float32)
    layout = PassageSpans(bounds[:-1], bounds[1:], origins[:-1], origins[1:], *rows, worths)
    places: dict[int, list[int]] = {}
    for origin, found in zip(origins.tolist(), matches, strict=False):
        for match in found:
            places.setdefault(match.target, []).append(origin + match.start)
    weighted = ((np.array(places[target], np.int32), weights[target]) for target in sorted(places))
    return [every[row].passage for row in best_rows(layout, weighted).tolist()]


def best_rows(layout: PassageSpans, matches: Iterable[tuple[np.ndarray, float]]) -> np.ndarray:
    """Return each text's best row, given the rising places and the weight of each phrase.

    A text without a match gets its first row.
    """
    scores = np.zeros(int((layout.ends - layout.firsts).sum()), np.float32)
    for places, weight in matches:
        _add_scores(scores, layout, places, weight)
    return _highest(scores, layout)


@kernel
def _add_scores(
    scores: np.ndarray, layout: PassageSpans, places: np.ndarray, weight: float
) -> None:
    shares, done = np.zeros(len(scores), np.float32), 0
    for text in range(len(layout.firsts)):
        first, size, origin = (
            layout.firsts[text],
            layout.ends[text] - layout.firsts[text],
            layout.origins[text],
        )
        at, holders = np.searchsorted(places, origin), 0
        for row in range(size):
            end = origin + layout.starts[first + row + 1] if row + 1 < size else layout.limits[text]
            if at < len(places) and places[at] < end:
                share, before = (
                    1 + HEADING_SHARE * (places[at] < origin + layout.bodies[first + row]),
                    at,
                )
                while at < len(places) and places[at] < end:
                    at += 1
                share += REPEAT_SHARE * (at - before) / (at - before + HALF_REPEATS)
                shares[done + row] = share + OPENING_SHARE * (row == 0) / math.sqrt(size)
                holders += 1
        if holders:
            rarity = 1 + RARITY_WEIGHT * math.log(size / holders)
            for row in range(done, done + size):
                scores[row] += weight * rarity * shares[row]
        done += size


@kernel
def _highest(scores: np.ndarray, layout: PassageSpans) -> np.ndarray:
    best, done = layout.firsts.copy(), 0
    for text in range(len(best)):
        most = 0.0
        for row in range(layout.firsts[text], layout.ends[text]):
            if scores[done] * layout.worths[row] > most:
                best[text], most = row, scores[done] * layout.worths[row]
            done += 1
    return best
