"""Search a collection, and complete what is being typed."""

import datetime
from typing import Annotated, Any, Literal

from django.http import HttpRequest, JsonResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from searchui.accounts import access
from searchui.api.errors import ApiError, blame
from searchui.api.schemas import Cluster, ClusterOptions, DatePrecision, Name, Text, answers
from searchui.derived.indexing import profile_of
from searchui.index.facets import filter_queries
from searchui.index.searching import MAX_REFINEMENTS
from searchui.models import Collection
from searchui.search.answers import as_json
from searchui.search.choosing import Choice
from searchui.search.digging import MAX_DEPTH, dig
from searchui.sources import retrieval
from searchui.sources.protocol import DEFAULT_LIMIT, MAX_LIMIT, Question
from searchui.sources.registry import source_of

router = Router(tags=["Search"])


class Asked(BaseModel):
    q: str = Field("", description="The query. An empty one gives an overview of the collection.")
    limit: int = Field(
        DEFAULT_LIMIT, ge=1, le=MAX_LIMIT, description="How many results to return and categorise."
    )
    sort: Literal["relevance", "newest", "oldest"] = "relevance"
    filter: list[Text] = Field(
        [], description="FIELD:VALUE. Any value of one field will do, and every field must match."
    )
    within: list[Annotated[str, Field(max_length=200)]] = Field(
        [], max_length=MAX_REFINEMENTS, description="A phrase that results must hold."
    )
    dig: list[Text] = Field(
        [],
        max_length=MAX_DEPTH,
        description="A category to dig into: LABEL or LABEL/SUBLABEL. Join several with |, and "
        "put - before one to leave it out. Repeat it to dig deeper.",
    )
    narrower: bool = Field(False, description="Also accept the query's narrower terms.")
    facets: bool = Field(False, description="Count the values of each field among all matches.")


class Search(ClusterOptions, Asked):
    pass


class Result(BaseModel):
    id: str
    key: int
    title: str
    url: str
    snippet: str = Field(description="Plain text.")
    score: float
    date: datetime.date | None
    date_precision: DatePrecision
    fields: dict[str, Any]


class Found(BaseModel):
    total: int = Field(description="How many documents match, exactly.")
    partial: bool = Field(description="Whether some results lack a word of the query.")
    results: list[Result]
    clusters: list[Cluster]
    facets: dict[str, dict[str, int]] = Field({}, description="Present if asked for.")


@router.get("/collections/{name}/search", response=answers(Found))
def search(request: HttpRequest, name: Name, asked: Query[Search]) -> JsonResponse:
    """The best results, sorted into labelled categories. A result may be in none."""
    collection = access.get_collection(request.user, name)
    question = Question(
        asked.q,
        limit=asked.limit,
        within=tuple(asked.within),
        narrower=asked.narrower,
        filters=_filters(collection, asked.filter),
        sort=asked.sort,
        options=asked.options(),
    )
    choices = [*map(_choice, asked.dig), Choice()]
    with blame("q"):
        selection = dig(source_of(collection), [(question, choice) for choice in choices])[-1]
    if lost := selection.folders.lost:
        raise ApiError(f"These results have no category “{lost[0]}”.", "dig")
    answer = selection.answer
    found = as_json(answer)
    if asked.facets:
        found["facets"] = {
            field: {choice.value: choice.total for choice in choices}
            for field, choices in answer.found.facets()
        }
    # Checking thousands of our own results against `Found` would cost more than finding them.
    return JsonResponse(found)


@router.get("/collections/{name}/complete", response=answers(list[str]))
def complete(request: HttpRequest, name: Name, q: Annotated[str, Query()] = "") -> list[str]:
    """Queries that begin with what has been typed."""
    collection = access.get_collection(request.user, name)
    with blame("q"):
        return retrieval.complete(collection, q)


def _choice(step: str) -> Choice:
    paths = step.split("|")
    left_out = [path[1:] for path in paths if path.startswith("-")]
    return Choice([path for path in paths if not path.startswith("-")], left_out)


def _filters(collection: Collection, pairs: list[str]) -> dict[str, list[str]]:
    filters: dict[str, list[str]] = {}
    for pair in pairs:
        field, _, value = pair.partition(":")
        if not value:
            raise ApiError("A filter has the form FIELD:VALUE.", "filter")
        filters.setdefault(field, []).append(value)
    with blame("filter"):  # the search checks them too, but could not tell them from the query
        filter_queries(filters, profile_of(collection))
    return filters
