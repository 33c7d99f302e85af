"""OpenAlex's works."""

import json
from collections.abc import Iterator
from typing import Any

from searchui.ingest.formats.json_layouts import tidy
from searchui.sources.outside.service import KeyedService, Page, Values, objects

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

    def pages(self, query: str, limit: int) -> Iterator[Page]:
        asked = {"search": query, "select": _SELECT, "per_page": min(limit, PAGE_SIZE)}
        for number in range(1, self.most_kept // PAGE_SIZE + 1):
            reply = json.loads(self.fetch("works", asked | {"page": number}))
            yield Page(list(map(_row, objects(reply["results"]))), int(reply["meta"]["count"]))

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
