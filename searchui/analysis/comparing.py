"""Count topics or categories against a field."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from searchui.analysis.axes import Axis
from searchui.analysis.scopes import Group, Scope
from searchui.search.spreadsheets import Row

# Counts, or each cell's share of its column's documents or of its row's.
Measure = Literal["count", "column", "row"]
# The two columns after an axis's own.
Rest = Literal["other", "missing"]
REST_LABELS = {"other": "Other", "missing": "Not given"}


@dataclass(frozen=True)
class CrossTable:
    """Its arrays have a row for each top group, and the columns of the axis's `holders`."""

    scope: Scope
    axis: Axis

    @cached_property
    def counts(self) -> np.ndarray:
        return (self.scope.members(self.scope.top) @ self.axis.holders).toarray()

    @cached_property
    def shown(self) -> list[int]:
        """The numbers of the axis's columns, and of the two after them if they have documents."""
        width = len(self.axis.columns)
        return [*range(width), *(np.flatnonzero(self.axis.totals[width:]) + width).tolist()]

    @cached_property
    def labels(self) -> list[str]:
        return [*(column.label for column in self.axis.columns), *REST_LABELS.values()]

    def measured(self, measure: Measure) -> np.ndarray:
        if measure == "count":
            return self.counts
        sizes = np.array([len(group.rows) for group in self.scope.top]).reshape(-1, 1)
        return self.counts / np.maximum(self.axis.totals if measure == "column" else sizes, 1)

    def number_of(self, value: str | None, rest: Rest | None) -> int | None:
        """Return the number of the column that is named by its value, or as one of the rest."""
        if rest:
            return len(self.axis.columns) + list(REST_LABELS).index(rest)
        return None if value is None else self.axis.number_of(value)

    def keys_in(self, group: Group | None, column: int | None) -> np.ndarray:
        """Return the documents of a cell, or of a whole row or column, in load order."""
        rows = np.sort(group.rows) if group else np.arange(len(self.scope.keys))
        if column is not None:
            rows = rows[self.axis.holders[:, [column]].toarray().ravel()[rows]]
        return self.scope.keys[rows]

    def as_json(self) -> dict[str, Any]:
        """A value that a row lacks is not in its counts."""
        values = [column.value for column in self.axis.columns]

        def counted(counts: np.ndarray, size: int) -> dict[str, Any]:
            *own, other, missing = counts.tolist()
            present = {value: count for value, count in zip(values, own, strict=True) if count}
            return {"documents": size, "counts": present, "other": other, "missing": missing}

        rows = [
            {"id": group.id, "labels": list(group.labels), **counted(counts, len(group.rows))}
            for group, counts in zip(self.scope.top, self.counts, strict=True)
        ]
        described = {"by": self.axis.variable.field, "unit": self.axis.unit, "columns": values}
        return described | {"rows": rows, "all": counted(self.axis.totals, len(self.scope.keys))}

    def as_table(self, measure: Measure) -> Iterator[Row]:
        """The last row and the last column count documents, whatever the measure."""
        heading = "topic" if self.scope.kind == "topics" else "category"
        field, labels = self.axis.variable.field, [self.labels[number] for number in self.shown]
        yield [f"{heading} by {field}", *labels, "All"]
        measured = self.measured(measure)[:, self.shown].round(4).tolist()
        for group, cells in zip(self.scope.top, measured, strict=True):
            yield [group.name, *cells, len(group.rows)]
        yield ["All documents", *self.axis.totals[self.shown].tolist(), len(self.scope.keys)]
