"""The queries that an engine answers. Their terms are already analysed.

A document's score is the sum over the phrases and `Fixed` parts that it matches, where every
`All` around them matches too. This is how Lucene's Boolean queries score.
"""

import math
from dataclasses import dataclass

from searchui.index.fields import Field

# BM25's usual constants, which are Lucene's too.
K1, B = 1.2, 0.75


@dataclass(frozen=True)
class Phrase:
    """One term, or several in a row, in a field that has positions.

    Scores weight * idf * tf / (tf + K1 * (1 - B + B * length / mean length)). Here tf counts the
    whole phrase, and idf sums ln(1 + (n - df + 0.5) / (df + 0.5)) over its terms; n and the mean
    length are taken over the live documents that have the field.
    """

    field: Field
    terms: tuple[str, ...]
    weight: float = 1.0


@dataclass(frozen=True)
class Range:
    """Any term from `low` to `high`, both included, in code point order. Scores nothing."""

    field: Field
    low: str
    high: str


@dataclass(frozen=True)
class Keys:
    """The documents with these keys. Scores nothing."""

    keys: tuple[int, ...]


@dataclass(frozen=True)
class Fixed:
    """What `query` matches, all at one score."""

    query: "Query"
    score: float = 0.0


@dataclass(frozen=True)
class AnyOf:
    options: tuple["Query", ...] = ()


@dataclass(frozen=True)
class All:
    """Every required part and no excluded one. Optional parts only add to the score."""

    required: tuple["Query", ...] = ()
    optional: tuple["Query", ...] = ()
    excluded: tuple["Query", ...] = ()


Query = Phrase | Range | Keys | Fixed | AnyOf | All

EVERYTHING, NOTHING = All(), AnyOf()
LAST_CHARACTER = "\U0010ffff"


def idf(frequency: int, holders: int) -> float:
    return math.log(1 + (holders - frequency + 0.5) / (frequency + 0.5))


def exactly(field: Field, term: str) -> Range:
    return Range(field, term, term)


def starting_with(field: Field, prefix: str) -> Range:
    return Range(field, prefix, prefix + LAST_CHARACTER)
