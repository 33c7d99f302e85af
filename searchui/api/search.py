"""Search a collection, and complete what is being typed."""

import datetime
from typing import Annotated, Any

from django.http import HttpRequest, JsonResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from clustering import Options
from searchui.accounts import access
from searchui.api.errors import ApiError, blame
from searchui.api.schemas import Cluster, ClusterOptions, DatePrecision, Name, Text, answers
from searchui.derived.indexing import profile_of
from searchui.index.facets import MANY_VALUES, Filters, filter_queries, read_filters
from searchui.index.ranges import order_of
from searchui.index.searching import MAX_REFINEMENTS
from searchui.models import Collection
from searchui.search import timeline
from searchui.search.answers import Answer, as_json
from searchui.search.choosing import Choice
from searchui.search.digging import MAX_DEPTH, dig
from searchui.sources import retrieval
from searchui.sources.protocol import DEFAULT_LIMIT, MAX_LIMIT, Question
from searchui.sources.registry import source_of
from searchui.topics.reading import require_topics

router = Router(tags=["Search"])


class Matching(BaseModel):
    q: str = Field("", description="The query. An empty one gives an overview of the collection.")
    limit: int = Field(
        DEFAULT_LIMIT, ge=1, le=MAX_LIMIT, description="How many results to return and categorise."
    )
    sort: Text = Field(
        "relevance",
        description="relevance, newest, oldest, or for a number highest:FIELD or lowest:FIELD.",
    )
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
    topic: int | None = Field(None, ge=0, description="The id of a topic to search in.")
    narrower: bool = Field(False, description="Also accept the query's narrower terms.")


class Asked(Matching):
    facets: bool = Field(False, description="Count the values of each field among all matches.")
    expand: list[Text] = Field(
        [], max_length=30, description=f"A field whose facet lists up to {MANY_VALUES:,} values."
    )


class Search(ClusterOptions, Asked):
    pass


class Result(BaseModel):
    id: str
    key: int
    title: str
    url: str
    snippet: str = Field(description="Plain text.")
    heading: str = Field(description="That of the snippet's passage, or empty.")
    page: int | None = Field(description="That of the snippet's passage, if the text has pages.")
    near: bool = Field(description="It is no match, but near in meaning. `total` leaves it out.")
    score: float
    date: datetime.date | None
    date_precision: DatePrecision
    fields: dict[str, Any]
    topic: int | None = Field(description="The id of the collection's top topic that holds it.")
    subtopic: int | None = Field(description="The id of its finest topic, if that is another.")


class Found(BaseModel):
    total: int = Field(description="How many documents match, exactly.")
    partial: bool = Field(description="Whether some results lack a word of the query.")
    results: list[Result]
    clusters: list[Cluster]
    facets: dict[str, dict[str, int]] = Field({}, description="Present if asked for.")
    more_values: list[str] = Field([], description="The facets that do not list every value.")
    timeline: dict[str, int] = Field(
        {}, description="With facets: the matches of each period, named as a date filter takes it."
    )


@router.get("/collections/{name}/search", response=answers(Found))
def search(request: HttpRequest, name: Name, asked: Query[Search]) -> JsonResponse:
    """The best results, sorted into labelled categories. A result may be in none."""
    collection = access.get_collection(request.user, name, outside=True)
    steps = steps_of(collection, asked, asked.options(), Choice())
    with blame("q"):
        selection = dig(source_of(collection), steps)[-1]
    with blame("dig"):
        selection.require_categories()
    answer = selection.answer
    found = as_json(answer)
    if asked.facets:
        found |= _counts(answer, asked.expand)
    # Checking thousands of our own results against `Found` would cost more than finding them.
    return JsonResponse(found)


@router.get("/collections/{name}/complete", response=answers(list[str]))
def complete(request: HttpRequest, name: Name, q: Annotated[str, Query()] = "") -> list[str]:
    """Queries that begin with what has been typed."""
    collection = access.get_collection(request.user, name)
    with blame("q"):
        return retrieval.complete(collection, q)


def steps_of(
    collection: Collection, asked: Matching, options: Options, last: Choice
) -> list[tuple[Question, Choice]]:
    """Check what is asked, and return it with the choice at each step of digging in."""
    question = Question(
        asked.q,
        limit=asked.limit,
        within=tuple(asked.within),
        narrower=asked.narrower,
        filters=_filters(collection, asked.filter),
        sort=asked.sort,
        topic=asked.topic,
        options=options,
    )
    with blame("sort"):
        order_of(asked.sort, profile_of(collection))
    if asked.topic is not None:
        with blame("topic"):
            require_topics(collection).require(asked.topic)
    return [(question, choice) for choice in (*map(choice_of, asked.dig), last)]


def _counts(answer: Answer, expanded: list[str]) -> dict[str, Any]:
    facets = answer.found.facets(answer.question.filters, expanded=expanded)
    bars = timeline.spread_of_matches(answer.found.dates(), answer.dates)
    return {
        "facets": {f.field: {each.value: each.total for each in f.choices} for f in facets},
        "more_values": [facet.field for facet in facets if facet.more],
        "timeline": {bar.value: bar.total for bar in bars},
    }


def choice_of(step: str) -> Choice:
    paths = step.split("|") if step else []
    left_out = [path[1:] for path in paths if path.startswith("-")]
    return Choice([path for path in paths if not path.startswith("-")], left_out)


def _filters(collection: Collection, pairs: list[str]) -> Filters:
    filters = read_filters(pairs, ":", collection.field_types)
    if any("" in values for values in filters.values()):
        raise ApiError("A filter has the form FIELD:VALUE.", "filter")
    with blame("filter"):  # the search checks them too, but could not tell them from the query
        filter_queries(filters, profile_of(collection))
    return filters
