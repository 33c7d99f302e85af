"""Start, watch and cancel background work. It is all for staff, as a job may name files."""

import datetime
from typing import Annotated, Literal

from django.http import Http404, HttpRequest
from ninja import Field, Query, Router, Schema, Status

from searchui.accounts import access
from searchui.api import auth
from searchui.api.schemas import Input, Key, Name, answers
from searchui.jobs import queue
from searchui.models.jobs import Job, Note

router = Router(tags=["Jobs"], auth=auth.staff)


class JobOut(Schema):
    id: int
    kind: Job.Kind
    state: Job.State
    stage: str
    done: int = Field(description="Steps of this stage.")
    total: int = Field(description="0 if it is not known.")
    seconds_left: int | None
    created: datetime.datetime
    finished: datetime.datetime | None
    report: dict[str, int] = Field(description="A load's counts.")
    error: str


class NoteOut(Schema):
    """A file or row that was skipped, or stored with a warning."""

    skipped: bool
    source: str
    place: str
    reason: str


class NewJob(Input):
    kind: Literal["index", "update", "terms", "embed"]
    rebuild: bool = Field(False, description="First make the index afresh, as `reindex` does.")


def _find(request: HttpRequest, name: str, number: int) -> Job:
    job = access.get_collection(request.user, name).jobs.filter(pk=number).first()
    if job is None:
        raise Http404("There is no such job.")
    return job


@router.get("/collections/{name}/jobs", response=answers(list[JobOut]))
def list_jobs(request: HttpRequest, name: Name) -> list[Job]:
    """The recent ones, newest first."""
    return list(access.get_collection(request.user, name).jobs.order_by("-pk"))


@router.post("/collections/{name}/jobs", response=answers(JobOut, 202))
def start_job(request: HttpRequest, name: Name, body: NewJob) -> Status:
    """If the same job is waiting already, that one is returned."""
    collection = access.get_collection(request.user, name)
    return Status(202, queue.enqueue(collection, **body.model_dump(exclude_defaults=True)))


@router.get("/collections/{name}/jobs/{id}", response=answers(JobOut))
def get_job(request: HttpRequest, name: Name, id: Key) -> Job:
    return _find(request, name, id)


@router.get("/collections/{name}/jobs/{id}/notes", response=answers(list[NoteOut]))
def list_notes(
    request: HttpRequest, name: Name, id: Key, offset: Annotated[int, Query(ge=0, lt=2**31)] = 0
) -> list[Note]:
    """What a load skipped or warned of, a thousand at a time."""
    return list(_find(request, name, id).notes.all()[offset : offset + 1000])


@router.post("/collections/{name}/jobs/{id}/cancel", response=answers(JobOut))
def cancel_job(request: HttpRequest, name: Name, id: Key) -> Job:
    """A running job stops shortly after. What it has stored stays."""
    queue.cancel(_find(request, name, id))
    return _find(request, name, id)
