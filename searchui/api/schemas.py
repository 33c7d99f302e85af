"""Shapes that several calls share."""

from typing import Annotated, Any, Literal

from ninja import Path
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from clustering import ALGORITHMS, GRANULARITIES, SIMILARITIES, Options
from clustering.text import LANGUAGES, get_language
from searchui.ingest import Precision

# What a database can hold: no NUL, and (as pydantic checks with any pattern) no lone surrogate.
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
LanguageCode = Annotated[
    str,
    AfterValidator(lambda code: get_language(code).code),
    Field(json_schema_extra={"enum": [*sorted(LANGUAGES)]}),
]
DatePrecision = Annotated[
    Precision | None, Field(description="With year or month, `date` is that period's first day.")
]
Name = Annotated[str, Path(description="The collection's name.")]
Key = Annotated[int, Path(ge=0, lt=2**63)]


class Input(BaseModel):
    """A request's body. A misspelt key is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class Error(BaseModel):
    message: str
    field: str | None = Field(description="The parameter, header or part of the body at fault.")


class Cluster(BaseModel):
    labels: list[str] = Field(description="The label, then a few further phrases.")
    documents: list[int] = Field(description="Positions in the list, from 0, most typical first.")
    clusters: list["Cluster"] = Field(description="Subcategories.")
    score: float


class ClusterOptions(BaseModel):
    granularity: int = Field(
        0, ge=min(GRANULARITIES), le=max(GRANULARITIES), description="Fewer or more categories."
    )
    max_clusters: int | None = Field(None, ge=1, le=10_000)
    min_size: int = Field(Options.min_size, ge=1, le=10_000, description="Of a category.")
    similarity: Literal[SIMILARITIES] = Options.similarity  # type: ignore[valid-type]
    algorithm: Literal[ALGORITHMS] = Options.algorithm  # type: ignore[valid-type]

    def options(self, **more: Any) -> Options:
        return Options(**self.model_dump(include=set(ClusterOptions.model_fields)), **more)


def answers(schema: Any, status: int = 200) -> dict[Any, Any]:
    """Describe a call's responses: its own, and the errors that any call may give."""
    return {status: schema, 400: Error}
