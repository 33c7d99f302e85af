"""One plain spelling for all the ways a word is typed."""

import unicodedata
from collections.abc import Sequence

import regex

# Marks are dropped only where writers leave them out; a Hindi vowel sign or the breve of the
# Russian й makes another letter.
_OPTIONAL = regex.compile(
    r"""
      \p{M} (?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}]\p{M}+)
    | \u0308 (?<=[еЕ].)
    | [\u0300\u0301] (?<=\p{Cyrillic}.)  # stress
    | [\u093c\u0a3c\u0abc]  # the nukta of Devanagari, Gurmukhi and Gujarati
    | [\p{Default_Ignorable_Code_Point}\u0640ʻʾʿ]  # with Arabic's stretching and Hawaiʻi's stop
    """,
    regex.VERBOSE,
)
# Before a consonant of its own class, Devanagari writes a nasal as a half letter or as a dot.
_NASAL = regex.compile("ङ्(?=[क-घ])|ञ्(?=[च-झ])|ण्(?=[ट-ढ])|न्(?=[त-ध])|म्(?=[प-भ])|ँ")
_APOSTROPHES = str.maketrans("’‘ʼ＇´`′׳♯", "''''''''#")
_ZEROS = "٠۰०০੦૦௦๐໐၀០"
_LETTERS = str.maketrans(
    dict(zip("ıøłđðħ‐–", "iolddh--", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th", "װ": "וו", "ױ": "וי", "ײ": "יי"}
    | dict(zip("ٱیکە", "ايكه", strict=True))
    | {chr(ord(zero) + digit): str(digit) for zero in _ZEROS for digit in range(10)}
)


def fold(word: str) -> str:
    """Drop a word's case, accents and typographic variants.

    >>> fold("CAFÉ"), fold("Straße"), fold("İstanbul"), fold("ｃａｆｅ")
    ('cafe', 'strasse', 'istanbul', 'cafe')
    """
    if word.isascii():
        return word.lower().replace("`", "'")
    plain = word.translate(_PLAIN_LETTERS) if word.isalpha() else _plain(word)
    return unicodedata.normalize("NFC", plain)


def _plain(word: str) -> str:
    apart = unicodedata.normalize("NFKD", word.translate(_APOSTROPHES))
    return _NASAL.sub("ं", _OPTIONAL.sub("", apart)).casefold().translate(_LETTERS)


class _PlainLetters(dict[int, str]):
    """Unlike a mark, a letter folds the same wherever it stands, so each is worked out once."""

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, _plain(chr(code)))


_PLAIN_LETTERS = _PlainLetters()


def fold_all(words: Sequence[str]) -> list[str]:
    """Fold many words, faster than one by one."""
    lines = "\n".join(words)
    if lines.isascii() and lines.count("\n") == len(words) - 1:
        return fold(lines).split("\n")
    return [word.lower() if word.isascii() and "`" not in word else fold(word) for word in words]
