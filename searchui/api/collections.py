"""List, create, change and delete collections."""

from typing import Annotated, Any

from django.contrib.auth.models import Group
from django.http import HttpRequest
from ninja import Router, Status
from pydantic import BaseModel, Field

from searchui.accounts import access
from searchui.api import auth
from searchui.api.errors import ApiError, blame
from searchui.api.schemas import Input, LanguageCode, Name, Text, answers
from searchui.loading import collections
from searchui.models import Collection

router = Router(tags=["Collections"])

Line = Annotated[str, Field(pattern=r"^[^\x00\r\n]*$")]
Word = Annotated[str, Field(pattern=r"^[^\x00\r\n,]*$")]


class Settings(Input):
    """Only the keys that are given take effect."""

    title: Text = Field("", max_length=200)
    description: Text = ""
    language: LanguageCode = "en"
    access: Collection.Access = Collection.Access.PRIVATE
    groups: list[Text] = Field(
        [], max_length=1000, description="They may read it if it is private."
    )
    stop_words: list[Word] = []
    kept_words: list[Word] = Field([], description="The collection never mutes these by itself.")
    banned_labels: list[Line] = []
    synonyms: list[list[Word]] = []
    shown_fields: list[Text] = Field([], description="The fields that the search page shows.")
    global_ids: bool = Field(False, description="A file's ids replace those of other files.")
    base_url: Text = Field("", max_length=1000, description="Where its files are published.")
    downloads: bool = Field(False, description="Readers may download the documents' files.")
    model: Text = Field(
        "",
        max_length=500,
        description="An embedding model's name or folder. By default, the site's.",
    )

    model_config = {"json_schema_extra": {"examples": [{"title": "Notes", "access": "users"}]}}

    def changes(self) -> dict[str, Any]:
        """Return the given settings in the form that a collection stores."""
        groups = Group.objects.filter(name__in=self.groups)
        if missing := set(self.groups) - {group.name for group in groups}:
            raise ApiError(f"There is no group {min(missing)!r}.", "groups")
        stored = self.model_dump() | {
            "groups": groups,
            "stop_words": "\n".join(self.stop_words),
            "kept_words": "\n".join(self.kept_words),
            "banned_labels": "\n".join(self.banned_labels),
            "synonyms": "\n".join(map(", ".join, self.synonyms)),
        }
        return {name: stored[name] for name in self.model_fields_set}


class NewCollection(Settings):
    name: str = Field(pattern=r"^[-A-Za-z0-9_]+$", max_length=50)

    model_config = {"json_schema_extra": {"examples": [{"name": "notes", "language": "en"}]}}


class CollectionOut(BaseModel):
    name: str
    title: str
    description: str
    language: str
    access: Collection.Access
    size: int = Field(description="How many documents it has.")
    fields: dict[str, str] = Field(description="Each is text, keyword, number or date.")
    source: dict[str, str] | None = Field(
        description="The `kind` and `host` that get the queries, if results come from elsewhere."
    )
    settings: dict[str, Any] | None = Field(description="The other settings, for staff only.")


def _describe(request: HttpRequest, collection: Collection) -> dict[str, Any]:
    plain = ("name", "title", "description", "language", "access", "size")
    connection = collection.connection if collection.is_outside else None
    return {name: getattr(collection, name) for name in plain} | {
        "source": connection and {"kind": connection.kind, "host": connection.host},
        "fields": collection.field_types,
        "settings": _settings(collection) if access.can_manage(request.user) else None,
    }


def _settings(collection: Collection) -> dict[str, Any]:
    return {
        "groups": [group.name for group in collection.groups.all()],
        "stop_words": collection.stop_word_list,
        "kept_words": collection.kept_word_list,
        "banned_labels": collection.banned_label_list,
        "synonyms": collection.synonym_groups,
        "shown_fields": collection.shown_fields,
        "global_ids": collection.global_ids,
        "base_url": collection.base_url,
        "downloads": collection.downloads,
        "model": collection.model,
    }


@router.get("/collections", response=answers(list[CollectionOut]))
def list_collections(request: HttpRequest) -> list[dict[str, Any]]:
    """Those that the caller may read."""
    readable = access.readable(request.user).prefetch_related("groups")
    return [_describe(request, collection) for collection in readable]


@router.post("/collections", response=answers(CollectionOut, 201), auth=auth.staff)
def create_collection(request: HttpRequest, body: NewCollection) -> Status:
    if Collection.objects.filter(name__iexact=body.name).exists():
        raise ApiError("There is already a collection of this name.", "name", 409)
    with blame("name"):
        return Status(201, _describe(request, collections.create(**body.changes())))


@router.get("/collections/{name}", response=answers(CollectionOut))
def get_collection(request: HttpRequest, name: Name) -> dict[str, Any]:
    return _describe(request, access.get_collection(request.user, name, outside=True))


@router.patch("/collections/{name}", response=answers(CollectionOut), auth=auth.staff)
def change_collection(request: HttpRequest, name: Name, body: Settings) -> dict[str, Any]:
    """A new language or model queues a job."""
    collection = access.get_collection(request.user, name, outside=True)
    with blame("body"):
        return _describe(request, collections.update(collection, **body.changes()))


@router.delete("/collections/{name}", response=answers(None, 204), auth=auth.staff)
def delete_collection(request: HttpRequest, name: Name) -> Status:
    """Deletes its documents too, and cannot be undone."""
    collections.delete(access.get_collection(request.user, name, outside=True))
    return Status(204, None)
