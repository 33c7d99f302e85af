"""Guess a collection's language from its script and its stop words."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import islice

import regex

# Scripts that settle the matter. Japanese comes before Chinese, whose characters it also uses.
_SCRIPTS = {
    "ja": r"\p{Hiragana}\p{Katakana}",
    "ko": r"\p{Hangul}",
    "zh": r"\p{Han}",
    "th": r"\p{Thai}",
    "el": r"\p{Greek}",
    "hy": r"\p{Armenian}",
    "bn": r"\p{Bengali}",
    "gu": r"\p{Gujarati}",
    "ta": r"\p{Tamil}",
}
# Neighbours share many stop words, so a rarer language has to win clearly.
_HEAD_STARTS = {"en": 1.5} | dict.fromkeys(
    ("de", "es", "fr", "hr", "id", "it", "nl", "pt", "ru"), 1.25
)
_TEXTS, _CHARACTERS = 200, 500


def guess_language(texts: Iterable[str]) -> str:
    """Return the code of the language that most of the text is in; "en" if nothing tells."""
    from clustering.text import fold

    sample = " ".join(text[:_CHARACTERS] for text in islice(texts, _TEXTS))
    if not sample.isascii():
        for code, script in _SCRIPTS.items():
            if len(regex.sub(f"[^{script}]+", "", sample)) > 0.2 * len(sample):
                return code
    words = Counter(regex.findall(r"[\p{L}\p{M}]{2,}", fold(sample)))
    scores = {}
    for code, stop_words in _stop_words().items():
        counts = [words[word] for word in stop_words & words.keys()]
        # In a list of names, a few are some language's stop words by chance.
        if sum(counts) > max(2, words.total() / 12):
            # The root lets many different stop words outweigh one that is frequent.
            scores[code] = sum(count**0.5 for count in counts) * _HEAD_STARTS.get(code, 1)
    return max(scores, key=scores.__getitem__, default="en")


@cache
def _stop_words() -> dict[str, frozenset[str]]:
    """A language's stop words or, where it has no such list, its commonest words."""
    from clustering.text import LANGUAGES, fold, get_language

    return {
        language.code: language.stop_words
        or frozenset(map(fold, islice(language.frequencies, 200)))
        for language in map(get_language, LANGUAGES)
        if language.code not in _SCRIPTS
    }
