"""Write a phrase as the results mostly do."""

from typing import Any

import numpy as np
import regex

from clustering.text import Analysis, Gap, fold
from clustering.text.analysis import IN_TITLE
from clustering.text.hashing import MIX
from clustering.text.kernels import kernel
from clustering.text.languages import MAX_RARITY
from clustering.text.lexicon import RARITY_STEPS
from clustering.text.tokens import ALL_CAPITALS, CAPITAL

_VOTERS = 24
_USUAL = 0.6  # of the votes for the commonest spelling
_POSSESSIVES = ("'s", "’s", "'S", "’S")
_LONGEST_ACRONYM, _COMMON = 4, 2.7
_WORD = regex.compile(r"\w[\w'’]+")
_SPOKEN = regex.compile(r"(?=\w{3})\w*[AEIOUY\P{ASCII}]")


@kernel
def usual_place(
    place: int, earlier: np.ndarray, places: np.ndarray, words: np.ndarray, at: np.ndarray
) -> int:
    """Return a place on the chain from `place` that has the plainest of the usual spellings.

    Capitals that a title or the start of a sentence would have anyway count for less.
    """
    voters, votes = np.empty(_VOTERS, np.int64), np.zeros(_VOTERS, np.float32)
    spellings, inflection = np.empty(_VOTERS, np.uint64), np.empty(_VOTERS, np.int64)
    count = 0
    while place >= 0 and count < _VOTERS:
        word, level = places[place].word, places[place].size - 1
        first, last = words[at[word]], words[at[word + level]]
        spelling = np.uint64(last.start - first.start)
        for part in range(at[word], at[word + level] + 1):
            case = words[part].marks & (CAPITAL | ALL_CAPITALS)
            spelling = spelling * MIX + np.uint64(
                words[part].length << 16 | words[part].rarity << 8 | case
            )
        voters[count], spellings[count] = place, spelling
        inflection[count] = _inflection(first) + _inflection(last)
        same = 0
        while spellings[same] != spelling:
            same += 1
        vote = 0.3 if first.marks & IN_TITLE or first.gap == Gap.STOP else 1.0
        votes[same] += vote * places[place].merit * (0.1 if last.marks & ALL_CAPITALS else 1.0)
        place, count = earlier[place], count + 1

    best = int(votes.argmax())
    usual = _USUAL * votes[best]
    for voter in range(count):
        plainer = (inflection[voter], -votes[voter]) < (inflection[best], -votes[best])
        best = voter if plainer and votes[voter] >= usual else best
    return voters[best]


@kernel
def _inflection(word: Any) -> int:
    """Rank the forms of a word. The plain one is mostly the shortest and the commonest."""
    return word.length + 2 * word.rarity // RARITY_STEPS


def spell(analysis: Analysis, first: np.ndarray, last: np.ndarray) -> list[str]:
    """Return the phrases from each word of `first` through the matching word of `last`."""
    texts = analysis.written(first, last)
    for index, text in enumerate(texts):
        if text.isupper():
            text = texts[index] = _lower_voice(analysis, int(first[index]), int(last[index]), text)
        if text.endswith(_POSSESSIVES):
            texts[index] = text[:-2]
    return texts


def _lower_voice(analysis: Analysis, first: int, last: int, text: str) -> str:
    """Capitalise a phrase from a headline in capitals, but for what may be an acronym."""
    document = analysis.documents[int(analysis.bounds.searchsorted(first, side="right")) - 1]
    words = analysis.words[first : last + 1]
    field = document.title if words["marks"][0] & IN_TITLE else document.text
    if not field.isupper() or field.strip() == text:
        return text
    known = analysis.language.rarities

    def recase(match: regex.Match[str]) -> str:
        word = match[0]
        if fold(word) in analysis.language.stop_words:
            return word.lower()
        # A short word is an acronym unless it is common.
        limit = _COMMON if len(word) <= _LONGEST_ACRONYM else MAX_RARITY
        is_word = known.get(fold(word), MAX_RARITY) <= limit and _SPOKEN.search(word)
        return word.capitalize() if is_word else word

    return _WORD.sub(recase, text)
