"""A document as an entry of RIS. A citation that was loaded comes out as it went in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from searchui.ingest.names import normalise

LONGEST_ABSTRACT = 20_000  # characters. A longer text is the work itself.


def _inverted(table: Mapping[str, str]) -> dict[str, str]:
    return {name: code for code, names in table.items() for name in names.split(", ")}


# The tag for each name that such a field usually has.
_TAGS = _inverted(
    {
        "AU": "author, authors, creator, author s, author names",
        "A2": "editor, editors",
        "T2": "journal, booktitle, container title, source title, publication title, journal book",
        "VL": "volume",
        "IS": "issue, number",
        "SP": "pages, page, first page, page start, start page",
        "EP": "last page, page end, end page",
        "PB": "publisher",
        "CY": "place",
        "SN": "issn, isbn",
        "DO": "doi",
        "KW": "keyword, keywords, author keywords",
        "LA": "language",
        "AD": "address",
        "N1": "notes, note",
        "UR": "other links",
    }
)
# What BibTeX, EndNote, RefWorks, CSL, Zotero and the databases call each type.
_TYPES = _inverted(
    {
        "JOUR": "article, journal article, article journal, research article, review",
        "CHAP": "incollection, inbook, chapter, book chapter, book section",
        "BOOK": "book, book whole, proceedings, monograph",
        "CPAPER": "inproceedings, conference paper, paper conference, proceedings article",
        "CONF": "conference proceedings",
        "THES": "thesis, phdthesis, mastersthesis, dissertation",
        "RPRT": "report, techreport",
        "ELEC": "online, web page, webpage",
        "PAT": "patent",
        "UNPB": "unpublished, manuscript",
    }
)
_TYPE_FIELDS = ("entry type", "item type", "type", "document type", "publication type")
_RIS_TYPES = frozenset(
    """ABST ADVS AGGR ANCIENT ART BILL BLOG BOOK CASE CHAP CHART CLSWK COMP CONF CPAPER CTLG DATA
    DBASE DICT EBOOK ECHAP EDBOOK EJOUR ELEC ENCYC EQUA FIGURE GEN GOVDOC GRANT HEAR ICOMM INPR
    JFULL JOUR LEGAL MANSCPT MAP MGZN MPCT MULTI MUSIC NEWS PAMP PAT PCOMM RPRT SER SLIDE SOUND
    STAND STAT THES UNBILL UNPB VIDEO WEB""".split()  # noqa: SIM905 - a list would take 57 lines
)
_OWN_TAG = re.compile(r"(?!TY|ER)[A-Z][A-Z0-9]")
_PAGE_RANGE = re.compile(r"(\w+) ?[-–—]+ ?(\w+)")


def record(
    id: str,
    title: str,
    text: str,
    url: str,
    date: str | None,
    fields: Mapping[str, Any],
    keywords: Sequence[str] = (),
) -> str:
    """Return the entry with its line ends. `date` is as `ingest.iso_date` writes it."""
    date = date or ""
    own = list(_tagged(fields))
    has = {tag for tag, _ in own}
    tagged = [
        ("TY", _type(fields)),
        ("ID", "" if "ID" in has else id),
        ("TI", title),
        ("PY", date[:4]),
        ("DA", date.replace("-", "/") if "-" in date and "DA" not in has else ""),
        ("UR", url),
        *own,
        ("AB", text if len(text) <= LONGEST_ABSTRACT else f"{text[:LONGEST_ABSTRACT]}…"),
        *(("KW", keyword) for keyword in keywords),
    ]
    # One line each: a line break would start another tag.
    lines = [f"{tag}  - {' '.join(value.split())}" for tag, value in tagged if value]
    return "\r\n".join([*lines, "ER  - ", "", ""])


def _is_from_ris(fields: Mapping[str, Any]) -> bool:
    return str(fields.get("type")) in _RIS_TYPES


def _type(fields: Mapping[str, Any]) -> str:
    if _is_from_ris(fields):
        return fields["type"]
    named = {normalise(name): value for name, value in fields.items()}
    stated = (normalise(str(kind)) for name in _TYPE_FIELDS for kind in _items(named.get(name, "")))
    return next(filter(None, map(_TYPES.get, stated)), "JOUR" if "journal" in named else "GEN")


def _tagged(fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The reader keeps the tags that it has no name for. Other formats' tags mean other things."""
    for field, values in fields.items():
        name = field.removesuffix(" (as written)")
        is_own = _is_from_ris(fields) and _OWN_TAG.fullmatch(name)
        if (name != field and name in fields) or not (
            tag := name if is_own else _TAGS.get(normalise(name))
        ):
            continue
        if tag == "AD" and "entry type" in fields:  # BibTeX's address is the publisher's
            tag = "CY"
        for value in map(str, _items(values)):
            if tag == "SP" and not is_own and (pages := _PAGE_RANGE.fullmatch(value)):
                yield from zip(("SP", "EP"), pages.groups(), strict=True)
            elif is_own and re.fullmatch(r"\d{4}-\d\d-\d\d", value):  # stored as a date
                yield tag, value.replace("-", "/")
            else:
                yield tag, value


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
