"""The index's fields, and how words and values are spelt as terms.

Every collection has the same few fields. Its own fields share them, told apart by a `tag` in
front of each term, so a new column never changes the schema.
"""

import math
import re
import struct
import zlib
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from clustering.text import Language, fold
from clustering.text.folding import fold_all

# Raise this when the same document would get other terms: indexes are then rebuilt.
FORMAT_VERSION = 7

MAX_WORD_BYTES = 64
_SHORT = MAX_WORD_BYTES // 4  # characters that are sure to fit
MAX_VALUE_BYTES = 120
# No word is this term, so no phrase runs across it. It ends a sentence or a field's value.
SEPARATOR = "|"
ORDERED_KINDS = ("date", "number")
ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_PADDING = re.compile(r"0(?<![0-9]0)0*(?=[0-9])")
# Without their apostrophes these would be other words.
_CONTRACTIONS = {"he'll", "i'd", "i'll", "she'd", "she'll", "we'd", "we'll", "we're", "who're"}


class Field(StrEnum):
    TITLE = "title"  # stems
    TEXT = "text"  # stems
    REST = "rest"  # stems of all the document's own fields
    NAMED = "named"  # the same, tagged
    FORMS = "forms"  # every word, folded but not stemmed: for prefixes and spelling
    JOINED = "joined"  # compounds such as "4410-b-17" and titles, whole; and lemmas
    VALUES = "values"  # tagged short values, their spellings, and the years of dates: for filters
    ORDERED = "ordered"  # tagged numbers and dates: for ranges

    @property
    def has_positions(self) -> bool:
        """Whether the field is a text that is scored, rather than a set of terms."""
        return self in (Field.TITLE, Field.TEXT, Field.REST, Field.NAMED)


def plain_name(name: str) -> str:
    """Return a field's name as it is typed in a query.

    >>> plain_name("Publication Year")
    'publication_year'
    """
    return re.sub(r"[\s:()\"-]+", "_", fold(name)).strip("_")


@lru_cache(maxsize=4096)
def tag(name: str) -> str:
    """Return what the terms of one of a collection's own fields start with."""
    return f"{zlib.crc32(plain_name(name).encode(errors='replace')):08x}:"


def forms_of(words: Sequence[str]) -> list[str]:
    """Fold words into terms, which are short, not empty, and without spaces."""
    return [
        form if 0 < len(form) <= _SHORT and " " not in form else _clip(form)
        for form in fold_all(words)
    ]


def _clip(form: str) -> str:
    return form.encode()[:MAX_WORD_BYTES].decode(errors="ignore").replace(" ", "_") or "_"


def forms_and_stems(words: Sequence[str], language: Language) -> tuple[list[str], list[str]]:
    """Return each word's term in FORMS, and its term in the fields with positions."""
    forms = forms_of(words)
    stems = language.stems(map(_dotted, forms) if language.code == "ar" else forms)
    # The stemmer goes first, since it may know what follows an apostrophe for an ending.
    for row in [row for row, stem in enumerate(stems) if "'" in stem]:
        if forms[row] not in _CONTRACTIONS:
            [stems[row]] = language.stems([forms[row].replace("'", "")])
    return forms, stems


def _dotted(form: str) -> str:
    """Arabic is often typed without the dots of its final letters."""
    return re.sub("ه$", "ة", form).replace("ى", "ي")


def lemma_term(lemma: str) -> str:
    """Say that a document has a word in some other form than its lemma."""
    return f"~{lemma}"


def title_term(words: Sequence[str], *, exact: bool) -> str:
    """Name a title by its lemmas, or if `exact` by its forms, however it is spaced or padded.

    >>> title_term(["pep", "0008"], exact=True) == title_term(["pep8"], exact=True)
    True
    """
    letters = " ".join([*words, ""])
    if exact:
        letters = _PADDING.sub("", letters).replace(" ", "").replace("'", "")
    return f"={zlib.crc32(letters.encode()):08x}"


def value_term(name: str, value: str) -> str:
    """Values that differ only in letter case are one value, but ids are not."""
    return tag(name) + (value if name == "id" else value.casefold())


def spelling_term(name: str, value: str) -> str:
    """Keep how a value is written, where `value_term` does not."""
    return f"={tag(name)}{value}"


def number_term(name: str, number: float) -> str:
    """Spell a number so that terms sort as numbers do."""
    (bits,) = struct.unpack(">Q", struct.pack(">d", number + 0.0))  # adding 0.0 unsigns -0.0
    return f"{tag(name)}n{bits ^ (2**64 - 1 if bits >> 63 else 2**63):016x}"


def date_term(name: str, iso_date: str) -> str:
    return f"{tag(name)}d{iso_date}"


def parse_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
