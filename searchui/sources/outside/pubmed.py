"""PubMed, through NCBI's E-utilities: ESearch gives the ids, and EFetch their articles."""

import json
from collections.abc import Iterator
from xml.etree import ElementTree

from searchui.ingest.formats.xml_fields import values_of
from searchui.ingest.formats.xml_schemas import PUBMED
from searchui.sources.outside.failures import BadReplyError
from searchui.sources.outside.service import KeyedService, Page, Values

PAGE_SIZE = 200
_ALWAYS = {"db": "pubmed", "tool": "termgrove"}
_LISTED = ("id", "title", "text", "date", "authors", "journal", "doi")
_BRIEF = PUBMED._replace(columns={name: PUBMED.columns[name] for name in _LISTED})


class PubMed(KeyedService):
    most_kept = 9999  # ESearch gives no more
    fields = dict.fromkeys(PUBMED.columns.keys() - {"id", "title", "text", "date"}, "keyword") | {
        "year": "number",
        "address": "text",
    }
    shown_fields = ("journal",)
    calls = ("esearch.fcgi", "efetch.fcgi")
    examples = {
        '"heart failure"': "these words, in this order",
        "asthma NOT children": "without a word",
        "(cat OR dog) AND allergy": "either, and both",
        "insulin[ti]": "in the title",
        "neoplasms[mh]": "under a MeSH heading",
        "2019:2021[dp]": "published in these years",
    }

    @property
    def per_second(self) -> int:
        return 10 if self.connection.key else 3

    def pages(self, query: str, limit: int) -> Iterator[Page]:
        asked = {"term": query, "retmax": limit, "sort": "relevance", "retmode": "json"}
        found = json.loads(self.fetch("esearch.fcgi", _ALWAYS | asked))["esearchresult"]
        if error := found.get("ERROR"):  # with a status of 200
            if "backend" in error.lower():
                raise BadReplyError(self.connection, "could not run the search")
            raise self.refusal(error)
        if not isinstance(found["idlist"], list):
            raise TypeError
        ids, total = [str(int(each)) for each in found["idlist"][:limit]], int(found["count"])
        for start in range(0, len(ids), PAGE_SIZE):
            yield Page(self._articles(ids[start : start + PAGE_SIZE]), total)

    def _articles(self, ids: list[str]) -> list[Values]:
        asked = {"id": ",".join(ids), "retmode": "xml"}
        text = self.fetch("efetch.fcgi", _ALWAYS | asked).decode(errors="replace")
        if "<!ENTITY" in text:
            raise ValueError
        root = ElementTree.fromstring(_without_references(text.lstrip()))
        if root.tag != "PubmedArticleSet":
            raise ValueError
        schema = PUBMED if self.whole else _BRIEF
        rows = (values_of(each, schema) or {} for each in root if each.tag in schema.records)
        by_id = {row.get("id"): row for row in rows}
        return [by_id[each] for each in ids if each in by_id]  # EFetch has an order of its own


def _without_references(text: str) -> str:
    """They are half of a reply, never read, and the last part of an article's PubmedData."""
    articles = text.split("</PubmedData>")
    return "</PubmedData>".join(
        [*(each.partition("<ReferenceList>")[0] for each in articles[:-1]), articles[-1]]
    )
