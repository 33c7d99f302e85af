"""Write in bulk requests, each sent while the next is being made."""

import json
import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from searchui.index.batch import NO_DATE, Batch, spread
from searchui.index.engine import Stamp
from searchui.index.opensearch.cluster import Change, Cluster, Json, TooLargeError, encode
from searchui.index.opensearch.schema import LAYOUT, SCORED, CommitRecord, length_of
from searchui.index.stream import Stream

# Hosted clusters may take no more than 10 MB a request.
REQUEST_BYTES = 4_000_000
REQUESTS_WAITING = 8
# A cluster that refuses a document of this size is misconfigured, and cutting it would not help.
SHORTEST_CUT = 10_000


class BulkWriter:
    """Changes go into the live index, unseen until a commit. `clear` starts another index."""

    def __init__(self, cluster: Cluster, alias: str, last: CommitRecord | None) -> None:
        self._cluster, self._alias = cluster, alias
        self.stamp = last.stamp if last else None
        self._index = last.index if last else ""
        self._is_new = False
        self.cut_short: set[int] = set()
        # One sender keeps the changes to a key in their order.
        self._sender = ThreadPoolExecutor(1)
        self._sent: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sender.shutdown(cancel_futures=True)

    def clear(self) -> None:
        self._wait()
        self._index, self._is_new = f"{self._alias}-{uuid.uuid4().hex[:12]}", True
        self._cluster.request("PUT", f"/{self._index}", {**LAYOUT, "aliases": {self._inlet: {}}})

    def add(self, batch: Batch) -> None:
        self._queue(({"index": {"_id": doc["key"]}}, encode(doc)) for doc in _documents(batch))

    def delete(self, keys: Sequence[int]) -> None:
        self._queue(({"delete": {"_id": key}}, None) for key in keys)

    def commit(self, stamp: Stamp) -> None:
        """OpenSearch has synced each request to its log before answering it."""
        self._wait()
        self._cluster.request("POST", f"/{self._index}/_refresh")
        commit = CommitRecord(self._index, uuid.uuid4().hex, stamp, self._lengths())
        self._cluster.request("PUT", f"/{self._index}/_mapping", commit.as_mappings())
        if self._is_new:
            self._move_alias()

    @property
    def _inlet(self) -> str:
        """A write to a vanished index would create it, empty. One to its alias is refused."""
        return f"{self._index}-inlet"

    def _queue(self, changes: Iterable[Change]) -> None:
        for group in _grouped(changes):
            self._wait(leaving=REQUESTS_WAITING)
            self._sent.append(self._sender.submit(self._send, group))

    def _wait(self, leaving: int = 0) -> None:
        while len(self._sent) > leaving or (self._sent and self._sent[0].done()):
            self._sent.popleft().result()

    def _send(self, changes: list[Change]) -> None:
        """What is too large goes in halves. Of one such document, the beginning is indexed."""
        try:
            self._cluster.bulk(self._inlet, changes)
        except TooLargeError:
            action, document = changes[0]
            if half := len(changes) // 2:
                self._send(changes[:half])
                self._send(changes[half:])
            elif document and len(document) > SHORTEST_CUT:
                self.cut_short.add(action["index"]["_id"])
                self._send([(action, _shortened(document))])
            else:
                raise

    def _lengths(self) -> dict[str, tuple[int, float]]:
        asked: Json = {field: {"stats": {"field": length_of(field)}} for field in SCORED}
        answer = self._cluster.request(
            "POST", f"/{self._index}/_search", {"size": 0, "aggs": asked}
        )
        found = answer["aggregations"]
        return {field: (found[field]["count"], found[field]["avg"] or 1.0) for field in SCORED}

    def _move_alias(self) -> None:
        remove = {"index": f"{self._alias}-*", "alias": self._alias, "must_exist": False}
        add = {"index": self._index, "alias": self._alias}
        self._cluster.request("POST", "/_aliases", {"actions": [{"remove": remove}, {"add": add}]})


def _documents(batch: Batch) -> Iterator[Json]:
    fields = batch.streams
    columns = (batch.keys.tolist(), spread(batch.keys).tolist(), batch.days.tolist())
    for key, rank, day, *held in zip(*columns, *map(Stream.rows, fields.values()), strict=True):
        document: Json = {"key": key, "spread": rank, "day": None if day == NO_DATE else day}
        for field, terms in zip(fields, held, strict=True):
            if terms and field.has_positions:
                document[field], document[length_of(field)] = " ".join(terms), len(terms)
            elif terms:
                document[field] = list(set(terms))
        yield document


def _shortened(document: str) -> str:
    """Drop the last quarter of the terms of its largest field."""
    fields = json.loads(document)
    name = max(fields, key=lambda name: len(str(fields[name])))
    kept = fields[name][: len(fields[name]) * 3 // 4]
    fields[name] = kept.rpartition(" ")[0] if isinstance(kept, str) else kept
    return encode(fields)


def _grouped(changes: Iterable[Change]) -> Iterator[list[Change]]:
    group: list[Change] = []
    total = 0
    for action, document in changes:
        size = len(f"{action}{document}".encode())
        if group and total + size > REQUEST_BYTES:
            yield group
            group, total = [], 0
        group.append((action, document))
        total += size
    if group:
        yield group
