"""Read, add, replace and delete a collection's documents."""

import datetime
from typing import Annotated, Any

from django.db.models import Case, Q, QuerySet, When
from django.http import Http404, HttpRequest
from ninja import Body, Path, Query, Router, Schema, Status
from pydantic import BaseModel, Field, WithJsonSchema

from searchui import ingest
from searchui.accounts import access, shares
from searchui.api import auth
from searchui.api.errors import ApiError, blame
from searchui.api.jobs import JobOut, NoteOut
from searchui.api.schemas import DatePrecision, Input, Name, Text, answers
from searchui.loading import collections, editing, fields
from searchui.models import Collection, Document

router = Router(tags=["Documents"])

SOURCE = "api"
MAX_DOCUMENTS = 100_000
Id = Annotated[Text, Path(description="The document's own id, as search results give it.")]
Terms = Annotated[
    bool, Query(description="Queue a new term tree. Turn it off for all but the last call.")
]
Mapping = Annotated[
    dict[str, Any],
    WithJsonSchema(
        {
            "type": "object",
            "description": "It needs a title or a text. Further keys become fields.",
            "properties": {
                key: {"type": "string"} for key in ("id", "title", "text", "url", "date")
            },
            "examples": [{"title": "Mercury", "text": "A planet.", "pages": 12}],
        }
    ),
]


class Batch(Input):
    documents: list[Mapping] = Field(max_length=MAX_DOCUMENTS, fail_fast=True)
    source: Text | None = Field(
        None,
        min_length=1,
        max_length=500,
        description="With a source, an id replaces only the document from the same source.",
    )


class Stored(Schema):
    added: int
    updated: int
    unchanged: int
    notes: list[NoteOut]
    job: JobOut | None = Field(description="Null if the documents can be searched already.")


class DocumentOut(BaseModel):
    id: str = Field(validation_alias="record_id")
    key: int = Field(description="Unique within the collection, and never reused.")
    title: str
    text: str
    url: str
    date: datetime.date | None
    date_precision: DatePrecision = Field(validation_alias="precision")
    fields: dict[str, Any]


class Page(BaseModel):
    documents: list[DocumentOut]
    next: int | None = Field(description="Pass it as `after` for the next page.")


class Choice(BaseModel):
    id: list[Text] = Field([], description="Repeat it for several.")
    key: list[Annotated[int, Field(ge=0, lt=2**63)]] = Field([], description="Likewise.")

    def among(self, collection: Collection) -> QuerySet[Document]:
        return collection.documents.filter(Q(record_id__in=self.id) | Q(key__in=self.key))


class Paging(Choice):
    after: int = Field(0, ge=0, lt=2**63, description="A key.")
    limit: int = Field(100, ge=1, le=1000)


class Deleted(BaseModel):
    deleted: int


STORED = {**answers(Stored), 202: Stored}
PAGE_CHARACTERS = 20_000_000


@router.get("/collections/{name}/documents", response=answers(Page))
def list_documents(request: HttpRequest, name: Name, paging: Query[Paging]) -> dict[str, Any]:
    """All of them, or those with the given ids or keys, in the order of their keys."""
    collection = access.get_collection(request.user, name)
    chosen = paging.among(collection) if paging.id or paging.key else collection.documents
    following = chosen.filter(key__gt=paging.after).order_by("key")
    page, characters = list[dict[str, Any]](), 0
    for document in _described(following[: paging.limit + 1]).iterator(chunk_size=20):
        if len(page) == paging.limit or characters > PAGE_CHARACTERS:
            return {"documents": page, "next": page[-1]["key"]}
        page.append(document)
        characters += len(document["text"])
        shares.reserve_for(characters)
    return {"documents": page, "next": None}


@router.post("/collections/{name}/documents", response=STORED, auth=auth.staff)
def put_documents(request: HttpRequest, name: Name, body: Batch, terms: Terms = True) -> Status:
    """Add documents, or replace those with the same ids. If one is invalid, none is stored."""
    collection = access.get_collection(request.user, name)
    records = [
        _record(mapping, body.source or SOURCE, f"documents.{position}")
        for position, mapping in enumerate(body.documents)
    ]
    if not body.source:
        _refuse_repeated_ids(records)
    return _put(collection, records, global_ids=not body.source, terms=terms)


@router.delete("/collections/{name}/documents", response=answers(Deleted), auth=auth.staff)
def delete_documents(request: HttpRequest, name: Name, choice: Query[Choice]) -> dict[str, int]:
    """Delete every document that has one of the ids or keys."""
    collection = access.get_collection(request.user, name)
    if not (choice.id or choice.key):
        raise ApiError("Say which documents, by id or by key.", "id")
    return {"deleted": collections.delete_documents(collection, choice.among(collection))}


@router.get("/collections/{name}/documents/{path:id}", response=answers(DocumentOut))
def get_document(request: HttpRequest, name: Name, id: Id) -> dict[str, Any]:
    if found := _described(_with_id(access.get_collection(request.user, name), id)).first():
        shares.reserve_for(len(found["text"]))
        return found
    raise Http404("There is no such document.")


@router.put("/collections/{name}/documents/{path:id}", response=STORED, auth=auth.staff)
def put_document(
    request: HttpRequest, name: Name, id: Id, body: Body[Mapping], terms: Terms = True
) -> Status:
    """Add the document, or replace the whole of the one that has this id."""
    collection = access.get_collection(request.user, name)
    # It keeps its source, so that loading that file again updates it and makes no second one.
    source = _with_id(collection, id).values_list("source__name", flat=True).first()
    record = _record({"id": id, **body}, source or SOURCE, "body")
    if record.id != id:
        raise ApiError(f"The document's id, {record.id!r}, is not the one in the address.", "id")
    return _put(collection, [record], global_ids=True, terms=terms)


@router.delete(
    "/collections/{name}/documents/{path:id}", response=answers(None, 204), auth=auth.staff
)
def delete_document(request: HttpRequest, name: Name, id: Id) -> Status:
    collection = access.get_collection(request.user, name)
    if not collections.delete_documents(collection, _with_id(collection, id)):
        raise Http404("There is no such document.")
    return Status(204, None)


def _with_id(collection: Collection, id: str) -> QuerySet[Document]:
    found = collection.documents.filter(record_id=id)
    if (count := found.count()) > 1:
        advice = "List them with documents?id=, and choose among them by key."
        raise ApiError(f"{count:,} documents have this id. {advice}", "id", 409)
    return found


def _described(documents: QuerySet[Document]) -> QuerySet[Document, Any]:
    precision = Case(When(date__isnull=False, then="date_precision"))
    columns = ("record_id", "key", "title", "text", "url", "date", "fields")
    return documents.values(*columns, precision=precision)


def _record(mapping: dict[str, Any], source: str, field: str) -> ingest.Record:
    # What was read from this API can be sent back as it is.
    if "fields" in mapping:
        mapping = {name: value for name, value in mapping.items() if name != "key"}
    with blame(field, ingest.ReadError):
        return ingest.record_from_mapping(mapping, source, field)


def _refuse_repeated_ids(records: list[ingest.Record]) -> None:
    """Both would be kept, and neither could then be read or replaced by its id."""
    seen: set[str] = set()
    for record in records:
        if record.id in seen:
            raise ApiError(f"The batch has the id {record.id!r} twice.", f"{record.place}.id")
        if record.id:
            seen.add(record.id)


def _put(collection: Collection, records: list[ingest.Record], **how: bool) -> Status:
    if refused := fields.first_refused(records, collection.field_types):
        raise ApiError(refused.reason, refused.place)
    report, job = editing.put(collection, records, **how)
    if note := next((note for note in report.notes if note.skipped), None):
        # Another writer took the last of the fields meanwhile.
        raise ApiError(f"{note.reason} The other documents are stored.", note.place, 409)
    return Status(202 if job else 200, {**vars(report), "job": job})
