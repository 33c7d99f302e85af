"""Tell a word that a line's end has split (infor-mation) from a compound (cost-benefit)."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

SPLIT = "\ufffe"  # stands for a hyphen and the line break after it

_SPLIT_WORD = re.compile(rf"(?<![^\W_])([^\W_]*+){SPLIT}([^\W_]*)")
_WORD = re.compile(rf"[^\W_]+(?:[-{SPLIT}][^\W_]+)*")
_ENGLISH_SHARE = 0.7  # of a text's words that are common English ones, if it is in English
# Of all words. Syllables such as "ing" and "tion" are in the list too, but are rarer than this.
_EVERYDAY = 1e-5


def mend(text: str) -> str:
    if SPLIT not in text:
        return text
    spelling = _Spelling(text)
    text = _SPLIT_WORD.sub(lambda m: f"{m[1]}{'-' * spelling.is_compound(*m.groups())}{m[2]}", text)
    return text.replace(SPLIT, "")


class _Spelling:
    """Goes by how the document spells a word elsewhere, and failing that by a list of words."""

    def __init__(self, text: str) -> None:
        self._words: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        for word, count in Counter(_WORD.findall(text.lower())).items():
            if SPLIT not in word:
                parts = word.split("-")
                for part in parts:
                    self._words[part] += count
                for pair in pairwise(parts):
                    self._pairs[pair] += count

    def is_compound(self, left: str, right: str) -> bool:
        first, second = left.lower(), right.lower()
        joined, apart = self._words[first + second], self._pairs[first, second]
        if joined or apart:
            return apart > joined
        if not (left + right).isalpha() or left[-1:].isupper() != right[:1].isupper():
            return True  # 12-fold, non-ASCII, DNA-binding
        halves = [self._english.get(half, 0) for half in (first, second)]
        are_words = min(len(left), len(right)) > 2 and all(halves)
        return are_words and halves[1] > _EVERYDAY and first + second not in self._english

    @cached_property
    def _english(self) -> dict[str, float]:
        """Empty for another language, where a compound is more often one word."""
        from wordfreq import get_frequency_dict

        known = get_frequency_dict("en", "small")
        words = {word: n for word, n in self._words.items() if len(word) > 1 and word.isalpha()}
        found = sum(count for word, count in words.items() if word in known)
        return known if found >= _ENGLISH_SHARE * sum(words.values()) else {}
