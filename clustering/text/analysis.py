"""Documents as arrays of stem ids, which can be stored at load time and joined into lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from clustering.text.addresses import address_stems, mute_addresses
from clustering.text.kernels import kernel
from clustering.text.languages import Language
from clustering.text.lexicon import lexicon_of
from clustering.text.segmentation import SEGMENTED, scan_words
from clustering.text.tokens import ALL_CAPITALS, CAPITAL, NO_LIMIT, NUMERIC, Gap, Spans
from clustering.text.word_classes import (
    ADJECTIVE,
    ARTICLE,
    FUNCTION,
    NAME,
    NOUN,
    NUMBER,
    OF,
    UNKNOWN,
    VERB,
)

# Raise this when the same text would get another analysis: stored ones are then redone.
ANALYZER_VERSION = 5

_BREAK = "\n\n"
IN_TITLE = 128
WORD = np.dtype(
    [
        ("stem", "<u8"),
        ("start", "<u4"),
        ("length", "u1"),
        ("gap", "u1"),
        ("rarity", "u1"),  # in units of 1 / RARITY_STEPS
        ("stop", "?"),
        ("kind", "u1"),  # one of word_classes
        ("marks", "<u2"),  # the bits of Tokens.shape, those of the lexicon, and IN_TITLE
    ]
)


class Document(NamedTuple):
    """One result: a title, and a snippet or text."""

    title: str = ""
    text: str = ""

    def whole(self) -> str:
        """Return the text that an analysis's offsets point into."""
        return _BREAK.join(self)


@dataclass(frozen=True)
class Analysis:
    """The words of document i are `words[bounds[i]:bounds[i + 1]]`, with the fields of WORD.

    A stem's id is its hash, so analyses made apart can be joined without a shared vocabulary.
    Stop words are marked, not removed.
    """

    documents: Sequence[Document]
    language: Language
    bounds: np.ndarray
    words: np.ndarray

    def __len__(self) -> int:
        return len(self.documents)

    def written(self, first: np.ndarray, last: np.ndarray) -> list[str]:
        """Return the text from each word of `first` through the matching word of `last`."""
        holders = self.bounds.searchsorted(first, side="right") - 1
        starts = self.words["start"]
        ends = starts[last] + self.words["length"][last]
        spans = zip(holders.tolist(), starts[first].tolist(), ends.tolist(), strict=True)
        documents, whole = self.documents, _BREAK.join
        return [" ".join(whole(documents[row])[start:end].split()) for row, start, end in spans]

    def dump(self) -> list[bytes]:
        """Return each document's words as bytes, for `load`."""
        return [self.words[start:end].tobytes() for start, end in pairwise(self.bounds.tolist())]

    @classmethod
    def load(
        cls, documents: Sequence[Document], language: Language, dumps: Sequence[bytes]
    ) -> Self:
        """Join stored analyses. A text need only reach as far as its last stored word."""
        bounds = np.cumsum([0, *map(len, dumps)]) // WORD.itemsize
        return cls(documents, language, bounds, np.frombuffer(bytearray().join(dumps), WORD))


def form_keys(words: np.ndarray) -> np.ndarray:
    """Return an id for the form of each analysed word.

    A stem alone confuses "animal" with "animation". Length and rarity tell them apart, and a
    search has both at hand without reading any text.
    """
    return words["stem"] ^ (words["length"].astype(np.uint64) << np.uint64(8) | words["rarity"])


def analyze(documents: Sequence[Document], language: Language, limit: int = NO_LIMIT) -> Analysis:
    """Analyse the first `limit` words of each document."""
    lexicon, texts = lexicon_of(language), list(map(_BREAK.join, documents))
    segmented = language.code in SEGMENTED
    tokens = scan_words(texts, lexicon, limit) if segmented else language.scan(texts, limit)
    meanings = lexicon.describe(tokens)
    title_ends = np.array([len(title) for title, _ in documents], np.int64)
    words = np.empty(len(tokens.form), WORD)
    _fill(words, tokens.spans, title_ends, tokens.form, meanings)
    _settle_classes(words, tokens.form, meanings, capitals_mark_names=language.code != "de")
    _mark_foreign(words, tokens.bounds, tokens.form, meanings)
    mute_addresses(words, tokens.bounds, tokens.codes, tokens.origins, address_stems(language))
    return Analysis(documents, language, tokens.bounds, words)


@kernel
def _fill(
    words: np.ndarray, spans: Spans, title_ends: np.ndarray, form: np.ndarray, meanings: np.ndarray
) -> None:
    bounds, start, end, gap, shape = spans
    for document in range(len(title_ends)):
        for at in range(bounds[document], bounds[document + 1]):
            word, meaning = words[at], meanings[form[at]]
            word.stem, word.rarity, word.stop = meaning.stem, meaning.rarity, meaning.stop
            word.start, word.length, word.gap = start[at], min(end[at] - start[at], 255), gap[at]
            word.kind = NUMBER if shape[at] & NUMERIC else meaning.kind
            word.marks = shape[at] | meaning.marks | IN_TITLE * (start[at] < title_ends[document])


@kernel
def _settle_classes(
    words: np.ndarray, form: np.ndarray, meanings: np.ndarray, capitals_mark_names: bool
) -> None:
    """Choose between a word's two classes by its neighbours: "a play", but "play the piano"."""
    for at in range(len(words)):
        word, second = words[at], meanings[form[at]].second_kind
        if word.kind != second or second == UNKNOWN:
            before = words[at - 1].kind if word.gap <= Gap.SPACE else FUNCTION
            joined = at + 1 < len(words) and words[at + 1].gap <= Gap.SPACE
            after = words[at + 1].kind if joined else FUNCTION
            opened = before in (ARTICLE, OF) or (before == ADJECTIVE and second == NOUN)
            if word.kind == NOUN:
                if after == ARTICLE and not opened and capitals_mark_names:
                    word.kind = second
            elif opened and after != NOUN and after != NAME and word.kind not in (NAME, NUMBER):
                word.kind = NOUN
        elif word.kind == FUNCTION and word.marks & ALL_CAPITALS and not word.stop:
            word.kind = NUMBER if word.length == 1 else NAME  # "vitamin C", "US"
        # Titles and the starts of sentences have capitals anyway.
        capital = word.marks & (CAPITAL | ALL_CAPITALS | IN_TITLE) == CAPITAL
        capital &= capitals_mark_names and word.gap < Gap.STOP
        if capital and word.kind in (NOUN, UNKNOWN, VERB, NUMBER):
            word.kind = NAME


@kernel
def _mark_foreign(
    words: np.ndarray, bounds: np.ndarray, form: np.ndarray, meanings: np.ndarray
) -> None:
    """Where another language's stop words outnumber the own, class them as function words."""
    for document in range(len(bounds) - 1):
        span, own = range(bounds[document], bounds[document + 1]), 0
        tellers = 0
        once = twice = np.uint64(0)  # the languages that so many words tell of
        for at in span:
            telling = meanings[form[at]].telling * np.uint64(not words[at].marks & CAPITAL)
            own, once, twice = own + words[at].stop, once | telling, twice | (once & telling)
            tellers += telling > 0
        while twice and tellers > own:
            rest = twice & (twice - np.uint64(1))
            language, twice, votes = twice ^ rest, rest, 0
            for at in span:
                votes += meanings[form[at]].telling & language > 0 and not words[at].marks & CAPITAL
            if votes > own:
                for at in span:
                    if meanings[form[at]].foreign & language:
                        words[at].kind = FUNCTION
