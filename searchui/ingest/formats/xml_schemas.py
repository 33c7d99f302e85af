"""The XML formats that are known, each as a table of where its fields lie."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from searchui.ingest.formats.citations import complete, pubmed_link, without_markup

Values = dict[str, Any]


class Schema(NamedTuple):
    """`sign` is a path that is found above the file's root, and `records` are tags.

    A column has paths as ElementTree takes them, which may end in "/@attribute". Of several parted
    by spaces the first that finds anything is used, and "a+b" is both.
    """

    sign: str
    records: tuple[str, ...]
    columns: dict[str, str]
    finish: Callable[[Values], Values] = complete
    # A feed's extensions are told apart by prefix, as "dc_date", and what else it has is kept.
    is_feed: bool = False


def _finish_pubmed(values: Values) -> Values:
    return complete(values | {"url": pubmed_link(values.get("id", ""))})


def _finish_jats(values: Values) -> Values:
    values = complete(values)
    return values | {"url": values.get("url") or pubmed_link(values.get("pmid", ""))}


def _finish_marc(values: Values) -> Values:
    """Cataloguers end each part with the mark that would lead to the next."""
    for name in values.keys() & ("title", "authors", "keywords", "publisher"):
        parts = values[name] if isinstance(values[name], list) else [values[name]]
        if name == "title":
            values[name] = " ".join(parts).replace(" : ", ": ").rstrip(" /:;,.=")
        else:
            values[name] = [re.sub(r"(?<!\b[A-Z])\.$", "", p.rstrip(" /:;,")) for p in parts]
    coded = values.pop("coded", "")
    return complete({"year": coded[7:11] if coded[7:11].isdigit() else ""} | values)


def _finish_feed(values: Values) -> Values:
    return values | {"title": without_markup(values.get("title", ""))}


def _marc(tags: str, codes: str, joint: str = " ") -> str:
    path = ".//datafield[@tag='{}']/subfield[@code='{}']"
    return joint.join("+".join(path.format(tag, code) for code in codes) for tag in tags.split())


_META = "front/article-meta"
# fmt: off
PUBMED = Schema(
    ".//MedlineCitation/PMID .//BookDocument/PMID",
    ("PubmedArticle", "PubmedBookArticle"),
    {
        "id": "*/PMID",
        "title": ".//ArticleTitle .//VernacularTitle .//BookTitle",
        "text": ".//Abstract/AbstractText .//OtherAbstract/AbstractText",
        "date": ".//PubDate .//ArticleDate",
        "authors": "*/Article/AuthorList/Author BookDocument/AuthorList/Author",
        "keywords": ".//KeywordList/Keyword",
        "mesh": ".//MeshHeading/DescriptorName",
        "journal": ".//Journal/Title .//BookTitle",
        "doi": "*/ArticleIdList/ArticleId[@IdType='doi'] .//ELocationID[@EIdType='doi']",
        "type": ".//PublicationType",
        "volume": ".//JournalIssue/Volume", "issue": ".//JournalIssue/Issue",
        "pages": ".//MedlinePgn", "language": ".//Language", "issn": ".//Journal/ISSN",
        "address": ".//Affiliation",
    },
    _finish_pubmed,
)
SCHEMAS = (
    PUBMED,
    Schema(  # JATS
        f".//article/{_META}",
        ("article",),
        {
            "title": f"{_META}/title-group/article-title",
            "text": f"{_META}/abstract+body+floats-group+back/app-group+back/fn-group",
            "date": f"{_META}/pub-date[@pub-type='epub'] {_META}/pub-date[@date-type='pub']"
                    f" {_META}/pub-date[@pub-type='ppub'] {_META}/pub-date",
            "authors": f"{_META}//contrib[@contrib-type='author']//name {_META}//contrib//name",
            "keywords": f"{_META}//kwd",
            "journal": "front/journal-meta//journal-title",
            "doi": f"{_META}/article-id[@pub-id-type='doi']",
            "pmid": f"{_META}/article-id[@pub-id-type='pmid']",
            "type": "./@article-type",
            "volume": f"{_META}/volume", "issue": f"{_META}/issue",
            "first page": f"{_META}/fpage", "last page": f"{_META}/lpage",
            "publisher": "front/journal-meta//publisher-name",
        },
        _finish_jats,
    ),
    Schema(  # EndNote
        "xml/records/record/titles",
        ("record",),
        {
            "title": "titles/title", "text": "abstract",
            "url": "urls/related-urls/url urls/web-urls/url",
            "date": "dates/pub-dates/date", "year": "dates/year",
            "authors": "contributors/authors/author",
            "editors": "contributors/secondary-authors/author", "keywords": "keywords/keyword",
            "journal": "titles/secondary-title periodical/full-title",
            "doi": "electronic-resource-num", "type": "ref-type/@name", "volume": "volume",
            "issue": "number", "pages": "pages", "publisher": "publisher", "issn": "isbn",
            "language": "language", "notes": "notes", "address": "auth-address", "label": "label",
        },
    ),
    Schema(  # MARC 21
        ".//record/datafield[@tag='245']",
        ("record",),
        {
            "id": ".//controlfield[@tag='001']", "coded": ".//controlfield[@tag='008']",
            "title": _marc("245", "abnp"), "text": _marc("520 505", "ab"),
            "url": _marc("856", "u"), "year": _marc("264 260", "c"),
            "authors": _marc("100 110 700 710", "a", "+"),
            "keywords": _marc("650 651 653", "a", "+"), "publisher": _marc("264 260", "b"),
            "journal": _marc("773", "t"), "isbn": _marc("020", "a"), "issn": _marc("022", "a"),
        },
        _finish_marc,
    ),
    Schema(  # Atom, RFC 4287
        "feed/entry/updated feed/entry/published feed/entry/link[@href]",
        ("entry",),
        {
            "id": "id", "title": "title",
            "text": "content summary media_group/media_description",
            "url": "link[@rel='alternate'][@type='text/html']/@href link[@rel='alternate']/@href"
                   " link",
            "date": "published issued updated", "author": "author/name",
            "categories": "category/@label category/@term",
        },
        _finish_feed, is_feed=True,
    ),
    Schema(  # RSS 1 and 2, with podcasts and WordPress's export
        "rss/channel/item RDF/item",
        ("item",),
        {
            "id": "guid", "title": "title itunes_title media_title",
            "text": "content_encoded description itunes_summary media_description excerpt_encoded",
            "url": "link atom_link[@rel='alternate']/@href guid[@isPermaLink='true']"
                   " enclosure/@url",
            "date": "pubDate dc_date wp_post_date", "author": "dc_creator author itunes_author",
            "categories": "category dc_subject",
        },
        _finish_feed, is_feed=True,
    ),
)
# fmt: on
