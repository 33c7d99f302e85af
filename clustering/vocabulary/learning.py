"""Learn a Vocabulary from a collection, and bring it to bear on a list of its results."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from clustering.arrays import dump_arrays, load_arrays, pack_texts, unpack_texts
from clustering.embeddings import WEIGHT, unit
from clustering.options import Vectors
from clustering.prepare.content import select_content
from clustering.prepare.word_rules import stems_of
from clustering.text import Analysis, Language
from clustering.text.hashing import KeyTable
from clustering.text.kernels import kernel
from clustering.text.lexicon import HOLLOW, MUTED, VAGUE
from clustering.vocabulary.concepts import concept_weight, find_concepts
from clustering.vocabulary.discounting import muted_directions
from clustering.vocabulary.muting import judge_words
from clustering.vocabulary.phrasebook import Phrasebook, collect_phrases
from clustering.vocabulary.smoothing import fit_smoothing
from clustering.vocabulary.word_vectors import WordVectors

# Of cosines. Those of concepts are more spread out than a model's, and smoothing raises them all.
CONCEPT_POWER, SMOOTHED_POWER = 2, 4


@dataclass(frozen=True)
class Vocabulary:
    """`words` are those of `muting.judge_words`. Without a model there is no `phrasebook`."""

    words: np.ndarray
    spellings: Sequence[str]
    concepts: WordVectors
    smoothing: np.ndarray | None = None
    phrasebook: Phrasebook | None = None
    discounted: np.ndarray | None = None  # see `discounting`

    @property
    def muted(self) -> list[str]:
        """The stop labels and the words of furniture, commonest first."""
        texts = (self.spellings[row] for row in np.flatnonzero(self.words["muted"]).tolist())
        return [text for text in texts if not text[:1].isdigit()]  # numbers are muted everywhere

    def keeping(self, kept: Collection[str], language: Language) -> Self:
        """Return the vocabulary in which these words, in all their forms, are telling."""
        [stems] = stems_of(["\n".join(kept)], language)
        words, book = self.words.copy(), self.phrasebook
        words["muted"] &= ~np.isin(words["stem"], stems)
        return replace(self, words=words, phrasebook=book and book.keeping(stems))

    def mark(self, analysis: Analysis) -> Analysis:
        """Return the analysis with the muted words marked, and the telling ones no weak labels."""
        rows = self._table.rows(analysis.words["stem"])
        return replace(analysis, words=_marked(analysis.words, rows, self.words))

    def vectors_of(self, analysis: Analysis, embeddings: np.ndarray | None = None) -> Vectors:
        """Return some documents' vectors for the similarity: the model's, or else of concepts."""
        if embeddings is not None:
            return Vectors(self.smooth(embeddings), WEIGHT, SMOOTHED_POWER)
        weight = concept_weight(self.concepts, analysis)
        return Vectors(self.concepts.place(analysis), weight, CONCEPT_POWER)

    def discount(self, embeddings: np.ndarray) -> np.ndarray:
        """Return the model's vectors of some documents without what muted words add to them."""
        if self.discounted is None or not self.discounted.size:
            return embeddings
        return unit(embeddings - embeddings @ self.discounted @ self.discounted.T)

    def without_model(self) -> Self:
        """Return what holds whatever the model."""
        return type(self)(self.words, self.spellings, self.concepts)

    def smooth(self, embeddings: np.ndarray) -> np.ndarray:
        """Return the model's vectors of some documents as their neighbours would bend them."""
        return embeddings if self.smoothing is None else self.discount(embeddings) @ self.smoothing

    def dump(self) -> bytes:
        """Return an .npz file for `load`."""
        arrays = {
            "words": self.words,
            "spellings": pack_texts(self.spellings),
            "concepts": np.frombuffer(self.concepts.dump(), np.uint8),
        }
        if book := self.phrasebook:
            arrays |= {"phrases": pack_texts(book.texts), "entries": book.entries}
            arrays["vectors"] = book.stored.astype("<f2")
        maps = {"smoothing": self.smoothing, "discounted": self.discounted}
        return dump_arrays(arrays | {name: a for name, a in maps.items() if a is not None})

    @classmethod
    def load(cls, data: bytes) -> Self:
        arrays, book = load_arrays(data), None
        concepts = WordVectors.load(arrays["concepts"].tobytes())
        if "phrases" in arrays:
            book = Phrasebook(unpack_texts(arrays["phrases"]), arrays["entries"], arrays["vectors"])
        spellings = unpack_texts(arrays["spellings"])
        return cls(
            arrays["words"],
            spellings,
            concepts,
            arrays.get("smoothing"),
            book,
            arrays.get("discounted"),
        )

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.words["stem"])


@kernel
def _marked(words: np.ndarray, rows: np.ndarray, judged: np.ndarray) -> np.ndarray:
    words = words.copy()
    for at, row in enumerate(rows):
        if row >= 0:
            marks = words[at].marks
            words[at].marks = marks | MUTED if judged[row].muted else marks & ~(HOLLOW | VAGUE)
    return words


def learn_vocabulary(
    analysis: Analysis,
    embeddings: np.ndarray | None = None,
    encode: Callable[[Sequence[str]], np.ndarray] | None = None,
    smoothing: bool = True,
) -> Vocabulary:
    """Learn from a collection, or a sample in random order.

    With a model, `embeddings` are its vectors of the documents, and `encode` embeds phrases.
    Only categories need the `smoothing`.
    """
    concepts = find_concepts(analysis)
    if embeddings is None or encode is None:
        return Vocabulary(*judge_words(analysis, concepts.place(analysis)), concepts)
    embeddings = unit(embeddings)
    plain = Vocabulary(*judge_words(analysis, concepts.place(analysis), embeddings), concepts)
    content = select_content(analysis, "")
    book = collect_phrases(content, embeddings[content.positions], encode)
    if not book.texts:
        return plain
    muted = plain.words["stem"][plain.words["muted"]]
    full = replace(plain, phrasebook=book, discounted=muted_directions(analysis, embeddings, muted))
    return replace(full, smoothing=fit_smoothing(full.discount(embeddings))) if smoothing else full
