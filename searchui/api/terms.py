"""Walk a collection's term tree."""

from typing import Annotated, Any

from django.http import Http404, HttpRequest, JsonResponse
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from hierarchy.tree import Tree
from searchui import terms
from searchui.accounts import access
from searchui.api.schemas import Name, answers
from searchui.errors import UserError
from searchui.models import Collection
from searchui.terms.pages import count_documents

router = Router(tags=["Terms"])


class Window(BaseModel):
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(100, ge=1, le=10_000)

    def of(self, items: Any) -> Any:
        return items[self.offset : self.offset + self.limit]


class TopWindow(Window):
    others: bool = Field(False, description="List the branches that lie under no top term instead.")


class Term(BaseModel):
    term: str
    aliases: list[str] = Field(description="Its abbreviation, and other ways to write it.")
    query: str = Field(description="The search for it.")
    documents: int = Field(description="How many documents that search finds.")
    narrower_count: int


class TopTerms(BaseModel):
    total: int
    terms: list[Term]


class Neighbourhood(Term):
    broader: list[Term]
    narrower: list[Term]
    related: list[Term]
    paths: list[list[str]] = Field(description="Ways down to it from the top of the tree.")


class Link(BaseModel):
    term: str
    concept: str = Field(description="The broader term.")
    coverage: float
    stability: float
    score: float


class Links(BaseModel):
    total: int
    links: list[Link]


@router.get("/collections/{name}/terms", response=answers(TopTerms))
def list_top_terms(request: HttpRequest, name: Name, window: Query[TopWindow]) -> dict[str, Any]:
    """The top terms, those with the largest branches first."""
    collection = access.get_collection(request.user, name)
    tree = _tree(collection)
    tops = tree.other_tops if window.others else tree.roots
    return {"total": len(tops), "terms": _described(collection, tree, window.of(tops))}


@router.get("/collections/{name}/terms/{path:term}", response=answers(Neighbourhood))
def get_term(
    request: HttpRequest, name: Name, term: Annotated[str, Path(max_length=500)]
) -> dict[str, Any]:
    """Any form of the term will do: "Rivers" finds "river"."""
    collection = access.get_collection(request.user, name)
    tree = _tree(collection)
    if (number := tree.hierarchy.find(term)) is None:
        raise Http404("There is no such term.")
    return _described(collection, tree, [number])[0] | {
        "broader": _described(collection, tree, tree.broader(number)),
        "narrower": _described(collection, tree, tree.narrower(number)),
        "related": _described(collection, tree, tree.hierarchy.related_to(number)),
        "paths": [[tree.hierarchy.names[step] for step in path] for path in tree.paths(number)],
    }


@router.get("/collections/{name}/links", response=answers(Links))
def list_links(request: HttpRequest, name: Name, window: Query[Window]) -> JsonResponse:
    """Every direct link, best first, also those too weak for the tree."""
    hierarchy = _tree(access.get_collection(request.user, name)).hierarchy
    links = hierarchy.as_dicts(window.of(hierarchy.links))
    return JsonResponse({"total": len(hierarchy.links), "links": links})


def _tree(collection: Collection) -> Tree:
    try:
        return terms.require_tree(collection)
    except UserError as error:
        raise Http404(str(error)) from error


def _described(collection: Collection, tree: Tree, numbers: list[int]) -> list[dict[str, Any]]:
    return [
        {
            "term": tree.hierarchy.names[number],
            "aliases": tree.hierarchy.aliases[number],
            "query": terms.query_for(*tree.hierarchy.spellings(number)),
            "documents": documents,
            "narrower_count": tree.count_narrower(number),
        }
        for number, documents in zip(
            numbers, count_documents(collection, tree, numbers), strict=True
        )
    ]
