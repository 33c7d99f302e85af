"""What a phrase gains, as the name of a broad topic, by being true of all the topic's parts.

The phrase nearest to a topic's centre mostly names one part of it: "Qing dynasty" for China. Here
the sample is cut into small cells of one subject each, and a topic is a mixture of cells.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr

from clustering.embeddings import unit
from clustering.graph.sparse_majorclust import membership
from clustering.graph.suffix_tree import PHRASE_WORDS
from clustering.prepare.content import Content
from clustering.text import fold
from clustering.text.hashing import MIX, KeyTable
from clustering.text.languages import MAX_RARITY
from clustering.vocabulary.phrasebook import Phrasebook


class Coefficients(NamedTuple):
    """Against 1 for a phrase's cosine with the topic, when multiplied by the topic's width."""

    spread: float  # it is used in each of the topic's cells, and in no others
    kinship: float  # it is near to the names of all those cells
    commonness: float  # of its rarest word in the language, in powers of ten
    words: float  # each word narrows it
    identifier: float  # it holds one, such as model_name, which belongs to one part


BROAD = Coefficients(spread=1.5, kinship=22.5, commonness=0.45, words=-0.225, identifier=-2.25)
# A topic's width is how far the mean distance of two of its cells' names exceeds ONE_SUBJECT.
# It grows with the entropy of the mixture: even cells with like names each stress something else.
ONE_SUBJECT, MANY_CELLS = 0.55, 0.12
HUB_SHARE = 0.5  # of its mean cosine with all cells' names is taken off a phrase's kinship
UNSEEN = 2  # holders that are assumed elsewhere, so that a rare phrase is no perfect match


class Breadth(NamedTuple):
    """What is known of the cells and of a phrasebook's phrases."""

    cells: np.ndarray  # (rows,)
    names: np.ndarray  # (cells, dimensions) the mean of the vectors of each cell's phrases
    nearness: np.ndarray  # (cells, phrases) the product with those
    root_shares: csr_array  # (cells, phrases) the root of the share of a phrase's holders
    commonness: np.ndarray  # (phrases,)
    words: np.ndarray  # (phrases,)
    identifiers: np.ndarray  # (phrases,)

    def gains(self, groups: Sequence[np.ndarray]) -> np.ndarray:
        """Return (groups, phrases) scores, for groups of rows."""
        counts = [np.bincount(self.cells[rows], minlength=len(self.names)) for rows in groups]
        mixtures = (np.array(counts) / np.sum(counts, axis=1)[:, None]).astype(np.float32)
        # The square of Bhattacharyya's coefficient of the phrase's cells and the topic's.
        spread = (np.sqrt(mixtures) @ self.root_shares) ** 2
        mean = mixtures @ self.nearness
        deviation = np.sqrt(np.maximum(mixtures @ self.nearness**2 - mean**2, 0))
        kinship = mean - deviation - HUB_SHARE * self.nearness.mean(axis=0)
        distance = 1 - ((mixtures @ unit(self.names)) ** 2).sum(axis=1, keepdims=True)
        measures = zip(
            BROAD, (spread, kinship, self.commonness, self.words, self.identifiers), strict=True
        )
        entropy = entr(mixtures).sum(axis=1, keepdims=True)
        width = np.maximum(distance + MANY_CELLS * entropy - ONE_SUBJECT, 0)
        return width * sum(weight * m for weight, m in measures)


def measure_breadth(
    content: Content, book: Phrasebook, cells: np.ndarray, labels: Sequence[Sequence[str]]
) -> Breadth:
    """`cells` has the cell of each row, and `labels` the phrases of each cell."""
    blank = np.zeros(book.vectors.shape[1], np.float32)
    names = np.array([np.mean(book.vectors_of(texts) or [blank], axis=0) for texts in labels])
    holders = csr_array(membership(cells, len(labels)) @ _holds(content, book))
    holders.data = np.sqrt(holders.data / (holders.sum(axis=0)[holders.indices] + UNSEEN))
    language = content.analysis.language
    rarities = [
        max(language.rarities.get(word, MAX_RARITY) for word in fold(text).split())
        for text in book.texts
    ]
    commonness = -np.array(rarities, np.float32)
    words, identifiers = book.lengths.clip(max=3).astype("f4"), book.identifiers.astype("f4")
    return Breadth(cells, names, names @ book.vectors.T, holders, commonness, words, identifiers)


def _holds(content: Content, book: Phrasebook) -> csr_array:
    """Return which rows have the stems of which phrases in a run, as (rows, phrases)."""
    weights = np.cumprod(np.full(PHRASE_WORDS, MIX))
    keys, phrase_keys = np.unique(book.entries["stems"] @ weights, return_inverse=True)
    table, stems = KeyTable(keys), content.numbering.stems
    row = np.repeat(np.arange(len(content)), np.diff(content.bounds))
    rows, found = [], []
    opening = np.zeros(len(stems), np.uint64)
    for last in range(PHRASE_WORDS):
        ending = np.roll(stems, -last)  # which repeats in an ENTRY
        key = table.rows(opening + ending * weights[last:].sum())
        at = np.flatnonzero((key >= 0) & (row == np.roll(row, -last)))
        rows.append(row[at])
        found.append(key[at])
        opening += ending * weights[last]
    places = np.concatenate(rows), np.concatenate(found)
    held = csr_array((np.ones(len(places[0]), np.float32), places), (len(content), len(keys)))
    return held.sign()[:, phrase_keys]
