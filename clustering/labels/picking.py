"""Pick each group's label and further phrases, given every phrase's nearness to it in meaning."""

from typing import NamedTuple

import numpy as np

from clustering.labels.choosing import PHRASES
from clustering.labels.scores import count_bits, sample_of
from clustering.prepare.content import ContentWords
from clustering.text.kernels import kernel

LEAST_SHARE = 0.03  # added to a share before its logarithm is taken
SHORTLIST = 32  # enough to leave further phrases that repeat no word
SAME = 0.9  # two labels with a higher cosine say the same
MAX_WORDS = 5  # of a label in two parts

# `phrases` has the label, its second part and then the further ones, each -1 if there is none.
PICK = np.dtype([("phrases", "i4", PHRASES + 1), ("share", "f4"), ("rival_share", "f4")])


class Pairing(NamedTuple):
    """When a label gets a second phrase."""

    most: float  # if under this share of the group hold the first, which may name only a part,
    gain: float  # and the second brings the label so much nearer to the group
    share: float = 0.0  # of the group, which must hold the second and not the first


class Candidates(NamedTuple):
    """The phrases that may label the groups of one list."""

    points: np.ndarray  # (phrases, dimensions) unit vectors
    terms: np.ndarray  # (phrases, PHRASE_WORDS)
    lengths: np.ndarray  # (phrases,) words as written
    telling: np.ndarray  # (terms,) whether a term is not muted
    share_weight: float
    pairing: Pairing


class Family(NamedTuple):
    """Sibling groups. Group i has `rows[bounds[i]:bounds[i + 1]]`."""

    rows: np.ndarray
    bounds: np.ndarray
    centres: np.ndarray  # (groups, dimensions)
    scores: np.ndarray  # (groups, phrases)
    rivals: np.ndarray  # (groups, PHRASE_WORDS) the terms of a label from elsewhere, or -1


@kernel
def pick_phrases(
    content: ContentWords, candidates: Candidates, family: Family, taken: np.ndarray
) -> np.ndarray:
    """Return a PICK for each group. No label means the same as an earlier or a `taken` vector."""
    picks = np.empty(len(family.centres), PICK)
    said = np.concatenate((taken, np.zeros_like(family.centres)))
    for group, pick in enumerate(picks):
        sample = sample_of(family.rows[family.bounds[group] : family.bounds[group + 1]])
        holders = _holders(content, sample, len(candidates.telling))
        best, held = _shortlist(candidates, family.scores[group], holders, len(sample), said)
        pick["phrases"][:], pick["share"] = -1, 0
        rival = ~np.uint64(0)
        for term in family.rivals[group]:
            rival &= holders[term] if term >= 0 else np.uint64(0)
        pick["rival_share"] = count_bits(rival) / len(sample)
        if not len(best):
            continue
        pick["phrases"][0], pick["share"] = best[0], count_bits(held[0]) / len(sample)
        said[len(taken) + group] = candidates.points[best[0]]
        if pick["share"] < candidates.pairing.most:
            pick["phrases"][1] = _second(candidates, best, held, family.centres[group], len(sample))
        count = 2
        for phrase, bits in zip(best, held):  # noqa: B905 (Numba knows no `strict`)
            if count > PHRASES:
                break
            is_new = count_bits(bits) > 1
            for earlier in pick["phrases"][:count]:
                is_new = is_new and (earlier < 0 or _apart(candidates, earlier, phrase))
            if is_new and not _is_said(candidates.points[phrase], taken):
                pick["phrases"][count], count = phrase, count + 1
    return picks


@kernel
def _holders(content: ContentWords, sample: np.ndarray, terms: int) -> np.ndarray:
    """Return for each term a bit for each row of the sample that holds it."""
    holders = np.zeros(terms, np.uint64)
    for number, row in enumerate(sample):
        for term in content.term[content.bounds[row] : content.bounds[row + 1]]:
            holders[term] |= np.uint64(1) << np.uint64(number)
    return holders


@kernel
def _shortlist(
    candidates: Candidates, scores: np.ndarray, holders: np.ndarray, size: int, said: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the best phrases from the first that is not `said`, and their holders' bits."""
    gains = candidates.share_weight * np.log(np.arange(size + 1) / size + LEAST_SHARE)
    count = min(SHORTLIST, len(scores))
    best, held, top = np.zeros(count, np.int64), np.zeros(count, np.uint64), np.full(count, -9.0)
    terms, most = candidates.terms, gains[size]
    for phrase in range(len(scores)):
        if scores[phrase] + most > top[count - 1]:
            together, at = ~np.uint64(0), count - 1
            for word in range(terms.shape[1]):  # a slice would cost more than the loop
                together &= holders[terms[phrase, word]]
            score = scores[phrase] + gains[count_bits(together)]
            if score > top[at]:
                while at and top[at - 1] < score:
                    best[at], held[at], top[at] = best[at - 1], held[at - 1], top[at - 1]
                    at -= 1
                best[at], held[at], top[at] = phrase, together, score
    first = 0
    while first < count and _is_said(candidates.points[best[first]], said):
        first += 1
    return best[first:], held[first:]


@kernel
def _is_said(point: np.ndarray, said: np.ndarray) -> bool:
    nearest = 0.0
    for earlier in said:
        nearest = max(nearest, _dot(point, earlier))
    return nearest >= SAME


@kernel
def _second(
    candidates: Candidates, best: np.ndarray, held: np.ndarray, centre: np.ndarray, size: int
) -> int:
    """Return the phrase that best names what the first leaves out, if that is much, or -1."""
    points, _, lengths, _, _, pairing = candidates
    first, second = best[0], -1
    alone = _dot(points[first], centre)
    nearest = alone + pairing.gain
    for at, phrase in enumerate(best):
        covers = count_bits(held[at] & ~held[0]) >= max(pairing.share * size, 2)
        is_short = lengths[first] + lengths[phrase] <= MAX_WORDS
        if covers and is_short and _apart(candidates, first, phrase):
            length = np.sqrt(2 + 2 * _dot(points[first], points[phrase]))
            together = (alone + _dot(points[phrase], centre)) / length
            if together > nearest:
                second, nearest = phrase, together
    return second


@kernel
def _apart(candidates: Candidates, one: int, other: int) -> bool:
    """Tell whether two phrases have no telling word in common."""
    terms, telling = candidates.terms, candidates.telling
    for word in range(terms.shape[1]):
        for rival in range(terms.shape[1]):
            if terms[one, word] == terms[other, rival] and telling[terms[one, word]]:
                return False
    return True


@kernel
def _dot(one: np.ndarray, other: np.ndarray) -> float:
    total = np.float32(0)
    for at in range(len(one)):
        total += one[at] * other[at]
    return float(total)
