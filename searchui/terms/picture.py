"""The top two levels of a term tree as a treemap, in which a larger branch has more room."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hierarchy.tree import Tree
from searchui.search.lettering import Lettering, letter
from searchui.search.treemap import COLOURS, GAP, boxes, paler


class Shape(NamedTuple):
    name: str  # a class of the stylesheet, which shows the one that suits the screen
    width: int
    height_per_term: int


SHAPES = Shape("wide", 1000, 21), Shape("tall", 360, 42)
_MIN_HEIGHT = 180
_EVENNESS = 0.5  # the power of a branch's size that gives its area, so that small ones are legible
_ROW, _MAX_ROWS = 22, 8  # of narrower terms
_HEADING, _TOP_SIZE, _INNER_SIZE = 42, 15, 12


class TermTile(NamedTuple):
    name: str
    documents: int
    is_top: bool
    colour: str
    box: tuple[int, int, int, int]
    lettering: Lettering


class Picture(NamedTuple):
    shape: Shape
    height: int
    tiles: list[TermTile]


def pictures(tree: Tree, count: Callable[[Sequence[int]], list[int]]) -> list[Picture]:
    """Return the picture in each shape. `count` gives the documents of some terms."""
    below = {top: tree.narrower(top)[:_MAX_ROWS] for top in tree.roots}
    if not any(below.values()):
        return []
    shown = [*below, *(term for terms in below.values() for term in terms)]
    documents = dict(zip(shown, count(shown), strict=True))
    areas = {term: round(100 * (tree.size(term) + 3) ** _EVENNESS) for term in below}
    tops = sorted(below, key=lambda top: -areas[top])

    def tile(term: int, colour: str, box: tuple[int, int, int, int], room: int = 0) -> TermTile:
        name, size = tree.hierarchy.names[term], _TOP_SIZE if room else _INNER_SIZE
        lettering = letter(name, documents[term], box[2], room or box[3], size, turn=False)
        return TermTile(name, documents[term], room > 0, colour, box, lettering)

    def draw(shape: Shape) -> Picture:
        tiles, whole = [], max(shape.height_per_term * len(tops), _MIN_HEIGHT)
        places = boxes([areas[top] for top in tops], 0, 0, shape.width, whole)
        for number, (top, (x, y, width, height)) in enumerate(zip(tops, places, strict=True)):
            colour = COLOURS[number % len(COLOURS)]
            tiles.append(tile(top, colour, (x, y, width, height), min(_HEADING, height)))
            heading = tiles[-1].lettering.height
            room = height - heading
            terms = below[top][: room // _ROW]
            for row, term in enumerate(terms):
                step = min(room // len(terms), 2 * _ROW)
                box = x + GAP, y + heading + row * step, width - 2 * GAP, step - GAP
                tiles.append(tile(term, paler(colour, 0.5), box))
        return Picture(shape, whole, tiles)

    return list(map(draw, SHAPES))
