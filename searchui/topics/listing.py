"""Topics and their documents, by the ids that users gave them, for the API and the command."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from searchui.models import Collection
from searchui.models.rows import read_rows
from searchui.topics.tree import Topic, Topics

_BATCH = 10_000


def as_json(topics: Iterable[Topic], documents: Callable[[Topic], object]) -> list[dict[str, Any]]:
    return [
        {
            "id": topic.id,
            "labels": topic.labels,
            "documents": documents(topic),
            "topics": as_json(topic.children, documents),
        }
        for topic in topics
    ]


def topic_ids(topic: Topic | None) -> dict[str, int | None]:
    """Say which top topic a document is in, and which finest one if that is another."""
    if topic is None:
        return {"topic": None, "subtopic": None}
    return {"topic": topic.top.id, "subtopic": topic.id if topic.parent else None}


def record_ids(collection: Collection, keys: np.ndarray) -> dict[int, str]:
    ids: dict[int, str] = {}
    for start in range(0, len(keys), _BATCH):
        wanted = keys[start : start + _BATCH].tolist()
        rows = read_rows(collection, wanted, "record_id", text_length=0)
        ids |= {row.key: row.record_id for row in rows}
    return ids


def with_documents(collection: Collection, topics: Topics) -> list[dict[str, Any]]:
    """Give each topic the ids of its documents, the most typical first."""
    ids = record_ids(collection, topics.keys)

    def documents(topic: Topic) -> list[str]:
        keys = topics.keys[topics.typical_first(topics.rows_in(topic))]
        return [ids[key] for key in keys.tolist() if key in ids]

    return as_json(topics.top, documents)
