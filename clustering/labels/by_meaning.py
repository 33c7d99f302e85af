"""Choose from a collection's phrases those that are nearest in meaning to a group.

A phrase is compared with what sets the group's centre apart from its list's. It gains if the
group's results hold its words. All its words must stand somewhere in the list.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clustering.embeddings import unit
from clustering.labels.choosing import PHRASES
from clustering.labels.scores import count_bits, sample_of
from clustering.options import Options
from clustering.prepare.content import EMPTY, Content, ContentWords, terms_of
from clustering.prepare.holders import count_holders
from clustering.prepare.word_rules import banned_among
from clustering.text.kernels import kernel
from clustering.vocabulary.phrasebook import Phrasebook
from clustering.vocabulary.specificity import STOP_LABEL

LEAST_SHARE = 0.03  # added to a share before its logarithm is taken
SHORTLIST = 32  # enough to leave further phrases that repeat no word
SAME = 0.9  # two labels with a higher cosine say the same

MAX_WORDS = 5  # of a label in two parts
PARTS = ", "


class Weights(NamedTuple):
    """A phrase scores its cosine with a group's centre, less some of the family's, and the rest."""

    family: float  # so much of the family's centre is taken off
    share: float  # times the logarithm of the share of the group that holds all its words
    second_word: float  # for a second telling word: "transfer declined" says more than "declined"
    padding: float  # for each stop label in it: "algorithm" adds nothing


WEIGHTS = Weights(family=0.8, share=0.05, second_word=0.03, padding=-0.01)


class Pairing(NamedTuple):
    """When a label gets a second phrase."""

    most: float  # if under this share of the group hold the first, which may name only a part,
    gain: float  # and the second brings the label so much nearer to the group
    among: int = SHORTLIST  # of the best phrases, from which the second is taken
    share: float = 0  # of the group, which must hold the second and not the first


SPARING = Pairing(most=0.4, gain=0.04, share=0.1)


class Counted(NamedTuple):
    """A group's phrases by their counts, and the terms of the first."""

    texts: Sequence[str]
    terms: Sequence[int]


class _Candidate(NamedTuple):
    text: str
    vector: np.ndarray
    terms: frozenset[int]  # those that are not muted
    holders: int  # a bit for each row of the group's sample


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
        self._gains, self._pairing, self._weights = gains, pairing, weights
        self._content, self._vectors, self._book, self._options = content, vectors, book, options
        stems, words = book.words
        terms = terms_of(content.numbering, stems)[words]
        telling = count_holders(
            content.bounds, np.where(content.muted, -1, content.term), content.terms
        )
        self._telling = np.append(telling > 0, False)
        usable = (terms >= 0).all(axis=1) & self._telling[terms].any(axis=1)
        self._phrases = np.flatnonzero(usable & (book.entries["specificity"] >= STOP_LABEL))
        self._terms, self._points = terms[self._phrases], book.vectors[self._phrases]
        is_padding = np.zeros(content.terms, bool)
        is_padding[content.term[content.muted == EMPTY]] = True
        distinct, tells = book.distinct[self._phrases], self._telling[self._terms]
        self._priors = (
            weights.second_word * ((tells & distinct).sum(axis=1) > 1)
            + weights.padding * (is_padding[self._terms] & ~tells & distinct).sum(axis=1)
        ).astype(np.float32)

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
        scores, chosen = centres @ self._points.T + self._priors, list[list[str]]()
        if self._gains:
            scores += self._gains(groups)[:, self._phrases]
        for family in families:
            said = self._book.vectors_of(taken)
            texts = {text.lower() for text in taken}
            for rows in family:
                at = len(chosen)
                phrases = self._phrases_for(rows, scores[at], centres[at], counted[at], said, texts)
                texts |= {text.lower() for text in phrases[:1]}
                chosen.append(phrases)
        return chosen

    def _centres(self, family: Sequence[np.ndarray]) -> np.ndarray:
        """Return the direction in which each group differs from its family."""
        sums = np.array([self._vectors[rows].sum(axis=0) for rows in family])
        sizes = np.array([[len(rows)] for rows in family], np.float32)
        around = sums.sum(axis=0) / sizes.sum() * (len(family) > 1)
        return unit(sums / sizes - self._weights.family * around)

    def _phrases_for(
        self,
        rows: np.ndarray,
        scores: np.ndarray,
        centre: np.ndarray,
        counted: Counted,
        said: list[np.ndarray],
        texts: set[str],
    ) -> list[str]:
        """`said` gains the vector of the label."""
        sample = sample_of(rows)
        holders = _holders(self._content.words, sample, self._content.terms)
        shortlist = list(self._shortlist(scores, holders, len(sample), said, texts))
        own = [text for text in counted.texts if text.lower() not in texts]
        if not shortlist:
            return own
        best, most = shortlist[0], self._pairing.most * len(sample)
        label, parts = best.text, [best]
        if best.holders.bit_count() < most:
            held = int(np.bitwise_and.reduce(holders[list(counted.terms)])) if counted.terms else 0
            is_unknown = own and own[0] == counted.texts[0] and not self._book.vectors_of(own[:1])
            if is_unknown and 2 * held.bit_count() > len(sample):  # too rare in the collection
                return own
            if second := _second_part(best, shortlist, centre, self._pairing, len(sample)):
                label, parts = f"{label}{PARTS}{second.text}", [best, second]
        said.append(best.vector)
        further = []
        for each in shortlist:
            is_new = all(each.terms.isdisjoint(part.terms) for part in parts)
            if is_new and each.holders.bit_count() > 1 and len(further) < PHRASES - 1:
                further.append(each.text)
                parts.append(each)
        return [label, *further]

    def _shortlist(
        self,
        scores: np.ndarray,
        holders: np.ndarray,
        size: int,
        said: list[np.ndarray],
        texts: set[str],
    ) -> Iterator[_Candidate]:
        gains = self._weights.share * np.log(np.arange(size + 1) / size + LEAST_SHARE)
        best, held = _best(scores, self._terms, holders, gains)
        if said:
            is_new = (self._points[best] @ np.array(said).T).max(axis=1) < SAME
            best, held = best[is_new], held[is_new]
        written = [self._book.texts[phrase] for phrase in self._phrases[best].tolist()]
        banned = banned_among(written, self._options, self._content.analysis.language)
        terms = np.where(self._telling[self._terms[best]], self._terms[best], -1).tolist()
        for text, point, own, bits in zip(
            written, self._points[best], terms, held.tolist(), strict=True
        ):
            if text not in banned and text.lower() not in texts:
                yield _Candidate(text, point, frozenset(own) - {-1}, bits)


def _second_part(
    first: _Candidate, shortlist: list[_Candidate], centre: np.ndarray, pairing: Pairing, size: int
) -> _Candidate | None:
    """Return the phrase that best names what the first leaves out, if that is much."""
    room = MAX_WORDS - len(first.text.split())
    others = [
        each
        for each in shortlist[: pairing.among]
        if each.terms.isdisjoint(first.terms)
        and len(each.text.split()) <= room
        and (each.holders & ~first.holders).bit_count() >= max(pairing.share * size, 2)
    ]
    if not others:
        return None
    nearness = unit(np.array([each.vector for each in others]) + first.vector) @ centre
    return (
        others[nearness.argmax()] if nearness.max() > first.vector @ centre + pairing.gain else None
    )


@kernel
def _holders(content: ContentWords, sample: np.ndarray, terms: int) -> np.ndarray:
    """Return for each term a bit for each row of the sample that holds it."""
    holders = np.zeros(terms, np.uint64)
    for number, row in enumerate(sample):
        for term in content.term[content.bounds[row] : content.bounds[row + 1]]:
            holders[term] |= np.uint64(1) << np.uint64(number)
    return holders


@kernel
def _best(
    scores: np.ndarray, terms: np.ndarray, holders: np.ndarray, gains: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the SHORTLIST phrases that score most with the gain for so many holders, and those."""
    count = min(SHORTLIST, len(scores))
    best, held, top = np.zeros(count, np.int64), np.zeros(count, np.uint64), np.full(count, -9.0)
    for phrase in range(len(scores)):
        if scores[phrase] + gains[-1] <= top[-1]:
            continue
        together = ~np.uint64(0)
        for term in terms[phrase]:
            together &= holders[term]
        score, at = scores[phrase] + gains[count_bits(together)], count - 1
        if score > top[at]:
            while at and top[at - 1] < score:
                best[at], held[at], top[at] = best[at - 1], held[at - 1], top[at - 1]
                at -= 1
            best[at], held[at], top[at] = phrase, together, score
    return best, held
