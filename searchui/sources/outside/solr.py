"""A Solr core or collection, through its select handler and the Extended DisMax parser."""

import json
from collections.abc import Iterator
from typing import Any

from searchui.sources.outside.failures import BadReplyError
from searchui.sources.outside.opensearch import PAGE_SIZE, OpenSearch
from searchui.sources.outside.service import ReplyPage, Service, Values, objects
from searchui.sources.protocol import MAX_LIMIT

_INTERNAL = ("_version_", "_root_", "_nest_path_", "_nest_parent_")
# A query may not choose a parser, embed another query, or quote parameters as ${name}.
_CLOSED = {"defType": "edismax", "uf": "* -_query_ -_val_", "expandMacros": "false"}


class Solr(Service):
    most_listed = MAX_LIMIT
    calls = ("select", "query")
    examples = OpenSearch.examples

    def pages(self, query: str, limit: int) -> Iterator[ReplyPage]:
        # Before 7.2, "{!" chose a parser whatever the request said.
        asked = {"q": query.replace("{!", "\\{\\!") or "*:*", "wt": "json", **_CLOSED}
        given, columns = dict(self.given), self.connection.columns
        searched = filter(None, [columns.get("title"), *(columns.get("text") or ())])
        if given.keys().isdisjoint(("qf", "df")) and (names := " ".join(searched)):
            asked["qf"] = names
        if given.keys().isdisjoint(("q.op", "mm")):
            asked["q.op"] = "AND"
        start = 0
        while start < limit:
            paging = {"start": start, "rows": min(PAGE_SIZE, limit - start)}
            reply = json.loads(self.fetch("select", asked | paging))
            if reply.get("responseHeader", {}).get("partialResults"):
                raise BadReplyError(self.connection, "searched only a part of its index")
            rows = list(map(_row, objects(reply["response"]["docs"])))
            yield ReplyPage(rows, int(reply["response"]["numFound"]))
            start += len(rows)

    def reason(self, refusal: Any) -> str:
        return refusal["error"]["msg"]


def _row(document: Values) -> Values:
    """A schema that Solr guessed has a list for every value."""
    return {
        name: value[0] if isinstance(value, list) and len(value) == 1 else value
        for name, value in document.items()
        if name not in _INTERNAL
    }
