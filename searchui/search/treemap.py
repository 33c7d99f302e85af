"""Lay out both levels of categories as rectangles whose areas show their sizes."""

import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import squarify

from searchui.search.folders import OTHER, Folder

WIDTH, HEIGHT = 520, 600
_GAP, _PADDING, _HEADING = 3, 6, 24
_SMALLEST = 11
_LETTER_WIDTH = 0.57  # of the font's size; no font is at hand to measure
# Pale enough for dark text, so that the picture reads the same in any theme and when saved.
_COLOURS = "#a9d6b5 #a9c9ee #f3d38c #f0b5a8 #c9bbe8 #9fd8d6 #d3dd94 #efb9d6 #dcc3a3 #b4c0dc"
_GREY = "#d6d9d4"


@dataclass(frozen=True)
class Tile:
    folder: Folder
    top: Folder  # itself, or the category that it is part of
    colour: str
    x: int
    y: int
    width: int
    height: int
    font_size: int
    lines: list[tuple[int, int, str]]  # x, y, text

    @property
    def inner(self) -> bool:
        return self.folder is not self.top


def layout(folders: Sequence[Folder]) -> list[Tile]:
    """Return the tiles in drawing order: each category, then its subcategories."""
    colours, tiles = _COLOURS.split(), []
    narrowed = any(part.chosen for folder in folders for part in (folder, *folder.children))
    boxes = _boxes([len(folder.positions) for folder in folders], 0, 0, WIDTH, HEIGHT)
    for number, (folder, (x, y, width, height)) in enumerate(zip(folders, boxes, strict=True)):
        colour = _GREY if folder.path == OTHER else colours[number % len(colours)]
        parts = folder.children if width > 70 and height > 3 * _HEADING else ()
        dimmed = folder.left_out or (narrowed and not folder.chosen)
        lines = _label(folder, x, y, width, _HEADING if parts else height, 15)
        tiles.append(
            Tile(folder, folder, _paler(colour, 0.65 * dimmed), x, y, width, height, *lines)
        )
        sizes = [len(part.positions) for part in parts]
        sizes.append(len(folder.positions) - sum(sizes))  # in no subcategory: left blank
        inside = _boxes(sizes, x + _GAP, y + _HEADING, width - _GAP, height - _HEADING)
        for part, box in zip(parts, inside, strict=False):
            faint = part.left_out or (dimmed and not part.chosen)
            shade = _paler(colour, 0.85 if faint else 0.45)
            tiles.append(Tile(part, folder, shade, *box, *_label(part, *box, 13)))
    return tiles


def _paler(colour: str, share: float) -> str:
    channels = (round(value + (255 - value) * share) for value in bytes.fromhex(colour[1:]))
    return f"#{bytes(channels).hex()}"


def _boxes(sizes: list[int], x: int, y: int, dx: int, dy: int) -> list[tuple[int, int, int, int]]:
    if dx <= 0 or dy <= 0:
        return []
    areas = squarify.normalize_sizes([size for size in sizes if size > 0], dx, dy)
    return [
        (round(b["x"]), round(b["y"]), max(round(b["dx"]) - _GAP, 1), max(round(b["dy"]) - _GAP, 1))
        for b in squarify.squarify(areas, x, y, dx, dy)
    ]


def _label(
    folder: Folder, x: int, y: int, width: int, height: int, largest: int
) -> tuple[int, list[tuple[int, int, str]]]:
    """Return the largest font size at which the label fits, or the smallest, and its lines."""
    wide = any(unicodedata.east_asian_width(letter) == "W" for letter in folder.label)
    text = f"{folder.label} ({len(folder.positions)})"
    for size in range(largest, _SMALLEST - 1, -1):
        columns = int((width - 1.5 * _PADDING) / (size * (1 if wide else _LETTER_WIDTH)))
        rows = (height - _GAP) // (size + 2) if columns > 2 else 0
        lines = textwrap.wrap(text, max(columns, 1), break_long_words=wide)
        if len(lines) <= rows and max(map(len, lines)) <= columns:
            break
    else:
        lines = [*lines[: rows - 1], " ".join(lines[rows - 1 :])] if rows > 0 else []
        lines = [line[: columns - 1] + "…" if len(line) > columns else line for line in lines]
    return size, [
        (x + _PADDING, y + 1 + (size + 2) * (row + 1), line) for row, line in enumerate(lines)
    ]
