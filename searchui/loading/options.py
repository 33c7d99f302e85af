"""How files are to be loaded."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from searchui.ingest import Columns, Correction


@dataclass(frozen=True)
class LoadOptions:
    given: Columns = field(default_factory=Columns)  # goes over the corrections kept with a file
    guess: bool = False  # forget those
    sync: bool = False  # remove what is left over
    # An upload's corrections. It lies in a temporary file, so it is never taken for unchanged.
    uploaded: Sequence[Correction] | None = None

    @classmethod
    def of_job(cls, work: Mapping[str, Any]) -> Self:
        given = Columns.from_dict(work.get("columns", {}))
        return cls(given, work.get("guess", False), work.get("sync", False))

    @property
    def digest(self) -> str:
        """Return "" for options that ask for no other reading than the last."""
        if self.given == Columns() and not self.guess:
            return ""
        return hashlib.sha256(ascii([self.given, self.guess]).encode()).hexdigest()[:16]
