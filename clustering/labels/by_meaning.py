"""Choose from a collection's phrases those that are nearest in meaning to a group.

A phrase is compared with what sets the group's centre apart from its list's. It gains if the
group's results hold its words. Each of its words must stand in two results of the list.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from clustering.embeddings import unit
from clustering.labels.picking import Candidates, Family, Pairing, pick_phrases
from clustering.options import Options
from clustering.prepare.content import EMPTY, Content, terms_of
from clustering.prepare.holders import count_holders
from clustering.prepare.word_rules import banned_among
from clustering.vocabulary.phrasebook import Phrasebook, padded
from clustering.vocabulary.specificity import STOP_LABEL

PARTS = ", "
RIVAL_SHARE = 0.5  # of a group, which must hold a label by counts for it to stand


class Weights(NamedTuple):
    """A phrase scores its cosine with a group's centre, less some of the family's, and the rest."""

    family: float  # so much of the family's centre is taken off
    share: float  # times the logarithm of the share of the group that holds all its words
    second_word: float  # for a second telling word: "transfer declined" says more than "declined"
    padding: float  # for each stop label in it: "algorithm" adds nothing
    identifier: float = -0.15  # a model reads table_schema as a subject, and a reader as a detail


WEIGHTS = Weights(family=0.8, share=0.05, second_word=0.03, padding=-0.01)


SPARING = Pairing(most=0.4, gain=0.04, share=0.1)


class Counted(NamedTuple):
    """A group's phrases by their counts, and the terms of the first."""

    texts: Sequence[str]
    terms: Sequence[int]


class MeaningLabeller:
    """Labels groups of the rows of one list. `vectors` are the model's, a row for each.

    `gains` returns for some groups what to add to the score of each of the book's phrases.
    """

    def __init__(
        self,
        content: Content,
        vectors: np.ndarray,
        book: Phrasebook,
        options: Options,
        gains: Callable[[Sequence[np.ndarray]], np.ndarray] | None = None,
        pairing: Pairing = SPARING,
        weights: Weights = WEIGHTS,
    ) -> None:
        self._content, self._vectors, self._book = content, vectors, book
        self._gains, self._weights = gains, weights
        stems, words = book.words
        terms = terms_of(content.numbering, stems)
        holders = np.append(count_holders(content.bounds, content.term, content.terms), 0)
        is_shared = (holders[terms] > 1)[words.T].all(axis=0)
        telling, is_padding = np.zeros((2, content.terms), bool)
        telling[content.term[content.muted == 0]] = True
        is_padding[content.term[content.muted == EMPTY]] = True
        phrases = np.flatnonzero(is_shared & (book.entries["specificity"] >= STOP_LABEL))
        phrases = phrases[telling[terms[words[phrases]]].any(axis=1)]
        if options.banned_labels or options.reject_label:
            texts = [book.texts[phrase] for phrase in phrases]
            banned = banned_among(texts, options, content.analysis.language)
            phrases = phrases[np.array([text not in banned for text in texts], bool)]

        self._phrases, terms, distinct = phrases, terms[words[phrases]], book.distinct[phrases]
        self._priors = (
            weights.second_word * ((telling[terms] & distinct).sum(axis=1) > 1)
            + weights.padding * ((is_padding & ~telling)[terms] & distinct).sum(axis=1)
            + weights.identifier * book.identifiers[phrases]
        ).astype(np.float32)
        self._candidates = Candidates(
            book.vectors[phrases], terms, book.lengths[phrases], telling, weights.share, pairing
        )

    def choose(
        self,
        families: Sequence[Sequence[np.ndarray]],
        counted: Sequence[Counted],
        taken: Sequence[str] = (),
    ) -> list[list[str]]:
        """Return the phrases of each group of each family of siblings, best first.

        Earlier groups choose first. No label repeats a sibling's, or one that is `taken`.
        `counted` has an entry for each group, which serves where the collection has no better.
        """
        groups = [rows for family in families for rows in family]
        if not groups:
            return []
        centres = np.vstack([self._centres(family) for family in families if family])
        scores = centres @ self._candidates.points.T + self._priors
        if self._gains:
            scores += self._gains(groups)[:, self._phrases]
        rivals = np.array([padded(each.terms or [-1]) for each in counted], np.int32)
        parts = self._book.vectors_of(text.partition(PARTS)[0] for text in taken)
        said = np.array(parts, np.float32).reshape(-1, centres.shape[1])

        chosen: list[list[str]] = []
        for family in filter(len, families):
            own = slice(len(chosen), len(chosen) + len(family))
            bounds = np.cumsum([0, *map(len, family)])
            siblings = Family(
                np.concatenate(family), bounds, centres[own], scores[own], rivals[own]
            )
            picks = pick_phrases(self._content.words, self._candidates, siblings, said)
            used = {text.lower() for text in taken}
            for pick, rival in zip(picks.tolist(), counted[own], strict=True):
                unused = [text for text in rival.texts if text.lower() not in used]
                chosen.append(self._written(unused, *pick))
                used |= {text.lower() for text in chosen[-1][:1]}
        return chosen

    def _centres(self, family: Sequence[np.ndarray]) -> np.ndarray:
        """Return the direction in which each group differs from its family."""
        sums = np.array([self._vectors[rows].sum(axis=0) for rows in family])
        sizes = np.array([[len(rows)] for rows in family], np.float32)
        around = sums.sum(axis=0) / sizes.sum() * (len(family) > 1)
        return unit(sums / sizes - self._weights.family * around)

    def _written(
        self, by_counts: list[str], phrases: np.ndarray, share: float, rival_share: float
    ) -> list[str]:
        """The label by counts wins if it is true of most, and only too rare for the book."""
        first, second, *further = (
            self._book.texts[self._phrases[at]] if at >= 0 else "" for at in phrases.tolist()
        )
        is_truer = share < self._candidates.pairing.most and rival_share > RIVAL_SHARE
        if not first or (is_truer and by_counts and not self._book.vectors_of(by_counts[:1])):
            return by_counts
        return [PARTS.join(filter(None, [first, second])), *filter(None, further)]
