"""Categories as a reader browses them: named by path, chosen or left out."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from clustering import Category

OTHER = "(other)"


@dataclass(frozen=True)
class Folder:
    """A category. Its path is made of labels, so a link outlives changes to the list."""

    path: str
    label: str
    phrases: tuple[str, ...]
    positions: tuple[int, ...]  # most typical first
    children: tuple["Folder", ...]
    chosen: bool
    left_out: bool
    dominant: bool = False  # it holds most results, so its subcategories are the real choice

    @property
    def anchor(self) -> str:
        """A name for use in HTML ids."""
        return f"{zlib.crc32(self.path.encode(errors='replace')):x}"

    @property
    def is_shown(self) -> bool:
        return bool(self.positions) or self.chosen or self.left_out

    @property
    def is_open(self) -> bool:
        in_use = any(child.chosen or child.left_out for child in self.children)
        return self.chosen or self.dominant or in_use


class Folders:
    """The categories of a list of `size` results, with "Other" for the results in none.

    A folder holds only the positions that are `kept`, if those are given, and so may be empty.
    """

    def __init__(
        self,
        categories: Sequence[Category],
        size: int,
        chosen: Collection[str] = (),
        left_out: Collection[str] = (),
        kept: Collection[int] | None = None,
    ) -> None:
        def remaining(positions: Iterable[int]) -> tuple[int, ...]:
            return tuple(positions if kept is None else filter(kept.__contains__, positions))

        def folder(category: Category, parent: str) -> Folder:
            path = parent + category.labels[0]
            return Folder(
                path,
                category.labels[0],
                category.labels,
                remaining(category.documents),
                tuple(folder(part, f"{path}/") for part in category.clusters),
                path in chosen,
                path in left_out,
                2 * len(category.documents) > size,
            )

        self.size, self._everything = size, remaining(range(size))
        self.top = [folder(category, "") for category in categories]
        placed = {position for category in categories for position in category.documents}
        if categories and (len(placed) < size or OTHER in chosen or OTHER in left_out):
            rest = tuple(position for position in self._everything if position not in placed)
            self.top.append(
                Folder(OTHER, "Other", (), rest, (), OTHER in chosen, OTHER in left_out)
            )
        self.chosen = [folder for folder in self if folder.chosen]
        self.left_out = [folder for folder in self if folder.left_out]
        self.lost = sorted({*chosen, *left_out} - {folder.path for folder in self})

    def __iter__(self) -> Iterator[Folder]:
        for folder in self.top:
            yield folder
            yield from folder.children

    def positions(self) -> list[int]:
        """Return the results that remain: most typical first if any category is chosen."""
        chosen = [position for folder in self.chosen for position in folder.positions]
        dropped = {position for folder in self.left_out for position in folder.positions}
        wanted = dict.fromkeys(chosen) if self.chosen else self._everything
        return [at for at in wanted if at not in dropped]

    def homes(self) -> list[list[Folder]]:
        """Return each result's category and then its subcategory, where it has them."""
        homes: list[list[Folder]] = [[] for _ in range(self.size)]
        for folder in self:
            for position in folder.positions:
                homes[position].append(folder)
        return homes
