"""The words that tell nothing in one collection: its stop labels, and those of its furniture."""

import re
from collections import Counter

import numpy as np

from clustering.prepare.word_rules import stems_of
from clustering.text import Analysis
from clustering.text.hashing import KeyTable
from clustering.text.lexicon import MUTED
from clustering.vocabulary.specificity import STOP_LABEL, specificity
from clustering.vocabulary.word_vectors import count_words

ENOUGH_HOLDERS = 20  # fewer documents cannot show that a word is spread by chance
TELLING = 0.05  # a specificity that overrules the language's list of weak labels

# A line, sentence or heading is furniture if so many documents repeat it beside text of their own,
TEMPLATE_SHARE, TEMPLATE_HOLDERS = 0.05, 10
# or if so many have it among their last few, as a signature is.
SIGNATURE_HOLDERS, SIGNATURE_PIECES = 5, 4
FURNITURE_SHARE = 0.7  # of a word's uses, for the word to be muted
_PIECE = re.compile(r"\w[^\n.!?:|]*")

WORD = np.dtype([("stem", "<u8"), ("muted", "?")])


def judge_words(analysis: Analysis, *spaces: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Return a WORD for each stem that is muted or is telling, commonest first, and its text.

    Each of `spaces` has a vector for each document. A word must be specific in all: a model takes
    the documents that name the product for alike, and the concepts show that they are not.
    """
    stems, counts = count_words(analysis)
    holders = np.bincount(counts.indices, minlength=len(stems))
    score = np.min([specificity(counts.sign(), vectors) for vectors in spaces], axis=0)
    is_furniture = _furniture_uses(analysis, stems) > FURNITURE_SHARE * counts.sum(axis=0)
    known = holders >= ENOUGH_HOLDERS
    muted = is_furniture | (known & (score < STOP_LABEL))
    judged = muted | (known & (score > TELLING))
    words = np.rec.fromarrays([stems[judged], muted[judged]], dtype=WORD).view(np.ndarray)
    return words, _spellings(analysis, words["stem"])


def _furniture_uses(analysis: Analysis, stems: np.ndarray) -> np.ndarray:
    """Count each stem's uses in repeated pieces, and in addresses, handles and markup."""
    anywhere: Counter[str] = Counter()
    at_the_end: Counter[str] = Counter()
    for text in {text for _, text in analysis.documents}:
        pieces = [piece for piece in _PIECE.findall(text) if 2 * len(piece) < len(text)]
        anywhere.update(set(pieces))
        at_the_end.update(set(pieces[1:][-SIGNATURE_PIECES:]))
    least = max(TEMPLATE_SHARE * len(analysis), TEMPLATE_HOLDERS)
    furniture = [
        piece
        for piece, count in anywhere.items()
        if count >= least or at_the_end[piece] >= SIGNATURE_HOLDERS
    ]
    uses, table = np.zeros(len(stems) + 1), KeyTable(stems)  # the last is for unknown stems
    np.add.at(uses, table.rows(analysis.words["stem"][analysis.words["marks"] & MUTED > 0]), 1)
    for piece, own in zip(furniture, stems_of(furniture, analysis.language), strict=True):
        np.add.at(uses, table.rows(own), anywhere[piece])
    return uses[:-1]


def _spellings(analysis: Analysis, stems: np.ndarray) -> list[str]:
    """Return each stem's commonest form, by the language's frequencies."""
    words = analysis.words
    row = KeyTable(stems).rows(words["stem"])
    places = np.flatnonzero(row >= 0)
    places = places[np.lexsort((words["rarity"][places], row[places]))]
    first = places[np.unique(row[places], return_index=True)[1]]
    return [text.lower() for text in analysis.written(first, first)]
