"""All that a search engine has to provide. tests/searchui/index/test_contract.py checks it."""

from collections.abc import Sequence, Set
from contextlib import AbstractContextManager
from enum import StrEnum
from typing import NamedTuple, Protocol

from searchui.index.batch import Batch
from searchui.index.fields import Field
from searchui.index.kept import BestPassage
from searchui.index.passages import Targets
from searchui.index.profile import Stems
from searchui.index.tree import Query


class NoIndexError(Exception):
    """The index is missing or damaged, and has to be built from the database."""


class Stamp(NamedTuple):
    """Which documents an index holds, and what analysed them."""

    version: int
    analyzer: str


class Order(StrEnum):
    """In each order the smaller key wins a tie, and documents without a date come last."""

    RELEVANCE = "relevance"
    NEWEST = "newest"
    OLDEST = "oldest"
    SPREAD = "spread"  # by rising `batch.spread`


class TermOrder(NamedTuple):
    """By each document's lowest term that has the prefix, or `descending` by its highest.

    The smaller key wins a tie, and documents without such a term come last.
    """

    field: Field
    prefix: str
    descending: bool


class Hits(NamedTuple):
    total: int
    keys: list[int]
    scores: list[float]  # zeros unless in order of relevance


Tally = list[tuple[str, int]]


class Reader(Protocol):
    """Answers for one request, in one thread. Deleted documents leave no trace in any answer."""

    @property
    def stamp(self) -> Stamp: ...

    def search(self, query: Query, limit: int, order: Order | TermOrder = Order.RELEVANCE) -> Hits:
        """Count the matches exactly, and return the first `limit`, which is 1 or more."""

    def counts(self, queries: Sequence[Query]) -> list[int]:
        """Return how many documents match each query."""

    def tally(
        self, query: Query, field: Field, prefixes: Sequence[str], limit: int, rough: bool = False
    ) -> list[Tally]:
        """For each prefix, list the terms that start with it and how many matches hold each.

        The `limit` commonest come back, ties in code point order. The field has no positions.
        If `rough`, an engine may count only the first few thousand documents that hold one.
        """

    def frequencies(self, field: Field, terms: Sequence[str]) -> list[int]:
        """Return how many documents hold each term."""

    def terms_like(self, field: Field, word: str, start: str = "") -> set[str]:
        """Return the terms one slip from a word, and those two from it that have a given `start`.

        A slip adds, drops or changes a letter, or swaps two. The word itself and the terms of
        deleted documents may be among them. The time taken must not grow with the documents.
        """

    def passages(
        self, keys: Sequence[int], targets: Targets, marked: Sequence[Stems] | None = None
    ) -> dict[int, BestPassage]:
        """Return what `passages.read_best` would, for the documents whose passages are kept.

        With it may come what `matches.find_matches` would find of the `marked` phrases.
        """


class Writer(Protocol):
    @property
    def cut_short(self) -> Set[int]:
        """After the commit: the keys of documents too large for the engine to take whole."""

    @property
    def stamp(self) -> Stamp | None:
        """What was last committed, or None if the index is missing or damaged."""

    def clear(self) -> None:
        """Start from nothing. Readers keep the old index until the commit."""

    def add(self, batch: Batch) -> None:
        """Add documents, in place of any with the same keys."""

    def delete(self, keys: Sequence[int]) -> None:
        """Delete documents. Unknown keys are no error."""

    def commit(self, stamp: Stamp) -> None:
        """Make the changes durable and visible, and only then the stamp. Ends the writing."""


class Engine(Protocol):
    """One collection's index. Making the object costs nothing.

    An engine that is down or out of space raises `searchui.errors.Unavailable`.
    """

    def reader(self) -> Reader:
        """Open the last commit, or raise NoIndexError."""

    def writer(self) -> AbstractContextManager[Writer]:
        """Wait until no other thread or process writes. Without a commit the stamp stays."""

    def purge(self) -> None:
        """Leave no term of a deleted or replaced document in any file on this machine."""

    def drop(self) -> None:
        """Delete the index, if there is one."""
