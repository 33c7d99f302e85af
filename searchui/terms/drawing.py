"""Lay out a term's neighbourhood, narrow enough for a phone."""

from dataclasses import dataclass

from django.utils.text import Truncator

from hierarchy.tree import Tree

WIDTH, BOX_WIDTH, BOX_HEIGHT, ROW = 400, 160, 26, 32
MAX_NARROWER = 9
MAX_RELATED = 4
_LEFT_ROW, _MARGIN = 44, 24
_LABEL_LENGTH = 19


@dataclass(frozen=True)
class Box:
    name: str
    role: str
    x: int
    y: int
    line: str  # an SVG path to the term itself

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
    """Return the drawing, or None for a term with no neighbours."""
    names = tree.hierarchy.names
    broader, narrower = tree.broader(term), tree.narrower(term)[:MAX_NARROWER]
    related = [t for t in tree.hierarchy.related_to(term) if t not in {*broader, *narrower}]
    related = related[:MAX_RELATED]
    if not (broader or narrower or related):
        return None
    # The left column reads downwards: broader terms, the term, related terms.
    left = [(t, "broader") for t in broader] + [(term, "self")] + [(t, "related") for t in related]
    height = max(len(left) * _LEFT_ROW, len(narrower) * ROW)
    top = (height - (len(left) - 1) * _LEFT_ROW) // 2
    middle, edge = top + len(broader) * _LEFT_ROW, _MARGIN + BOX_WIDTH
    boxes = []
    for place, (other, role) in enumerate(left):
        y = top + place * _LEFT_ROW
        line = "" if other == term else _curve(_MARGIN, y, 0, _MARGIN, middle)
        boxes.append(Box(names[other], role, _MARGIN, y, line))
    top, right = (height - (len(narrower) - 1) * ROW) // 2, WIDTH - BOX_WIDTH - 1
    for place, other in enumerate(narrower):
        y = top + place * ROW
        line = _curve(right, y, (edge + right) // 2, edge, middle)
        boxes.append(Box(names[other], "narrower", right, y, line))
    return Drawing(height, boxes)


def _curve(x: int, y: int, bend: int, to_x: int, to_y: int) -> str:
    return f"M{x} {y}C{bend} {y} {bend} {to_y} {to_x} {to_y}"
