"""Read a collection's topics and its map."""

from typing import Annotated, Any

from django.http import Http404, HttpRequest, JsonResponse
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from searchui.accounts import access, shares
from searchui.api.schemas import Name, answers
from searchui.api.terms import Window
from searchui.models import Collection
from searchui.models.rows import read_rows
from searchui.topics import listing
from searchui.topics.chart import MAX_POINTS, chart_of
from searchui.topics.reading import topics_of
from searchui.topics.tree import Topic, Topics

router = Router(tags=["Topics"])

OPENING = 200
QUICK_POINTS = 20_000
TopicId = Annotated[int, Path(ge=0, lt=2**31)]


class TopicOut(BaseModel):
    id: int = Field(description="0 is “New”, and its subtopics are offers of new topics.")
    labels: list[str] = Field(description="The name, then a few phrases.")
    documents: int = Field(description="How many it holds, with those of its subtopics.")
    topics: list["TopicOut"]


class TopicList(BaseModel):
    topics: list[TopicOut]


class Placed(BaseModel):
    id: str
    key: int
    topic: int | None = Field(description="The id of its top topic.")
    subtopic: int | None = Field(description="The id of its finest topic, if that is another.")


class Member(Placed):
    title: str
    opening: str = Field(description=f"The first {OPENING} characters of the text.")


class Members(BaseModel):
    total: int
    documents: list[Member]


class Point(Placed):
    x: float
    y: float


class Map(BaseModel):
    total: int = Field(description=f"Of documents. Above {MAX_POINTS:,} the points are a sample.")
    points: list[Point]


def find_topic(collection: Collection, id_: int) -> tuple[Topics, Topic]:
    topics = topics_of(collection)
    if topics is None or (topic := topics.find(id_)) is None:
        raise Http404("There is no such topic.")
    return topics, topic


def counted(*topics: Topic) -> list[dict[str, Any]]:
    return listing.as_json(topics, lambda topic: topic.size)


@router.get("/collections/{name}/topics", response=answers(TopicList))
def list_topics(request: HttpRequest, name: Name) -> JsonResponse:
    """The largest first. A tiny collection has none."""
    topics = topics_of(access.get_collection(request.user, name))
    return JsonResponse({"topics": counted(*topics.top) if topics else []})


@router.get("/collections/{name}/topics/{id}", response=answers(TopicOut))
def get_topic(request: HttpRequest, name: Name, id: TopicId) -> JsonResponse:
    """The id of a merged topic gives the one that it went into."""
    return JsonResponse(counted(find_topic(access.get_collection(request.user, name), id)[1])[0])


@router.get("/collections/{name}/topics/{id}/documents", response=answers(Members))
def list_topic_documents(
    request: HttpRequest, name: Name, id: TopicId, window: Query[Window]
) -> JsonResponse:
    """The most typical first. To search inside a topic, give the search its `topic`."""
    collection = access.get_collection(request.user, name)
    topics, topic = find_topic(collection, id)
    keys = topics.keys[window.of(topics.typical_first(topics.rows_in(topic)))].tolist()
    rows = read_rows(collection, keys, "record_id", "title", text_length=OPENING)
    documents = [
        {"id": row.record_id, "key": row.key, "title": row.title, "opening": row.text}
        | listing.topic_ids(home)
        for row, home in zip(rows, topics.of([row.key for row in rows]), strict=True)
    ]
    return JsonResponse({"total": topic.size, "documents": documents})


@router.get("/collections/{name}/map", response=answers(Map))
def get_map(request: HttpRequest, name: Name) -> JsonResponse:
    """A point for each document, from 0 to 1 on both axes. Alike documents lie together."""
    collection = access.get_collection(request.user, name)
    if (topics := topics_of(collection)) is None:
        return JsonResponse({"total": 0, "points": []})
    rows = chart_of(topics).rows
    if len(rows) > QUICK_POINTS:
        shares.reserve()
    keys, spots = topics.keys[rows], topics.points[rows].astype(float).round(5).tolist()
    ids = listing.record_ids(collection, keys)
    said = {topic: listing.topic_ids(topic) for topic in [None, *topics]}
    points = [
        {"id": ids[key], "key": key, "x": x, "y": y, **said[home]}
        for key, (x, y), home in zip(keys.tolist(), spots, topics.of(keys), strict=True)
        if key in ids
    ]
    return JsonResponse({"total": len(topics.keys), "points": points})
