"""Topics and the documents' places among them, in the shape in which they are stored."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from searchui.models.topics import TopicSet

# Two ids that no found topic has. Later documents that fit nowhere gather under NEW.
NOWHERE, NEW = -1, 0
LEVELS = 3

PLACE = np.dtype(
    [
        ("key", "<i8"),
        ("topic", "<i4"),  # the finest that holds it
        ("fit", "<f4"),  # how typical it is of that topic
        ("x", "<f4"),  # on the map, from 0 to 1
        ("y", "<f4"),
        ("digest", "<u4"),  # of the text that was placed: other changes move no document
    ]
)
MEMBER = np.dtype([("key", "<i8"), ("topic", "<i4"), ("fit", "<f4")])


class Node(NamedTuple):
    id: int
    parent: int | None
    labels: Sequence[str]


@dataclass
class Grouping:
    """Topics by id, and an array of PLACE in order of key."""

    nodes: dict[int, Node]
    places: np.ndarray

    @classmethod
    def of(cls, stored: TopicSet) -> Self:
        return cls(nodes_of(stored.nodes), from_bytes(stored.places, PLACE))

    @classmethod
    def empty(cls, nodes: Iterable[Sequence] = ((NEW, None, ["New"]),)) -> Self:
        return cls(nodes_of(nodes), np.empty(0, PLACE))

    @property
    def has_topics(self) -> bool:
        return bool((self.places["topic"] > NEW).any())

    def as_fields(self) -> dict[str, object]:
        return {"nodes": list(self.nodes.values()), "places": to_bytes(self.places)}

    def path(self, topic: int | None) -> list[int]:
        """Return the ids from the top down to a topic."""
        return [] if topic is None else [*self.path(self.nodes[topic].parent), topic]

    def branch(self, topic: int) -> list[int]:
        """Return the ids of a topic and of all below it."""
        return [other for other in self.nodes if topic in self.path(other)]

    def holds(self, topic: int) -> np.ndarray:
        """Mark the places in a topic or below it."""
        return np.isin(self.places["topic"], self.branch(topic))

    def places_of(self, keys: Sequence[int] | np.ndarray) -> np.ndarray:
        """Return the places of these documents in their order, without those that have none."""
        return self.places[locate(self.places["key"], keys)[0]]

    def with_places(self, added: np.ndarray) -> "Grouping":
        """Return a grouping that has these places too, instead of any with the same keys."""
        kept = self.places[~np.isin(self.places["key"], added["key"])]
        return Grouping(self.nodes, in_key_order(kept, added))

    def names_in_use(self) -> list[str]:
        return [node.labels[0] for node in self.nodes.values() if node.labels]

    def adopt(self, topic: int, parent: int | None) -> None:
        self.nodes[topic] = self.nodes[topic]._replace(parent=parent)


def nodes_of(rows: Iterable[Sequence]) -> dict[int, Node]:
    return {node.id: node for node in map(Node._make, rows)}


def in_key_order(*parts: np.ndarray) -> np.ndarray:
    places = np.concatenate([np.empty(0, PLACE), *parts])
    return places[np.argsort(places["key"], kind="stable")]


def points_of(places: np.ndarray) -> np.ndarray:
    return np.column_stack([places["x"], places["y"]])


def members(keys: np.ndarray, topics: int | np.ndarray, fits: float | np.ndarray = 0) -> np.ndarray:
    made = np.empty(len(keys), MEMBER)
    made["key"], made["topic"], made["fit"] = keys, topics, fits
    return made


def locate(known: np.ndarray, keys: Sequence[int] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of sorted `known` that hold any of `keys`, and a mask of the keys found."""
    keys = np.asarray(keys, np.int64)
    rows = np.searchsorted(known, keys)
    found = rows < len(known)
    found[found] = known[rows[found]] == keys[found]
    return rows[found], found


def to_bytes(array: np.ndarray) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def from_bytes(data: bytes | memoryview, dtype: np.dtype) -> np.ndarray:
    return np.load(io.BytesIO(data)).astype(dtype, copy=False) if data else np.empty(0, dtype)
