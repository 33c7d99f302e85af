"""Which of the user's corrections belong to a table: those made for tables with its columns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from searchui.ingest.names import ROLE_NAMES, normalise
from searchui.ingest.records import Columns

# A table that gained or lost a few columns is the same table, if this share of them all is left.
LEAST_OVERLAP = 0.5


class Correction(NamedTuple):
    """What was corrected in a table with these columns. Files that are documents have none."""

    names: tuple[str, ...]
    columns: Columns

    def as_json(self) -> list[Any]:
        return [list(self.names), self.columns.as_dict()]

    @classmethod
    def from_json(cls, pair: Sequence[Any]) -> Self:
        names, columns = pair
        return cls(tuple(names), Columns.from_dict(columns))


@dataclass(frozen=True)
class Corrections:
    """Of those `kept` with a file the closest applies, or else one made for a table `alike`.

    Over it goes what is `given` now, in the tables that have the columns it names.
    """

    kept: Sequence[Correction] = ()
    given: Columns = Columns()  # noqa: RUF009 - frozen
    alike: Sequence[Correction] = ()

    def choose(self, names: Sequence[str], has: Callable[[str], bool]) -> tuple[Columns, list[str]]:
        """Return a table's corrections, and the columns that they name and it lacks."""
        kept = _closest(self.kept, names, LEAST_OVERLAP) or _closest(self.alike, names, 1)
        kept, lacking = kept or Columns(), []
        given = {
            role: asked for role in ROLE_NAMES if (asked := getattr(self.given, role)) is not None
        }
        if not names or (lacking := [name for name in named_columns(self.given) if not has(name)]):
            given = {}
        for role in (role for role in ROLE_NAMES if role not in given):
            if gone := [name for name in named_columns(kept, [role]) if not has(name)]:
                given[role] = None
                lacking += gone
        day_first = kept.day_first if self.given.day_first is None else self.given.day_first
        types = {**kept.types, **self.given.types}
        return replace(kept, **given, day_first=day_first, types=types), lacking


def _closest(kept: Iterable[Correction], names: Sequence[str], least: float) -> Columns | None:
    """Return the corrections of the first table that is most like one with these columns."""
    own = set(map(normalise, names))

    def overlap(correction: Correction) -> float:
        other = set(map(normalise, correction.names))
        return len(own & other) / len(own | other) if own or other else 1

    best = max(kept, key=overlap, default=None)
    return best.columns if best and overlap(best) >= least else None


def named_columns(columns: Columns, roles: Iterable[str] = ROLE_NAMES) -> list[str]:
    """Return the columns to which corrections give one of the roles."""
    asked = ((columns.text or ()) if role == "text" else [getattr(columns, role)] for role in roles)
    return [name for names in asked for name in names if name]
