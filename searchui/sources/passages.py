"""Each result's best passage: from the index if that keeps it, and else by reading the text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from searchui.index.kept import BestPassage
from searchui.index.outline import is_one_passage
from searchui.index.passages import read_best
from searchui.index.profile import Stems
from searchui.index.searching import Matches
from searchui.models import Collection
from searchui.models.documents import LEAD_LENGTH
from searchui.models.rows import read_rows

# Texts up to this length are fetched so many at a time, and longer ones singly.
ARTICLE_LENGTH, ARTICLES_AT_ONCE = 20_000, 100
# Texts are searched together until they have this many characters, which bounds the memory.
SEARCHED_AT_ONCE = 500_000
_WHOLE = 2**31 - 2


class BestPassages:
    """The passages of one result list. A short text that the index does not keep has none."""

    def __init__(self, collection: Collection, matches: Matches) -> None:
        self._collection, self._matches = collection, matches
        self._searched: dict[int, BestPassage] = {}

    def kept(
        self, keys: Sequence[int], marked: Sequence[Stems] | None = None
    ) -> dict[int, BestPassage]:
        """Return those that the index has, perhaps with the matches of the `marked` phrases."""
        return self._matches.kept_passages(keys, marked)

    def of(
        self, rows: Sequence[Any], kept: Mapping[int, BestPassage], reach: float = float("inf")
    ) -> dict[int, BestPassage]:
        """Return them for rows that have `key`, `version` and, unless kept, the lead as `text`.

        No further text is fetched once `reach` characters have been.
        """
        indexed = self._matches.version
        found, unknown = {}, []
        for row in rows:
            if row.key in kept and row.version <= indexed:
                found[row.key] = kept[row.key]
            elif row.key in kept or len(row.text) >= LEAD_LENGTH or not is_one_passage(row.text):
                unknown.append(row.key)
        texts: dict[int, str] = {}
        size = 0
        for key, text in self._texts([key for key in unknown if key not in self._searched]):
            texts[key], size, reach = text, size + len(text), reach - len(text)
            if reach <= 0:
                break
            if size >= SEARCHED_AT_ONCE:
                self._search(texts)
                texts, size = {}, 0
        if texts:
            self._search(texts)
        return found | {key: self._searched[key] for key in unknown if key in self._searched}

    def _search(self, texts: dict[int, str]) -> None:
        best = read_best(list(texts.values()), self._matches.targets, self._matches.language)
        self._searched.update(zip(texts, map(BestPassage, best), strict=True))

    def _texts(self, keys: Sequence[int]) -> Iterator[tuple[int, str]]:
        remaining = iter(keys)
        while some := list(islice(remaining, ARTICLES_AT_ONCE)):
            for row in read_rows(self._collection, some, text_length=ARTICLE_LENGTH):
                is_cut = len(row.text) == ARTICLE_LENGTH
                yield from (
                    read_rows(self._collection, [row.key], text_length=_WHOLE) if is_cut else [row]
                )
