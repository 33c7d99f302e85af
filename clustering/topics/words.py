"""Documents as weighted words, on a scale that a sample sets for them and for later ones."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from clustering.graph.suffix_tree import RARITY_CAP
from clustering.prepare.content import Content
from clustering.text import Analysis
from clustering.text.analysis import IN_TITLE
from clustering.text.hashing import KeyTable
from clustering.text.lexicon import RARITY_STEPS
from clustering.text.word_classes import FUNCTION_WORDS, NUMBER

_SILENT = np.isin(np.arange(256), [*FUNCTION_WORDS, NUMBER])


class WordScale(NamedTuple):
    """A column for each of the sample's stems. `idf` has one more entry, for any other stem."""

    stems: KeyTable
    idf: np.ndarray

    def weigh(self, analysis: Analysis) -> csr_array:
        """Return (documents, stems) tf-idf vectors.

        Unknown words count towards a vector's length of 1, so a document that has many of them is
        near to nothing.
        """
        words, columns = analysis.words, len(self.idf) - 1
        at = np.flatnonzero(~_SILENT[words["kind"]])
        rows = analysis.bounds.searchsorted(at, side="right") - 1
        column = self.stems.rows(words["stem"][at]) % (columns + 1)
        rarity = np.minimum(words["rarity"][at] / RARITY_STEPS, RARITY_CAP) * self.idf[column]
        known = column < columns
        places = rows[known].astype(np.int32), column[known].astype(np.int32)
        uses = 1.0 + (words["marks"][at[known]] & IN_TITLE > 0)
        shape = len(analysis), columns
        counts = csr_array((uses, places), shape)
        weights = csr_array((uses * rarity[known], places), shape)
        weights.data *= (1 + np.log(counts.data)) / counts.data
        squares = (weights**2).sum(axis=1) + np.bincount(rows, rarity**2 * ~known, len(analysis))
        weights.data /= np.repeat(np.sqrt(np.maximum(squares, 1e-12)), np.diff(weights.indptr))
        weights.eliminate_zeros()
        return weights.astype(np.float32)


def scale_of(content: Content) -> WordScale:
    """Return the scale of a sample. What it has only as boilerplate, or muted, weighs nothing."""
    all_stems = content.analysis.words["stem"]
    stems, said = np.unique(all_stems), np.flatnonzero(content.muted == 0)
    table = KeyTable(stems)
    places = content.bounds.searchsorted(said, "right") - 1, table.rows(all_stems[content.at[said]])
    held = csr_array((np.ones(len(said)), places), (len(content), len(stems)))
    holders = np.append(np.bincount(held.indices, minlength=len(stems)), 1)
    idf = np.sqrt(np.log((len(content) + 1) / np.maximum(holders, 1)))
    return WordScale(table, idf * (holders > 0))
