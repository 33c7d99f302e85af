"""Documents as arrays of stem ids, which can be stored at load time and joined into lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from clustering.text.folding import fold
from clustering.text.languages import MAX_RARITY, Language
from clustering.text.tokens import hash_words

# Raise this when the same text would get other words or stems: stored analyses are then redone.
ANALYZER_VERSION = 1

RARITY_STEPS = 60
_MEANING = np.dtype([("stem", "<u8"), ("rarity", "u1"), ("stop", "?")])
WORD = np.dtype([*_MEANING.descr, ("gap", "u1"), ("length", "u1"), ("start", "<u4")])


class Document(NamedTuple):
    """One result: a title, and a snippet or text."""

    title: str = ""
    text: str = ""

    def whole(self) -> str:
        """Return the text that an analysis's offsets point into."""
        return f"{self.title}\n\n{self.text}"


@dataclass(frozen=True)
class Analysis:
    """The words of document i are `words[bounds[i]:bounds[i + 1]]`, with the fields of WORD.

    A stem's id is its hash, so analyses made apart can be joined without a shared vocabulary.
    Stop words are marked, not removed. `rarity` is in units of 1 / RARITY_STEPS.
    """

    documents: Sequence[Document]
    language: Language
    bounds: np.ndarray
    words: np.ndarray

    def __len__(self) -> int:
        return len(self.documents)

    def dump(self) -> list[bytes]:
        """Return each document's words as bytes, for `load`."""
        return [self.words[start:end].tobytes() for start, end in pairwise(self.bounds.tolist())]

    @classmethod
    def load(
        cls, documents: Sequence[Document], language: Language, dumps: Sequence[bytes]
    ) -> Self:
        """Join stored analyses. A text need only reach as far as its last stored word."""
        bounds = np.cumsum([0, *map(len, dumps)]) // WORD.itemsize
        return cls(documents, language, bounds, np.frombuffer(b"".join(dumps), WORD))


def analyze(documents: Sequence[Document], language: Language, limit: int = 2**31 - 1) -> Analysis:
    """Analyse the first `limit` words of each document."""
    tokens = language.scan([document.whole() for document in documents], limit)
    known_hashes, known = _lexicon(language)
    rows = np.searchsorted(known_hashes[:-1], tokens.form_hashes)
    meanings = known[rows]
    unknown = np.flatnonzero(known_hashes[rows] != tokens.form_hashes)
    meanings[unknown] = _describe(tokens.forms(unknown), language)

    words = np.empty(len(tokens.form), WORD)
    for field in ("stem", "rarity", "stop"):
        words[field] = meanings[field][tokens.form]
    words["gap"], words["start"] = tokens.gap, tokens.start
    words["length"] = np.minimum(tokens.end - tokens.start, 255)
    return Analysis(documents, language, tokens.bounds, words)


def _describe(forms: Sequence[str], language: Language) -> np.ndarray:
    folded = list(map(fold, forms))
    rarities, stop_words = language.rarities, language.stop_words
    meanings = np.empty(len(forms), _MEANING)
    meanings["stem"] = hash_words(language.stems(folded))
    meanings["rarity"] = [round(rarities.get(word, MAX_RARITY) * RARITY_STEPS) for word in folded]
    meanings["stop"] = [word in stop_words for word in folded]
    return meanings


@cache
def _lexicon(language: Language) -> tuple[np.ndarray, np.ndarray]:
    """Describe the language's common words once, sorted by hash."""
    forms = ["", *language.frequencies]
    hashes = hash_words(forms)
    order = np.argsort(hashes)
    return hashes[order], _describe(forms, language)[order]
