"""How an index is laid out, and what it remembers of its last commit."""

from dataclasses import dataclass

from searchui.index.engine import Stamp
from searchui.index.fields import Field
from searchui.index.opensearch.cluster import Json
from searchui.index.tree import K1, B

SCORED = [field for field in Field if field.has_positions]

# Lucene's own BM25 counts deleted documents, so its ranking would depend on an index's history and
# on the replica that answers. This is only the part that saturates. The query brings the rest: its
# boost is the field's mean length, which is the one way to hand a similarity a number.
_SATURATION = f"doc.freq / (doc.freq + {K1} * (1 - {B} + {B} * doc.length / query.boost))"

_TEXT = {"type": "text", "analyzer": "whitespace", "similarity": "saturation"}
_COLUMN = {"type": "long", "index": False}


def length_of(field: Field) -> str:
    return f"{field}_length"


LAYOUT: Json = {
    "settings": {
        "refresh_interval": -1,  # a commit refreshes
        "auto_expand_replicas": "0-1",
        "similarity": {"saturation": {"type": "scripted", "script": {"source": _SATURATION}}},
    },
    "mappings": {
        "dynamic": "strict",
        "_source": {"enabled": False},  # the database has the documents
        "properties": {
            **{field: _TEXT if field.has_positions else {"type": "keyword"} for field in Field},
            **dict.fromkeys(["key", "day", "spread", *map(length_of, SCORED)], _COLUMN),
        },
    },
}


@dataclass(frozen=True)
class CommitRecord:
    """`lengths` gives for each scored field how many documents have it, and its mean length."""

    index: str
    id: str
    stamp: Stamp
    lengths: dict[str, tuple[int, float]]

    @classmethod
    def read(cls, index: str, mappings: Json) -> "CommitRecord":
        meta = mappings["_meta"]
        return cls(index, meta["id"], Stamp(*meta["stamp"]), meta["lengths"])

    def as_mappings(self) -> Json:
        return {"_meta": {"id": self.id, "stamp": self.stamp, "lengths": self.lengths}}
