"""The kinds of source, and the walk through their pages that is the same for all."""

from collections.abc import Iterator

from searchui.errors import UserError
from searchui.models.connections import Connection
from searchui.sources.outside.failures import reading_reply
from searchui.sources.outside.openalex import OpenAlex
from searchui.sources.outside.opensearch import OpenSearch
from searchui.sources.outside.pubmed import PubMed
from searchui.sources.outside.searxng import SearXNG
from searchui.sources.outside.service import ReplyPage, Service
from searchui.sources.outside.solr import Solr

MAX_QUERY_LENGTH = 8000  # the strategy of a systematic review has a few thousand characters

KINDS: dict[str, type[Service]] = {
    Connection.Kind.OPENSEARCH: OpenSearch,
    Connection.Kind.SOLR: Solr,
    Connection.Kind.PUBMED: PubMed,
    Connection.Kind.OPENALEX: OpenAlex,
    Connection.Kind.SEARXNG: SearXNG,
}


def can_answer(connection: Connection, query: str) -> bool:
    """Only a team's own engine lists everything for an empty query."""
    if len(query) > MAX_QUERY_LENGTH:
        raise UserError(f"A query may have {MAX_QUERY_LENGTH:,} characters.")
    return bool(query) or KINDS[connection.kind].fields is None


def walk(service: Service, query: str, limit: int) -> Iterator[ReplyPage]:
    """Yield pages without the rows of earlier ones, until the limit or a page with nothing new."""
    seen: set[str] = set()
    id_column = service.connection.columns.get("id") or service.id_column or "id"
    with reading_reply(service.connection):
        for rows, total in service.pages(query, limit):
            new = []
            for row in rows:
                if len(seen) < limit and (id_ := str(row.get(id_column) or row)) not in seen:
                    seen.add(id_)
                    new.append(row)
            yield ReplyPage(new, total)
            if not new or len(seen) >= (limit if total is None else min(limit, total)):
                return
