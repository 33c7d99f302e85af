"""PubMed, through NCBI's E-utilities: ESearch gives the ids, and EFetch their articles."""

import json
from collections.abc import Iterable, Iterator
from typing import cast
from xml.etree.ElementTree import Element, fromstring

from searchui.ingest.formats.xml_fields import values_of
from searchui.ingest.formats.xml_schemas import PUBMED
from searchui.ingest.names import ROLE_NAMES
from searchui.sources.outside.failures import BadReplyError
from searchui.sources.outside.service import KeyedService, ReplyPage, Values

PAGE_SIZE = 200
_ALWAYS = {"db": "pubmed", "tool": "termgrove"}
_USUAL = ("PMID", "ArticleTitle", "Abstract", "PubDate", "Journal")
_NAME_PARTS = ("LastName", "ForeName", "CollectiveName")
# Most of a reply, of no use to a list, and cut out more quickly than it is parsed.
_UNLISTED = ("AffiliationInfo", "MeshHeadingList", "ChemicalList", "GrantList", "History")


class PubMed(KeyedService):
    most_kept = 9999  # ESearch gives no more
    fields = {
        **{name: "keyword" for name in PUBMED.columns if name not in ROLE_NAMES},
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

    def pages(self, query: str, limit: int) -> Iterator[ReplyPage]:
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
            yield ReplyPage(self._articles(ids[start : start + PAGE_SIZE]), total)

    def _articles(self, ids: list[str]) -> list[Values]:
        asked = {"id": ",".join(ids), "retmode": "xml"}
        text = self.fetch("efetch.fcgi", _ALWAYS | asked).decode(errors="replace")
        if "<!ENTITY" in text:
            raise ValueError
        # Lists of references may nest, and nothing follows them in an article's data.
        text = _without(text.lstrip(), "<ReferenceList>", "</PubmedData>", "</PubmedData>")
        for tag in () if self.whole else _UNLISTED:
            text = _without(text, f"<{tag}>", f"</{tag}>")
        root = fromstring(text)
        if root.tag != "PubmedArticleSet":
            raise ValueError
        read = _in_full if self.whole else _in_brief
        rows = (read(each) for each in root if each.tag in PUBMED.records)
        by_id = {row.get("id"): row for row in rows}
        return [by_id[each] for each in ids if each in by_id]  # EFetch has an order of its own


def _in_full(article: Element) -> Values:
    return values_of(article, PUBMED) or {}


def _in_brief(article: Element) -> Values:
    """Read what a list shows of an ordinary article. The loader's paths take far longer."""
    first = {tag: next(article.iter(tag), None) for tag in _USUAL}
    if None in first.values():
        return _in_full(article)
    pmid, title, abstract, published, journal = cast(Iterable[Element], first.values())
    parts = [(part.get("Label", "UNLABELLED"), part) for part in abstract.iter("AbstractText")]
    dois = (each.text for each in article.iter("ArticleId") if each.get("IdType") == "doi")
    values = {
        "id": pmid.text,
        "title": "".join(title.itertext()),
        "text": [
            f"{label}: " * (label != "UNLABELLED") + "".join(part.itertext())
            for label, part in parts
        ],
        "date": "-".join([part.text or "" for part in published if part.tag != "Season"]),
        "authors": [
            ", ".join([part.text for part in author if part.tag in _NAME_PARTS and part.text])
            for author in article.iter("Author")
        ],
        "journal": journal.findtext("Title"),
        "doi": next(dois, ""),
    }
    return PUBMED.finish(values)


def _without(text: str, start: str, end: str, instead: str = "") -> str:
    *ended, rest = text.split(end)
    cuts = (part.partition(start) for part in ended)
    return "".join([kept + (instead if found else end) for kept, found, _ in cuts]) + rest
