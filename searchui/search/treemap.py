"""Lay out both levels of categories as rectangles whose areas show their sizes."""

from collections.abc import Sequence
from dataclasses import dataclass

import squarify

from searchui.search.folders import OTHER, Folder
from searchui.search.lettering import Lettering, letter

WIDTH, HEIGHT = 520, 600
GAP = 3
_HEADING = 42  # at most: two lines
_TOP_SIZE, _INNER_SIZE = 15, 13
_NARROWEST_WITH_PARTS = 70
# Pale enough for dark text, so that the picture reads the same in any theme and when saved.
_COLOURS = "#a9d6b5 #a9c9ee #f3d38c #f0b5a8 #c9bbe8 #9fd8d6 #d3dd94 #efb9d6 #dcc3a3 #b4c0dc"
COLOURS = _COLOURS.split()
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
    lettering: Lettering

    @property
    def inner(self) -> bool:
        return self.folder is not self.top


def layout(folders: Sequence[Folder]) -> list[Tile]:
    """Return the tiles in drawing order: each category, then its legible subcategories."""
    tiles = []
    folders = [folder for folder in folders if folder.positions]
    narrowed = any(part.chosen for folder in folders for part in (folder, *folder.children))
    places = boxes([len(folder.positions) for folder in folders], 0, 0, WIDTH, HEIGHT)
    for number, (folder, (x, y, width, height)) in enumerate(zip(folders, places, strict=True)):
        colour = _GREY if folder.path == OTHER else COLOURS[number % len(COLOURS)]
        has_room = width > _NARROWEST_WITH_PARTS and height > 2 * _HEADING
        parts = [part for part in folder.children if part.positions and has_room]
        dimmed = folder.left_out or (narrowed and not folder.chosen)
        room = width, _HEADING if parts else height
        name = letter(folder.label, len(folder.positions), *room, _TOP_SIZE, turn=not parts)
        tiles.append(Tile(folder, folder, paler(colour, 0.65 * dimmed), x, y, width, height, name))
        sizes = [len(part.positions) for part in parts]
        sizes.append(len(folder.positions) - sum(sizes))  # in no subcategory: left blank
        inside = boxes(sizes, x + GAP, y + name.height, width - GAP, height - name.height)
        for part, box in zip(parts, inside, strict=False):
            faint = part.left_out or (dimmed and not part.chosen)
            shade = paler(colour, 0.85 if faint else 0.45)
            name = letter(part.label, len(part.positions), *box[2:], _INNER_SIZE, turn=True)
            if name.is_whole or part.chosen or part.left_out:
                tiles.append(Tile(part, folder, shade, *box, name))
    return tiles


def paler(colour: str, share: float) -> str:
    channels = (round(value + (255 - value) * share) for value in bytes.fromhex(colour[1:]))
    return f"#{bytes(channels).hex()}"


def boxes(sizes: list[int], x: int, y: int, dx: int, dy: int) -> list[tuple[int, int, int, int]]:
    if dx <= 0 or dy <= 0:
        return []
    areas = squarify.normalize_sizes([size for size in sizes if size > 0], dx, dy)
    return [
        (round(b["x"]), round(b["y"]), max(round(b["dx"]) - GAP, 1), max(round(b["dy"]) - GAP, 1))
        for b in squarify.squarify(areas, x, y, dx, dy)
    ]
