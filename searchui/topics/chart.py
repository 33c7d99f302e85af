"""The map: which documents are on it, where each topic's name goes, and its two forms."""

import base64
import json
import zlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from searchui.index.batch import spread
from searchui.topics.grouping import NOWHERE
from searchui.topics.tree import Keys, Topic, Topics

# A larger collection's map shows an even sample, which holds a search's first in `Order.SPREAD`.
MAX_POINTS = 150_000
# The drawing for browsers without JavaScript.
DRAWN_POINTS, DRAWN_SIDE = 2500, 700
_LETTER_WIDTH, _LINE_HEIGHT = 7.5, 18
_SURVEYED = 100  # documents of a topic that decide where its name goes

Box = tuple[float, float, float, float]  # left, top, right, bottom


class Site(NamedTuple):
    """Where a topic's documents lie thickest, how far most reach, and a box around nearly all."""

    x: float
    y: float
    radius: float
    box: Box


class MapDrawing(NamedTuple):
    dots: list[tuple[Topic | None, str]]  # an SVG path for each colour
    names: list[tuple[Topic, int, int]]


@dataclass
class Chart:
    topics: Topics
    rows: np.ndarray  # of `topics`, rising
    sites: dict[int, Site]

    @property
    def is_sample(self) -> bool:
        return len(self.rows) < len(self.topics.keys)

    @property
    def is_drawn_whole(self) -> bool:
        return len(self.rows) < DRAWN_POINTS

    @cached_property
    def box(self) -> Box:
        return _box(self.topics.points[self.rows], 0.1)

    @cached_property
    def packed(self) -> bytes:
        """JSON for static/map/chart.js, with each column in base64."""
        topics, listed = self.topics, list(self.topics)
        numbers = np.full(max(topics.by_id, default=0) + 2, NOWHERE)
        numbers[list(topics.by_id)] = np.arange(len(listed))
        x, y = np.rint(topics.points[self.rows].T * 65535).astype("<u2")
        keys, homes = topics.keys[self.rows], numbers[topics.homes[self.rows]]
        columns = {"x": x, "y": y, "keys": keys.astype("<u4"), "homes": homes.astype("<i2")}
        described = [
            {"id": topic.id, "parent": topic.parent and topic.parent.id, "name": topic.short_name}
            | {"hue": topic.hue, "size": 0, "box": self.box}
            | ({"size": topic.size, **site._asdict()} if (site := self.sites.get(topic.id)) else {})
            for topic in listed
        ]
        encoded = {name: _base64(column) for name, column in columns.items()}
        return json.dumps({"topics": described, "box": self.box, **encoded}).encode()

    @cached_property
    def version(self) -> int:
        return zlib.crc32(self.packed)

    def lit(self, keys: Keys) -> str:
        """Return a bit for each point, set if it is one of these documents."""
        return _base64(np.packbits(np.isin(self.topics.keys[self.rows], keys)))

    def drawing(self, focus: Topic | None, lit: Keys | None) -> MapDrawing:
        """Draw the focus, or the whole map, with fewer points and no name across another."""
        topics = self.topics
        left, top, right, bottom = self.sites[focus.id].box if focus and focus.size else self.box
        scale = 0.9 * DRAWN_SIDE / max(right - left, bottom - top, 0.04)
        middle = np.array([left + right, top + bottom]) / 2

        def drawn(points: np.ndarray) -> np.ndarray:
            return ((points - middle) * scale + DRAWN_SIDE / 2).astype(int)

        rows = self.rows[(abs(topics.points[self.rows] - middle) * scale < DRAWN_SIDE / 2).all(1)]
        is_lit = np.ones(len(rows), bool) if lit is None else np.isin(topics.keys[rows], lit)
        leaders = [focus, *focus.children] if focus else topics.top
        owners = np.where(is_lit, topics.among(leaders, topics.homes[rows]), NOWHERE)
        dots = []
        for leader in [None, *leaders]:
            own = rows[owners == (leader.id if leader else NOWHERE)]
            share = np.count_nonzero(owners != NOWHERE if leader else owners == NOWHERE)
            spots = drawn(topics.points[own[:: share // DRAWN_POINTS + 1]]).tolist()
            dots.append((leader, "".join(f"M{x} {y}h0" for x, y in spots)))

        names: list[tuple[Topic, int, int]] = []
        for topic in (focus.children or [focus]) if focus else topics.top:
            if site := self.sites.get(topic.id):
                x, y = drawn(np.array(site[:2])).tolist()
                reach = int(len(topic.short_name) * _LETTER_WIDTH / 2)
                x = min(max(x, reach), DRAWN_SIDE - reach)
                lines = (y + step * _LINE_HEIGHT for step in (0, -1, 1, -2, 2))
                names += [(topic, x, at) for at in lines if _is_free(topic, x, at, names)][:1]
        return MapDrawing(dots, names)


@lru_cache(8)
def chart_of(topics: Topics) -> Chart:
    rows = np.arange(len(topics.keys))
    if len(rows) > MAX_POINTS:
        rows = np.sort(np.argpartition(spread(topics.keys), MAX_POINTS)[:MAX_POINTS])
    order = np.argsort(topics.homes, kind="stable")
    ids, starts = np.unique(topics.homes[order], return_index=True)
    own = dict(zip(ids.tolist(), np.split(order, starts[1:]), strict=True))
    sites = {}
    for topic in topics:
        if topic.size:
            members = np.concatenate([own[t.id] for t in topic.branch() if t.id in own])
            sites[topic.id] = _site(topics.points[members[:: len(members) // _SURVEYED + 1]])
    return Chart(topics, rows, sites)


def rows_within(topics: Topics, box: Box) -> np.ndarray:
    """Return the rows of all the documents in a region, whether or not they are drawn."""
    return np.flatnonzero(((topics.points >= box[:2]) & (topics.points <= box[2:])).all(axis=1))


def _site(points: np.ndarray) -> Site:
    spots = points[:, 0] + 1j * points[:, 1]
    distances = np.abs(spots[:, None] - spots)
    # A topic may lie in several pieces, and its mean between them.
    eighth, half = np.sort(distances, axis=1)[:, [len(spots) // 8, len(spots) // 2]].T
    best = (eighth + half / 4).argmin()
    x, y = points[distances[best] <= min(half[best], 2 * eighth[best])].mean(axis=0).tolist()
    return Site(x, y, 1.5 * float(half[best]), _box(points, 2))


def _box(points: np.ndarray, strays: float) -> Box:
    """Leave out `strays` in a hundred points on each side."""
    (left, top), (right, bottom) = np.percentile(points, [strays, 100 - strays], axis=0).tolist()
    return left, top, right, bottom


def _is_free(topic: Topic, x: int, y: int, names: list[tuple[Topic, int, int]]) -> bool:
    return not any(
        abs(y - their_y) < _LINE_HEIGHT
        and abs(x - their_x) < (len(topic.short_name) + len(other.short_name)) * _LETTER_WIDTH / 2
        for other, their_x, their_y in names
    )


def _base64(column: np.ndarray) -> str:
    return base64.b64encode(column.tobytes()).decode()
