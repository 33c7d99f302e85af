"""One plain spelling for all the ways a word is typed."""

import unicodedata
from collections.abc import Sequence

import regex

# Marks are dropped only where writers leave them out; a Hindi vowel sign or the breve of the
# Russian й makes another letter.
_OPTIONAL = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}]\p{M}*)\p{M}"
    r"|(?<=е)\u0308|(?<=\p{Cyrillic})\u0301|\p{Default_Ignorable_Code_Point}|\u0640"
)
_APOSTROPHES = str.maketrans("’‘ʼ＇´`′♯", "'''''''#")
_LETTERS = str.maketrans(
    {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "æ": "ae", "œ": "oe", "ی": "ي", "ک": "ك"}
)


def fold(word: str) -> str:
    """Drop a word's case, accents and typographic variants.

    >>> fold("CAFÉ"), fold("Straße"), fold("İstanbul"), fold("ｃａｆｅ")
    ('cafe', 'strasse', 'istanbul', 'cafe')
    """
    if word.isascii():
        return word.lower().replace("`", "'")
    apart = unicodedata.normalize("NFKD", word.translate(_APOSTROPHES)).casefold()
    return unicodedata.normalize("NFC", _OPTIONAL.sub("", apart).translate(_LETTERS))


def fold_all(words: Sequence[str]) -> list[str]:
    """Fold many words, faster than one by one."""
    return [word.lower() if word.isascii() and "`" not in word else fold(word) for word in words]
