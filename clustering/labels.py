"""Choose the phrases that are true of a group and not of its siblings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clustering.content import Content
from clustering.label_scores import TALLY, WITNESSES, clear, count_edges, count_holders, score_edges
from clustering.options import Options
from clustering.phrases import find_phrases
from clustering.spelling import spell, usual_place
from clustering.suffix_tree import SuffixTree
from clustering.text.kernels import kernel
from clustering.word_rules import stems_of

PHRASES = 4  # the label and the further phrases
SHARED_WORD = 0.5  # a phrase's score counts for this if another label has one of its words


class Labeller:
    """Labels groups of the rows of one list. A phrase is known by its place in `phrases`."""

    def __init__(self, content: Content, tree: SuffixTree, options: Options) -> None:
        self.content, self.paths = content, tree.paths
        self.phrases = find_phrases(content, tree)
        self._tallies = np.zeros(self.phrases.edges, TALLY)
        if options.banned_labels or options.reject_label:
            self._ban(options)

    def choose(
        self, groups: Sequence[np.ndarray], taken: Sequence[int] = (), lenient: bool = False
    ) -> list[list[int]]:
        """Return the places of each group's phrases, best first; none if it shares no phrase.

        Earlier groups choose first, and no label repeats another or those at the `taken` places.
        If `lenient`, the words of a single row will do.
        """
        content, phrases = self.content, self.phrases
        chosen = _choose(
            np.concatenate(groups),
            np.array([len(group) for group in groups], np.int64),
            np.array(taken, np.int64),
            self._tallies,
            phrases.bounds,
            phrases.places,
            phrases.kinds,
            self.paths,
            content.muted,
            content.analysis.words,
            content.at,
            content.brevity,
            1 if lenient else 2,
        )
        return [row[: row.index(-1)] for row in chosen.tolist()]

    def texts(self, places: Sequence[int] | np.ndarray) -> list[str]:
        """Return the phrase at each place."""
        found, at = self.phrases.places.take(np.array(places, np.int64)), self.content.at
        first = found["word"]
        return spell(self.content.analysis, at[first], at[first + found["size"] - 1])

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
        distinct = list(dict.fromkeys(texts))
        banned = set(filter(options.reject_label, distinct)) if options.reject_label else set()
        if options.banned_labels:
            language = self.content.analysis.language
            listed = {stems.tobytes() for stems in stems_of([*options.banned_labels], language)}
            spellings = zip(distinct, stems_of(distinct, language), strict=True)
            banned |= {text for text, stems in spellings if stems.tobytes() in listed}
        edges = places["edge"][usable[[text in banned for text in texts]]]
        places["merit"][np.isin(places["edge"], edges)] = 0


@kernel
def _choose(
    rows: np.ndarray,
    sizes: np.ndarray,
    taken: np.ndarray,
    tallies: np.ndarray,
    bounds: np.ndarray,
    places: np.ndarray,
    kinds: np.ndarray,
    paths: np.ndarray,
    muted: np.ndarray,
    words: np.ndarray,
    at: np.ndarray,
    brevity: float,
    least_held: int,
) -> np.ndarray:
    """`rows` holds the groups one after another. `tallies` is zero before and after."""
    witnesses, start = np.empty((len(sizes), WITNESSES), np.int64), 0
    everything, terms = np.empty(len(tallies) + 1, np.int32), 0
    for group, size in enumerate(sizes):
        seen = min(size, WITNESSES)
        for number in range(seen):
            witnesses[group, number] = rows[start + number * size // seen]
        start, scale = start + size, size / seen
        terms += count_holders(
            witnesses[group, :seen], scale, bounds, places, tallies, everything[terms:]
        )
    for place in taken:
        _use(places[place], paths, tallies, True, 0)

    earlier, found = np.empty(len(places), np.int32), np.empty(len(tallies), np.int32)
    chosen = np.empty((len(sizes), PHRASES + 1), np.int64)
    chosen[:] = -1
    for group, size in enumerate(sizes):
        seen = min(size, WITNESSES)
        count = count_edges(witnesses[group, :seen], bounds, places, kinds, tallies, earlier, found)
        usable = score_edges(
            found[:count],
            places,
            paths,
            muted,
            words,
            at,
            tallies,
            size / seen,
            brevity,
            least_held,
        )
        for rank in range(PHRASES):
            best, most = -1, 0.0
            for edge in found[:usable]:
                if tallies[edge].score > most and (rank == 0 or tallies[edge].held >= least_held):
                    place = tallies[edge].latest - 1
                    score = tallies[edge].score * _novelty(
                        places[place], paths, muted, tallies, group + 1
                    )
                    if score > most:
                        best, most = place, score
            if best < 0:
                break
            chosen[group, rank] = usual_place(best, earlier, places, words, at)
            _use(places[best], paths, tallies, rank == 0, group + 1)
        for edge in found[:count]:
            clear(tallies[edge])

    for edge in everything[:terms]:
        tallies[edge].everywhere = tallies[edge].labelled = tallies[edge].said = 0
    return chosen


@kernel
def _use(phrase: Any, paths: np.ndarray, tallies: np.ndarray, is_label: bool, group: int) -> None:
    for word in range(phrase.word, phrase.word + phrase.size):
        term = tallies[paths[word, 0]]
        if term.everywhere:
            term.labelled, term.said = term.labelled | is_label, group


@kernel
def _novelty(
    phrase: Any, paths: np.ndarray, muted: np.ndarray, tallies: np.ndarray, group: int
) -> float:
    """Return 0 for a twin of a label or of the group's own phrases, and 1 for all new words."""
    new = old = 0
    for word in range(phrase.word, phrase.word + phrase.size):
        if not muted[word]:
            term = tallies[paths[word, 0]]
            if term.said == group:
                return 0.0
            new, old = new + 1 - term.labelled, old + term.labelled
    return 0.0 if not new else SHARED_WORD if old else 1.0
