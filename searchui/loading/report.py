"""What a load did."""

from dataclasses import dataclass, field

from searchui.ingest import Record, Skipped
from searchui.models.jobs import Note


@dataclass
class Report:
    """`notes` are unsaved: one for each skip and each warning."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: int = 0
    warnings: int = 0
    # Documents that their files no longer have: those that went, and those that stay.
    removed: int = 0
    left_over: int = 0
    notes: list[Note] = field(default_factory=list)

    @property
    def loaded(self) -> int:
        return self.added + self.updated + self.unchanged

    def counts(self) -> dict[str, int]:
        return {name: count for name, count in vars(self).items() if name != "notes"}

    def note(self, item: Record | Skipped, reason: str, *, skipped: bool = False) -> None:
        self.skipped += skipped
        self.warnings += not skipped
        self.notes.append(
            Note(skipped=skipped, source=item.source, place=item.place, reason=reason)
        )

    def warn(self, source: str, reason: str) -> None:
        self.note(Skipped(source, "", reason), reason)

    def add(self, other: "Report") -> None:
        for name, value in vars(other).items():
            vars(self)[name] += value
