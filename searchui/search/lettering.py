"""Fit a label into a rectangle, with no font at hand to measure."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

PADDING, LEADING = 5, 2
# Below the first size a label gives up its count, and below the second its end.
COMFORTABLE, SMALLEST = 11, 9
# A line that may fill more of its room than this is held to its length, whatever the font.
TIGHT = 0.8
# Widths as shares of the size. They are about those of Arial Bold, which the picture asks for.
_WIDTHS = (
    dict.fromkeys(" .,:;'!|()/-Ifijlt", 0.31) | dict.fromkeys("%@MWmw…жмшщыю", 0.9) | {"r": 0.39}
)
_CAPITAL, _OTHER = 0.72, 0.59


class LabelLine(NamedTuple):
    text: str
    baseline: int
    length: int | None  # to which it is held


class Lettering(NamedTuple):
    """Lines are placed from the rectangle's corner. If `turned`, they run downwards."""

    size: int
    lines: list[LabelLine]
    turned: bool
    is_whole: bool

    @property
    def height(self) -> int:
        return self.lines[-1].baseline + PADDING + 1 if self.lines else 0


def letter(label: str, count: int, width: int, height: int, largest: int, turn: bool) -> Lettering:
    """Return the plainest way to show the whole label, or else as much of it as fits."""
    ways = [(f"{label} ({count})", size, False) for size in range(largest, COMFORTABLE - 1, -1)]
    for turned in (False, True) if turn and height > width else (False,):
        ways += [(label, size, turned) for size in range(COMFORTABLE + 1, SMALLEST - 1, -1)]
    for text, size, turned in ways:
        along, across = (height, width) if turned else (width, height)
        room, rows = (along - 2 * PADDING) / size, (across - PADDING) // (size + LEADING)
        lines = _wrap(text, room)
        if is_whole := len(lines) <= rows and all(_width(line) <= room for line in lines):
            break
    else:
        lines = [*lines[: rows - 1], " ".join(lines[rows - 1 :])] if rows > 0 and room > 2 else []
        lines = [_shortened(line, room) for line in lines if line]
    placed = [
        LabelLine(
            line, 1 + (size + LEADING) * row, int(size * wide) if wide > TIGHT * room else None
        )
        for row, (line, wide) in enumerate(zip(lines, map(_width, lines), strict=True), 1)
    ]
    return Lettering(size, placed, turned, is_whole)


def _wrap(text: str, room: float) -> list[str]:
    """Break at spaces, after hyphens, and between the letters of scripts that have no spaces."""
    lines, piece = [""], ""
    for character in f"{text} ":
        piece += character
        if character in " -" or _letter_width(character) == 1:
            if lines[-1] and _width((lines[-1] + piece).rstrip()) > room:
                lines.append("")
            lines[-1], piece = lines[-1] + piece, ""
    return [line.strip() for line in lines]


def _shortened(line: str, room: float) -> str:
    while _width(line) > room:
        line = f"{line.removesuffix('…')[:-1]}…"
    return line


def _width(text: str) -> float:
    return sum(map(_letter_width, text))


@lru_cache(4096)
def _letter_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return _WIDTHS.get(character, _CAPITAL if character.isupper() else _OTHER)
