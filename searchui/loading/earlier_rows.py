"""Find by their hashes the rows that files gave before the current load."""

from collections import defaultdict
from itertools import chain

import numpy as np
from django.db.models import Max

from searchui.models import Collection, Document


class EarlierRows:
    """Keeps a reloaded file's hashes in memory. An index of them would slow every load down."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._newest = collection.sources.aggregate(pk=Max("pk", default=0))["pk"]
        self._sources: set[int] = set()
        self._hashes = self._pks = np.empty(0, np.int64)

    def sources(self, names: set[str]) -> dict[str, int]:
        """Return the ids of those of the files that were there before."""
        earlier = self._collection.sources.filter(name__in=names, pk__lte=self._newest)
        return dict(earlier.values_list("name", "pk"))

    def find(self, hashes: list[int], sources: set[int]) -> dict[int | None, list[tuple[str, str]]]:
        """Return for each hash the ids and digests of the sources' documents that have it."""
        if not hashes:
            return {}
        if not sources <= self._sources:
            # With an OR in one query, PostgreSQL would read every collection's documents.
            hashed = Document.objects.filter(row_hash__isnull=False).values_list("row_hash", "pk")
            held = hashed.filter(source__in=sources), hashed.filter(copies__source__in=sources)
            rows = np.fromiter(chain(*(each.iterator() for each in held)), (np.int64, 2))
            self._hashes, self._pks = rows[rows[:, 0].argsort()].T.copy()
            self._sources = sources
        starts, ends = (self._hashes.searchsorted(hashes, side) for side in ("left", "right"))
        pks = [pk for a, b in zip(starts, ends, strict=True) for pk in self._pks[a:b].tolist()]
        documents, found = Document.objects.filter(pk__in=pks), defaultdict(list)
        for row_hash, id_, digest in documents.values_list("row_hash", "record_id", "digest"):
            found[row_hash].append((id_, digest))
        return found
