"""OpenAlex's works."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

from searchui.ingest.formats.json_layouts import tidy
from searchui.sources.outside.client import in_background
from searchui.sources.outside.service import KeyedService, ReplyPage, Values, objects

PAGE_SIZE = 100  # the most that it gives; numbered pages reach the first 10,000 works
_SELECT = (
    "id,doi,title,abstract_inverted_index,publication_date,authorships,primary_location,"
    "primary_topic,type,language,cited_by_count"
)


class OpenAlex(KeyedService):
    fields = {
        **dict.fromkeys(("authors", "journal", "doi", "subject", "type", "language"), "keyword"),
        "citations": "number",
    }
    shown_fields = ("journal",)
    calls = ("works",)
    takes_forms = False
    examples = {
        '"heart failure"': "these words, in this order",
        "asthma NOT children": "without a word",
        "(cat OR dog) AND allergy": "either, and both",
    }
    troubles = {403: "refused the request. Its key may be wrong, or its limit used up"}

    @property
    def per_second(self) -> int:
        return 100

    def pages(self, query: str, limit: int) -> Iterator[ReplyPage]:
        asked = {"search": query, "select": _SELECT, "per_page": min(limit, PAGE_SIZE)}
        reply, given = json.loads(self.fetch("works", asked | {"page": 1})), 0
        for number in count(2):
            works, total = objects(reply["results"]), int(reply["meta"]["count"])
            given += len(works)
            is_last = not works or given >= min(limit, total)
            following: Callable[[], bytes] = partial(self.fetch, "works", asked | {"page": number})
            # A reader's next page is on its way while this one is read.
            if not (is_last or self.whole):
                following = in_background(following).result
            yield ReplyPage(list(map(_row, works)), total)
            if is_last:
                return
            reply = json.loads(following())

    def reason(self, refusal: Any) -> str:
        return refusal["message"]


def _row(work: Values) -> Values:
    work = tidy({"abstract_inverted_index": None} | work)
    location, authorships = work.get("primary_location") or {}, work.get("authorships") or ()
    return {
        "id": work["id"].rpartition("/")[2],
        "title": work["title"],
        "text": work["abstract"],
        "url": work.get("doi") or location.get("landing_page_url") or work["id"],
        "date": work.get("publication_date"),
        "authors": [_name(each.get("author")) for each in authorships],
        "journal": _name(location.get("source")),
        "doi": (work.get("doi") or "").removeprefix("https://doi.org/"),
        "subject": _name(work.get("primary_topic")),
        "type": work.get("type"),
        "language": work.get("language"),
        "citations": work.get("cited_by_count"),
    }


def _name(entity: Values | None) -> str | None:
    return entity.get("display_name") if entity else None
