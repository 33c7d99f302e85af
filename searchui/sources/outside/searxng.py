"""The web, through a SearXNG instance."""

import json
from collections.abc import Iterator

from searchui.errors import UserError
from searchui.sources.outside.failures import SourceDown
from searchui.sources.outside.service import ReplyPage, Service, Values, objects

# Each page is a request to every engine behind it, and those block an instance that asks too much.
MOST_PAGES = 10
MOST_PAGES_KEPT = 50


class SearXNG(Service):
    most_kept = 1000
    fields = {"engines": "keyword"}
    calls = ("search",)
    examples = {
        '"solar system"': "these words, if the engine knows phrases",
        "!news mercury": "in one category or engine",
        ":fr mercure": "in one language",
    }
    troubles = {403: "refused the request. Its settings.yml must list json under search: formats"}

    def pages(self, query: str, limit: int) -> Iterator[ReplyPage]:
        if any(word.startswith("!!") for word in query.split()):
            raise UserError("A word that begins with !! leads to another site, so leave it out.")
        for number in range(1, 1 + (MOST_PAGES_KEPT if self.whole else MOST_PAGES)):
            asked = {"q": query, "format": "json", "pageno": number}
            reply = json.loads(self.fetch("search", asked))
            rows = list(map(_row, objects(reply["results"])))
            if number == 1 and not rows and reply.get("unresponsive_engines"):
                raise SourceDown(self.connection, "found nothing, and some of its engines failed")
            yield ReplyPage(rows, None)


def _row(result: Values) -> Values:
    return {
        "id": result.get("url"),
        "title": result.get("title"),
        "text": result.get("content"),
        "url": result.get("url"),
        "date": str(result.get("publishedDate") or "")[:10],
        "engines": sorted(result.get("engines") or ()),
    }
