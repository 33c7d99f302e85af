"""Correct a collection's topics, undo that, and find them afresh. It is all for staff."""

import datetime
from typing import Annotated, Any

from django.http import Http404, HttpRequest
from ninja import Router, Status
from pydantic import BaseModel, Field

from searchui.accounts import access
from searchui.api import auth, topics
from searchui.api.jobs import JobOut
from searchui.api.schemas import Input, Key, Name, Text, answers
from searchui.api.topics import TopicId, TopicOut, counted, find_topic
from searchui.jobs import queue
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.models.topics import TopicEdit
from searchui.topics import afresh, edits

router = Router(tags=["Topics"], auth=auth.staff)

Keys = Annotated[
    list[Annotated[int, Field(ge=0, lt=2**63)]],
    Field(max_length=edits.MAX_DOCUMENTS, description="The documents' keys, as results have them."),
]


class NewName(Input):
    name: Text


class Target(Input):
    into: int = Field(description="The id of the topic that takes it in.")


class Moved(Input):
    keys: Keys


class NewTopic(Input):
    name: Text = Field("", description="Without one, the description is the name.")
    keys: Keys = []
    description: Text = ""


class StepOut(BaseModel):
    id: int = Field(description="Of the step.")
    action: TopicEdit.Action
    topic: int = Field(description="The topic that was changed, made or added to.")
    summary: str
    created: datetime.datetime


class ChangeOut(BaseModel):
    before: TopicOut | None = Field(description="Null if the topic would be new.")
    after: TopicOut | None = Field(description="Null if it would be a top topic no longer.")


class DraftOut(BaseModel):
    moved: int = Field(description="How many documents would get another top topic.")
    changes: list[ChangeOut]


def _owner(request: HttpRequest, name: str, id_: int) -> Collection:
    collection = access.get_collection(request.user, name)
    find_topic(collection, id_)
    return collection


def _described(step: edits.Step) -> dict[str, Any]:
    fields = {name: getattr(step.edit, name) for name in ("id", "action", "topic", "created")}
    return fields | {"summary": step.summary}


def _done(edit: TopicEdit) -> Status:
    return Status(201, _described(edits.step_of(edit)))


# All methods of one path must be on one router.
@topics.router.post("/collections/{name}/topics", response=answers(StepOut, 201), auth=auth.staff)
def make_topic(request: HttpRequest, name: Name, body: NewTopic) -> Status:
    """From some documents or a description. A job then adds those that are like them."""
    return _done(edits.make(access.get_collection(request.user, name), **body.model_dump()))


@router.post("/collections/{name}/topics/{id}/rename", response=answers(StepOut, 201))
def rename_topic(request: HttpRequest, name: Name, id: TopicId, body: NewName) -> Status:
    return _done(edits.rename(_owner(request, name, id), id, body.name))


@router.post("/collections/{name}/topics/{id}/merge", response=answers(StepOut, 201))
def merge_topic(request: HttpRequest, name: Name, id: TopicId, body: Target) -> Status:
    return _done(edits.merge(_owner(request, name, id), id, body.into))


@router.post("/collections/{name}/topics/{id}/split", response=answers(StepOut, 201))
def split_topic(request: HttpRequest, name: Name, id: TopicId) -> Status:
    """Its subtopics take its place. If it has none, its parts are found."""
    return _done(edits.split(_owner(request, name, id), id))


@router.post("/collections/{name}/topics/{id}/lift", response=answers(StepOut, 201))
def lift_topic(request: HttpRequest, name: Name, id: TopicId) -> Status:
    """Make a subtopic, or an offer under “New”, a top topic."""
    return _done(edits.lift(_owner(request, name, id), id))


@router.post("/collections/{name}/topics/{id}/hide", response=answers(StepOut, 201))
def hide_topic(request: HttpRequest, name: Name, id: TopicId) -> Status:
    """Its documents can still be found, and have no topic."""
    return _done(edits.hide(_owner(request, name, id), id))


@router.post("/collections/{name}/topics/{id}/move", response=answers(StepOut, 201))
def move_documents(request: HttpRequest, name: Name, id: TopicId, body: Moved) -> Status:
    """Put documents in this topic."""
    return _done(edits.move(_owner(request, name, id), body.keys, id))


@router.get("/collections/{name}/topic-steps", response=answers(list[StepOut]))
def list_topic_steps(request: HttpRequest, name: Name) -> list[dict[str, Any]]:
    """What staff have done to the topics, the latest first."""
    return list(map(_described, edits.history(access.get_collection(request.user, name))))


@router.delete("/collections/{name}/topic-steps/{id}", response=answers(None, 204))
def undo_topic_step(request: HttpRequest, name: Name, id: Key) -> Status:
    """Any step can be undone, not only the last."""
    collection = access.get_collection(request.user, name)
    if not collection.topic_edits.filter(pk=id).exists():
        raise Http404("There is no such step.")
    edits.undo(collection, id)
    return Status(204, None)


@router.post("/collections/{name}/topic-draft", response=answers(JobOut, 202))
def find_topics_afresh(request: HttpRequest, name: Name) -> Status:
    """Start the job that makes a draft. Readers see no change."""
    collection = access.get_collection(request.user, name)
    afresh.request(collection)
    return Status(202, queue.enqueue(collection, Job.Kind.UPDATE))


@router.get("/collections/{name}/topic-draft", response=answers(DraftOut))
def get_topic_draft(request: HttpRequest, name: Name) -> dict[str, Any]:
    """What the draft would change among the top topics, with the staff's steps kept."""
    if (preview := afresh.preview(access.get_collection(request.user, name))) is None:
        raise Http404("No draft is ready.")
    changes = [
        {"before": before and counted(before)[0], "after": after and counted(after)[0]}
        for before, after, _ in preview.changes
    ]
    return {"moved": preview.moved, "changes": changes}


@router.delete("/collections/{name}/topic-draft", response=answers(None, 204))
def drop_topic_draft(request: HttpRequest, name: Name) -> Status:
    afresh.drop_draft(access.get_collection(request.user, name))
    return Status(204, None)


@router.post("/collections/{name}/topic-draft/adopt", response=answers(JobOut, 202))
def adopt_topic_draft(request: HttpRequest, name: Name) -> Status:
    """The draft takes over at once. The job adds any documents that have come since."""
    collection = access.get_collection(request.user, name)
    afresh.adopt(collection)
    return Status(202, queue.enqueue(collection, Job.Kind.UPDATE))


@router.post("/collections/{name}/topic-draft/undo", response=answers(JobOut, 202))
def undo_topic_draft(request: HttpRequest, name: Name) -> Status:
    """Bring back the topics that a draft replaced. A later step or deletion rules that out."""
    collection = access.get_collection(request.user, name)
    afresh.go_back(collection)
    return Status(202, queue.enqueue(collection, Job.Kind.UPDATE))
