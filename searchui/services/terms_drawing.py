"""Lay out a term's neighbourhood: broader terms on the left, narrower on the right."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.text import Truncator

from hierarchy.tree import Tree

WIDTH, BOX_WIDTH, BOX_HEIGHT, ROW = 720, 190, 26, 32
MAX_NARROWER = 9
MAX_RELATED = 4
_LABEL_LENGTH = 25


@dataclass(frozen=True)
class Box:
    name: str
    role: str
    x: int
    y: int
    line: str  # an SVG path to the term in the middle

    @property
    def label(self) -> str:
        return Truncator(self.name).chars(_LABEL_LENGTH)


@dataclass(frozen=True)
class Drawing:
    height: int
    boxes: list[Box]
    width: int = WIDTH
    box_width: int = BOX_WIDTH
    box_height: int = BOX_HEIGHT


def draw(tree: Tree, term: int) -> Drawing | None:
    """Return the drawing, or None for a term with no neighbours. Related terms hang below it."""
    names = tree.hierarchy.names
    broader, narrower = tree.broader(term), tree.narrower(term)[:MAX_NARROWER]
    related = [t for t in tree.hierarchy.related_to(term) if t not in {*broader, *narrower}]
    related = related[:MAX_RELATED]
    if not (broader or narrower or related):
        return None
    middle_x, right_x = (WIDTH - BOX_WIDTH) // 2, WIDTH - BOX_WIDTH - 1
    middle_y = ROW * max(len(broader), len(narrower), 1) // 2

    def column(terms: Sequence[int], role: str, x: int, edge: int, inner: int) -> list[Box]:
        top, bend = middle_y - ROW * (len(terms) - 1) // 2, (edge + inner) // 2
        return [
            Box(
                names[t], role, x, y, f"M{edge} {y}C{bend} {y} {bend} {middle_y} {inner} {middle_y}"
            )
            for t, y in zip(terms, range(top, top + ROW * len(terms), ROW), strict=True)
        ]

    boxes = column(broader, "broader", 1, BOX_WIDTH + 1, middle_x)
    boxes.append(Box(names[term], "self", middle_x, middle_y, ""))
    boxes += column(narrower, "narrower", right_x, right_x, middle_x + BOX_WIDTH)
    for place, other in enumerate(related):
        y, side = middle_y + ROW * (place + 1) + ROW // 2, middle_x - 24
        line = f"M{middle_x} {y}C{side} {y} {side} {y} {side} {middle_y + ROW // 2}"
        boxes.append(Box(names[other], "related", middle_x, y, f"{line}L{middle_x} {middle_y}"))
    return Drawing(max(box.y for box in boxes) + ROW // 2, boxes)
