"""An index of OpenSearch or Elasticsearch, through its search API."""

import json
from collections.abc import Iterator
from typing import Any

from searchui.errors import UserError
from searchui.sources.outside.failures import BadReplyError, RefusedQueryError
from searchui.sources.outside.service import ReplyPage, Service, Values, objects
from searchui.sources.protocol import MAX_LIMIT

PAGE_SIZE = 250


class OpenSearch(Service):
    """Pages by `from`, which leaves no scroll open there and reaches an index's first 10,000."""

    most_listed = MAX_LIMIT
    id_column = "_id"
    calls = ("_search",)
    examples = {
        '"solar system"': "these words, in this order",
        "mercury -planet": "without a word",
        "(cat OR dog) AND food": "either, and both",
        "title:moon": "in one field",
        "year:[2019 TO 2021]": "a range",
    }

    def pages(self, query: str, limit: int) -> Iterator[ReplyPage]:
        if self.path.rpartition("/")[2] in ("", "_all", "*"):
            raise UserError("End the address with the name of an index, as in …:9200/tickets.")
        start, syntax, homes = 0, "query_string", dict[str, str]()
        while start < limit:
            size = min(PAGE_SIZE, limit - start)
            try:
                hits = self._search(query, syntax, start, size)
            except RefusedQueryError:
                if start or syntax != "query_string":
                    raise
                syntax = "simple_query_string"  # which takes "and/or" and a stray quote for text
                continue
            total = hits["total"]["value"] if isinstance(hits["total"], dict) else hits["total"]
            rows = [_row(hit, homes) for hit in objects(hits["hits"])]
            yield ReplyPage(rows, int(total))
            start += len(rows)

    def _search(self, query: str, syntax: str, start: int, size: int) -> Values:
        asked = {"query": query, "default_operator": "and", "lenient": True}
        request = {
            "query": {syntax: asked} if query else {"match_all": {}},
            "from": start,
            "size": size,
            "track_total_hits": True,
            "timeout": f"{max(int(self.client.seconds_left), 1)}s",
        }
        if self.connection.left_out:
            request["_source"] = {"excludes": self.connection.left_out}
        # Replicas order equal scores differently, so every page is to come from the same ones.
        reply = json.loads(self.fetch("_search", {"preference": "termgrove"}, request))
        if reply.get("timed_out") or reply.get("_shards", {}).get("failed"):
            raise BadReplyError(self.connection, "searched only a part of its index")
        return reply["hits"]

    def reason(self, refusal: Any) -> str:
        return refusal["error"]["root_cause"][0]["reason"]

    def key_headers(self) -> dict[str, str]:
        return {"Authorization": f"ApiKey {self.connection.key}"} if self.connection.key else {}


def _row(hit: Values, homes: dict[str, str]) -> Values:
    """Behind an alias or a pattern, two indexes may use the same id."""
    id_, index = str(hit["_id"]), hit.get("_index", "")
    is_first = homes.setdefault(id_, index) == index
    return {**hit.get("_source", {}), "_id": id_ if is_first else f"{index}/{id_}"}
