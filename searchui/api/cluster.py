"""Categorise a list that the caller sends. Nothing is stored."""

from typing import Annotated, Any

from django.http import HttpRequest, JsonResponse
from ninja import Router
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, with_config
from typing_extensions import TypedDict

import clustering
from clustering import MAX_RESULTS
from searchui.accounts import shares
from searchui.api import auth
from searchui.api.schemas import Cluster, ClusterOptions, Input, LanguageCode, answers
from searchui.sources.sent import read_result

router = Router(tags=["Clustering"])
Words = Annotated[list[str], Field(max_length=10_000)]


@with_config(ConfigDict(extra="ignore"))
class Item(TypedDict, total=False):
    """One result. Other keys, such as an id or a link, are ignored."""

    title: str | None
    text: str | None
    snippet: str | None


def _as_item(value: Any) -> Any:
    return {"text": value} if isinstance(value, str) else value


class ResultList(ClusterOptions, Input):
    documents: list[
        Annotated[Item, BeforeValidator(_as_item, json_schema_input_type=Item | str)]
    ] = Field(max_length=MAX_RESULTS, fail_fast=True)
    query: str = Field("", description="Its words do not tell the results apart.")
    language: LanguageCode = "en"
    stop_words: Words = []
    banned_labels: Words = []
    synonyms: list[Words] = Field([], max_length=10_000, description="Groups of words.")

    model_config = {
        "json_schema_extra": {
            "examples": [
                {
                    "query": "jaguar",
                    "documents": [
                        {"title": "Jaguar", "text": "A big cat of the rain forest."},
                        {"title": "Jaguar XK", "text": "A British sports car."},
                        "The jaguar is the only big cat in the Americas.",
                        "Jaguar shows an electric sports car.",
                    ],
                }
            ]
        }
    }


class Clusters(BaseModel):
    clusters: list[Cluster]


@router.post("/cluster", response=answers(Clusters), auth=auth.known, summary="Categorise a list")
def cluster(request: HttpRequest, body: ResultList) -> JsonResponse:
    """Needs a token unless the site serves only its own machine. Nothing is stored."""
    shares.reserve_for(len(request.body))
    documents = list(map(read_result, body.documents))
    options = body.options(
        stop_words=body.stop_words, banned_labels=body.banned_labels, synonyms=body.synonyms
    )
    categories = clustering.cluster(documents, body.query, body.language, options)
    return JsonResponse({"clusters": [category.as_dict() for category in categories]})
