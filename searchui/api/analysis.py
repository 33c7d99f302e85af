"""Export whole documents, compare topics or categories, and find what is rising."""

import datetime
from typing import Annotated, Any, Literal, TypeAlias

from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from ninja import Query, Router
from pydantic import BaseModel, Field

from searchui.accounts import access
from searchui.analysis import documents, rising
from searchui.analysis.axes import AxisOptions, Variable, axis_of, variable_of
from searchui.analysis.comparing import CrossTable, Measure, Rest
from searchui.analysis.periods import Unit
from searchui.analysis.scopes import GroupKind, Scope, SearchState, scope_of
from searchui.api.errors import ApiError, blame
from searchui.api.schemas import ClusterOptions, Name, Text, answers
from searchui.api.search import Matching, choice_of, steps_of
from searchui.index.facets import MANY_VALUES
from searchui.search.choosing import LostCategoryError
from searchui.search.downloads import TABLE_FORMATS, file_name, streamed, tabled
from searchui.search.exports import FORMATS

router = Router(tags=["Analysis"])

MOST_TICKED = 1000
MOST_COLUMNS = 10_000
Suffix: TypeAlias = Literal[tuple(FORMATS)]  # type: ignore[valid-type]
TableSuffix: TypeAlias = Literal[("json", *TABLE_FORMATS)]  # type: ignore[valid-type]


class Scoped(ClusterOptions, Matching):
    category: Text = Field("", description="Keep to categories, which are named as in `dig`.")


class Divided(Scoped):
    by: Text = Field("date", description="A keyword, number or date field.")
    of: GroupKind = Field("topics", description="Only the first `limit` results have categories.")
    since: datetime.date | None = Field(None, description="Divide time in two at this day.")
    columns: int = Field(
        MANY_VALUES,
        ge=1,
        le=MOST_COLUMNS,
        description="At most so many: the commonest values, the latest periods, or ranges.",
    )
    unit: Unit | None = Field(None, description="Of time. By default the one that fits.")

    def layout(self) -> AxisOptions:
        return AxisOptions(self.columns, self.columns, self.columns, self.unit, self.since)


class Exported(Scoped):
    format: Suffix = "json"
    key: list[Annotated[int, Field(ge=0, lt=2**63)]] = Field(
        [], max_length=MOST_TICKED, description="Keep to these documents."
    )


class Compared(Divided):
    format: TableSuffix = "json"
    show: Measure = Field("count", description="In a file: counts, or shares of columns or rows.")


class CellQuery(Divided):
    format: Suffix = "json"
    row: Text | None = Field(None, description="The id of a topic, or the path of a category.")
    column: Text | None = Field(None, description="One of the comparison's `columns`.")
    rest: Rest | None = Field(None, description="In place of a column.")


class Rises(Divided):
    format: TableSuffix = "json"
    columns: int = Field(100, ge=1, le=MANY_VALUES, description="How many values are tried.")


class ExportedOut(BaseModel):
    id: str
    topic: str = Field(description="The name of its top topic, or empty.")
    subtopic: str
    title: str
    url: str
    date: str | None = Field(description="As precise as it is known: 2021, 2021-03 or 2021-03-14.")
    text: str
    fields: dict[str, Any]


class Counts(BaseModel):
    documents: int
    counts: dict[str, int] = Field(description="By column, without those that are empty.")
    other: int = Field(description="Documents that have a value, but are in no column.")
    missing: int = Field(description="Documents without a value.")


class RowOut(Counts):
    id: int | str = Field(description="A topic's id, or a category's path.")
    labels: list[str]


class ComparisonOut(BaseModel):
    by: str
    unit: Unit | None
    columns: list[str] = Field(description="In order, each named as a filter takes it.")
    rows: list[RowOut]
    all: Counts


class PartOut(BaseModel):
    documents: int
    of: int


class FindingOut(BaseModel):
    id: int | str
    labels: list[str]
    column: str = Field(description="The period or value where it is more frequent.")
    since: datetime.date | None
    inside: PartOut
    outside: PartOut = Field(description="Before that period, or under the other values.")
    ratio: float | None = Field(description="Of the two shares, or null if it has none outside.")


class Findings(BaseModel):
    topics: list[FindingOut]


@router.get("/collections/{name}/export", response=answers(list[ExportedOut]))
def export(request: HttpRequest, name: Name, asked: Query[Exported]) -> HttpResponseBase:
    """Whole documents in load order: all, a topic's, or every match of a search. It is streamed."""
    search = _search(request, name, asked)
    with blame("q"):
        found = documents.of_search(search, search.among(asked.key) if asked.key else None)
    return streamed(found, file_name(name, asked.q), asked.format)


@router.get("/collections/{name}/compare", response=answers(ComparisonOut))
def compare(request: HttpRequest, name: Name, asked: Query[Compared]) -> HttpResponseBase:
    """A row for each top topic, or for each subtopic of `topic`, or for each category."""
    scope, variable = _divided(_search(request, name, asked), asked)
    comparison = CrossTable(scope, axis_of(variable, asked.layout()))
    if asked.format == "json":
        return JsonResponse(comparison.as_json())
    return tabled(comparison.as_table(asked.show), file_name(name, "by", asked.by), asked.format)


@router.get("/collections/{name}/compare/documents", response=answers(list[ExportedOut]))
def list_compared(request: HttpRequest, name: Name, asked: Query[CellQuery]) -> HttpResponseBase:
    """The documents of one cell, row or column of a comparison, as `export` gives them."""
    search = _search(request, name, asked)
    scope, variable = _divided(search, asked)
    comparison = CrossTable(scope, axis_of(variable, asked.layout()))
    with blame("row"):
        group = None if asked.row is None else scope.require(asked.row)
    with blame("column"):
        keys = comparison.keys_in(group, comparison.number_of(asked.column, asked.rest))
    return streamed(documents.of_search(search, keys, scope), file_name(name), asked.format)


@router.get("/collections/{name}/rising", response=answers(Findings))
def list_rising(request: HttpRequest, name: Name, asked: Query[Rises]) -> HttpResponseBase:
    """What is clearly more frequent lately, or under one value of a field. The clearest first."""
    scope, variable = _divided(_search(request, name, asked), asked)
    findings = rising.rising(scope, variable, asked.layout())
    if asked.format == "json":
        return JsonResponse({"topics": [finding.as_json() for finding in findings]})
    rows = rising.as_table(findings, scope, variable.field)
    return tabled(rows, file_name(name, "rising"), asked.format)


def _search(request: HttpRequest, name: str, asked: Scoped) -> SearchState:
    collection = access.get_collection(request.user, name)
    last = choice_of(asked.category)
    search = SearchState(collection, steps_of(collection, asked, asked.options(), last))
    if search.has_choice:
        with blame("q"), blame("category" if asked.category else "dig", LostCategoryError):
            search.selection.require_categories()
    return search


def _divided(search: SearchState, asked: Divided) -> tuple[Scope, Variable]:
    with blame("q"):
        scope = scope_of(search, asked.of)
    with blame("by"):
        variable = variable_of(scope, asked.by)
    if variable.kind != "date" and (asked.unit or asked.since):
        raise ApiError(f"“{variable.field}” is no date field.", "unit" if asked.unit else "since")
    return scope, variable
