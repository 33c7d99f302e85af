"""Keep the results of an outside collection's search."""

from django.http import HttpRequest
from ninja import Router, Status
from pydantic import Field

from searchui.accounts import access
from searchui.api import auth
from searchui.api.errors import blame
from searchui.api.jobs import JobOut
from searchui.api.schemas import Input, Name, Text, answers
from searchui.sources.outside import keeping

router = Router(tags=["Jobs"], auth=auth.staff)


class Keep(Input):
    q: Text = Field("", description="The query, in the source's own language.")
    into: str = Field(
        pattern=r"^[-A-Za-z0-9_]+$",
        max_length=50,
        description="The collection that gets the results, and whose job it is. It may be new.",
    )
    limit: int | None = Field(None, ge=1, description="By default, all that the source gives.")


@router.post("/collections/{name}/keep", response=answers(JobOut, 202))
def keep_results(request: HttpRequest, name: Name, body: Keep) -> Status:
    """Load an outside search's matches into an ordinary collection. Again, it adds what is new."""
    collection = access.get_collection(request.user, name, outside=True)
    with blame("body"):
        return Status(202, keeping.enqueue(collection, body.q, body.into, body.limit))
