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
    scores: Counter[str] = Counter()
    for code, stop_words in _stop_words().items():
        # The root lets many different stop words outweigh one that is frequent by chance.
        scores[code] = round(sum(words[word] ** 0.5 for word in stop_words & words.keys()))
    best, score = scores.most_common(1)[0]
    return best if score >= 3 and score > 1.3 * scores["en"] else "en"


@cache
def _stop_words() -> dict[str, frozenset[str]]:
    from clustering.text import LANGUAGES, get_language

    return {code: get_language(code).stop_words for code in LANGUAGES if code not in _SCRIPTS}
