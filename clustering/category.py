"""What a caller gets back."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Category:
    """Results on one subject.

    `labels` holds the label and then a few further phrases. `documents` are positions in the
    result list, most typical first. `clusters` are subcategories of those documents.
    """

    labels: tuple[str, ...]
    documents: tuple[int, ...]
    clusters: tuple["Category", ...] = ()
    score: float = 0.0

    def as_dict(self) -> dict[str, Any]:
        """Return the category as plain lists and dicts, ready for JSON."""
        return {
            "labels": list(self.labels),
            "documents": list(self.documents),
            "clusters": [part.as_dict() for part in self.clusters],
            "score": self.score,
        }
