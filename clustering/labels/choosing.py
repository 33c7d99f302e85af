"""Choose by their counts the phrases that are true of a group and not of its siblings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clustering.graph.suffix_tree import SuffixTree
from clustering.labels.phrases import find_phrases
from clustering.labels.scores import (
    EDGE_TALLY,
    TERM_TALLY,
    Tallies,
    count_edges,
    count_everywhere,
    count_terms,
    sample_of,
    score_edges,
    scoring_for,
)
from clustering.labels.spelling import spell, usual_place
from clustering.labels.word_weights import NO_TERM, weigh_words
from clustering.options import Options
from clustering.prepare.content import Content
from clustering.prepare.word_rules import banned_among
from clustering.text.kernels import kernel

PHRASES = 4  # the label and the further phrases


class Labeller:
    """Labels groups of the rows of one list. A phrase is known by its place in `phrases`."""

    def __init__(self, content: Content, tree: SuffixTree, options: Options) -> None:
        self.content, self.phrases = content, find_phrases(content, tree)
        self._tallies = Tallies(
            content.words,
            weigh_words(content.words),
            self.phrases,
            np.zeros(content.terms + 1, TERM_TALLY),
            np.zeros(self.phrases.edges, EDGE_TALLY),
            np.empty(len(self.phrases.places), np.int32),
            scoring_for(content.brevity),
        )
        self._level = 1  # above the number of any group so far
        if options.banned_labels or options.reject_label:
            self._ban(options)

    def choose(
        self, groups: Sequence[np.ndarray], taken: Sequence[int] = (), lenient: bool = False
    ) -> list[list[int]]:
        """Return the places of each group's phrases, best first; none if it shares no phrase.

        Earlier groups choose first, and no label repeats another or those at the `taken` places.
        If `lenient`, the words of a single row will do.
        """
        rows, sizes = np.concatenate(groups), np.array([len(group) for group in groups], np.int64)
        used, least_held = np.array(taken, np.int64), 1 if lenient else 2
        chosen = _choose(self._tallies, rows, sizes, used, self._level, least_held)
        self._level += len(groups) + 1
        return [row[: row.index(-1)] for row in chosen.tolist()]

    def texts(self, places: Sequence[int] | np.ndarray) -> list[str]:
        """Return the phrase at each place."""
        found, at = self.phrases.places.take(np.array(places, np.int64)), self.content.at
        first = found["word"]
        return spell(self.content.analysis, at[first], at[first + found["size"] - 1])

    def terms(self, place: int) -> list[int]:
        """Return the terms of a phrase."""
        first, size, *_ = self.phrases.places[place].item()
        return self.content.term[first : first + size].tolist()

    def keep_to(self, row: int, tree: SuffixTree) -> None:
        """Rule out all phrases but those that one row shares with others."""
        places, bounds = self.phrases.places, self.phrases.bounds
        own = places["edge"][bounds[row] : bounds[row + 1]]
        places["merit"][~np.isin(places["edge"], own[own < tree.edges.edges])] = 0

    def _ban(self, options: Options) -> None:
        """Rule out a phrase, however it is spelt, if any spelling of it is banned."""
        places = self.phrases.places
        usable = np.flatnonzero(places["merit"])
        texts = self.texts(usable)
        banned = banned_among(texts, options, self.content.analysis.language)
        edges = places["edge"][usable[[text in banned for text in texts]]]
        places["merit"][np.isin(places["edge"], edges)] = 0


@kernel
def _choose(
    tallies: Tallies,
    rows: np.ndarray,
    sizes: np.ndarray,
    taken: np.ndarray,
    level: int,
    least_held: int,
) -> np.ndarray:
    """`rows` holds the groups one after another. They are numbered on from `level`."""
    content, uses, (_, places, _), terms, edges, earlier, _ = tallies
    samples, start = [], 0
    for size in sizes:
        samples.append(sample_of(rows[start : start + size]))
        count_everywhere(tallies, samples[-1], size / len(samples[-1]), level)
        start += size
    for place in taken:
        _use(places[place], uses, terms, True, 0)

    room, scores = np.empty(len(edges), np.int32), np.empty(len(edges), np.float32)
    chosen = np.full((len(sizes), PHRASES + 1), -1)
    for index, own in enumerate(samples):
        group, scale = level + index + 1, sizes[index] / len(own)
        count_terms(tallies, own, group)
        found = count_edges(tallies, own, group, room)
        found = score_edges(tallies, found, scores, scale, least_held)
        for rank in range(PHRASES):
            best, most = -1, 0.0
            for number, edge in enumerate(found):
                if scores[number] > most and (rank == 0 or edges[edge].held >= least_held):
                    place = edges[edge].latest
                    if not _repeats(places[place], uses, terms, group):
                        best, most = place, scores[number]
            if best < 0:
                break
            chosen[index, rank] = usual_place(best, earlier, places, content.analysed, content.at)
            _use(places[best], uses, terms, rank == 0, group)
    return chosen


@kernel
def _use(phrase: Any, uses: np.ndarray, terms: np.ndarray, is_label: bool, group: int) -> None:
    for word in range(phrase.word, phrase.word + phrase.size):
        term = terms[uses[word].term]
        term.labelled, term.said = term.labelled | is_label, group


@kernel
def _repeats(phrase: Any, uses: np.ndarray, terms: np.ndarray, group: int) -> bool:
    """Tell whether one of the group's phrases has a word of this one."""
    said = False
    for word in range(phrase.word, phrase.word + phrase.size):
        said |= uses[word].term != NO_TERM and terms[uses[word].term].said == group
    return said
