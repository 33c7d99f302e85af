"""The tagged exports of reference managers and databases, each as a table of its fields."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from searchui.ingest.formats.citations import pubmed_link

Values = dict[str, Any]


class Dialect(NamedTuple):
    """`sign` tells it in a text file's start, and `line` matches a tag and its value.

    An entry ends at "ER", at a line that is a `separator`, or where an `opening` tag comes again.
    `columns` is as `citations.named` takes it.
    """

    sign: str
    line: str
    columns: dict[str, str]
    opening: tuple[str, ...] = ()
    separator: str = ""
    line_per_value: tuple[str, ...] = ()
    has_labels: bool = False  # its tags are words, in any case
    finish: Callable[[Values], Values] = lambda values: values


def _finish_ris(values: Values) -> Values:
    """Keep what an export as RIS would otherwise lack."""
    year, date = values.get("year", "")[:4], values.get("date", "")
    if year and re.search(r"\d{4}", date) and year not in date:  # the day it was indexed
        values["DA"] = values.pop("date")
    if isinstance(values.get("url"), list):
        values["url"], *values["other links"] = sorted(values["url"], key=lambda u: "://" not in u)
    return _id_from_doi(values)


def _finish_pubmed(values: Values) -> Values:
    ids = (values.get(tag, []) for tag in ("AID", "LID"))
    listed = (item for found in ids for item in (found if isinstance(found, list) else [found]))
    doi = next((item.removesuffix("[doi]").strip() for item in listed if "[doi]" in item), "")
    return values | {"url": pubmed_link(values.get("id", "")), "doi": doi}


def _id_from_doi(values: Values) -> Values:
    doi = values.get("doi", "")  # the tag is also used for "n/a" or "Technical report"
    return values | {"id": values.get("id") or (doi if re.search(r"\b10\.\d+/", doi) else "")}


def _bare_doi(values: Values) -> Values:
    found = re.search(r"\b10\.\d{4,9}/\S+", str(values.get("doi", "")))
    return values | {"doi": found[0] if found else ""}


# fmt: off
RIS = Dialect(
    # A text that only quotes an entry has one, far down and with more after it.
    r"\A(.*\n){0,8}?TY  ?- |^TY  ?- (?>(?s:.*?)^ER  ?-)(\s*\Z|(?s:.*?)^TY  ?- )",
    r" {0,4}([A-Z][A-Z0-9])\s{1,3}[-–](?:\s+|$)(.*)",
    {
        "title": "TI+T1 CT BT", "text": "AB N2", "url": "UR", "date": "DA Y1", "year": "PY",
        "authors": "AU+A1", "keywords": "KW", "journal": "T2 JF JO JA J2", "doi": "DO",
        "id": "AN ID", "type": "TY", "volume": "VL", "issue": "IS", "publisher": "PB",
        "language": "LA", "notes": "N1", "issn": "SN", "address": "AD",
    },
    opening=("TY",), line_per_value=("KW", "UR"), finish=_finish_ris,
)
LABELLED = Dialect(  # ProQuest, EBSCO and many a script: "Title: Floods"
    r"(?i)\A(.*\n){0,20}?(title|authors?|_{20,}+)(:|$)"
    r"(?=(?s:.*?)^abstract:)(?>(?s:.*?)^(abstract|authors?):)(?>(?s:.*?)^title:)"
    r"(?s:.*?)^(abstract|authors?):",
    r"(?!(?i:background|objective|purpose|aim|method|result|finding|conclusion|design|http)s?:)"
    r"([A-Za-z][\w /()-]{0,40}):(?:\s+|$)(.*)",
    {
        "title": "title article_title", "text": "abstract", "doi": "doi digital_object_identifier",
        "id": "unique_identifier accession_number proquest_document_id pui",
        "url": "url document_url link", "year": "year publication_year year_of_publication",
        "date": "date publication_date date_of_publication",
        "authors": "authors author author_names", "keywords": "keywords author_keywords",
        "journal": "journal source_title publication_title journal_name",
        "type": "publication_type document_type",
    },
    opening=("title",), separator=r"_{20,}|Record:? \d+", has_labels=True,
)
DIALECTS = (
    Dialect(  # PubMed's nbib
        r"\A(.*\n){0,8}?PMID- ?\d",
        r"(?=.{4}[-–])([A-Z][A-Z0-9]{1,3})\s*[-–](?:\s|$)(.*)",
        {
            "id": "PMID", "title": "TI BTI", "text": "AB OAB", "date": "DP", "authors": "FAU AU",
            "keywords": "OT", "mesh": "MH", "journal": "JT TA", "type": "PT", "volume": "VI",
            "issue": "IP", "pages": "PG", "language": "LA", "issn": "IS", "address": "AD",
        },
        opening=("PMID",), finish=_finish_pubmed,
    ),
    Dialect(  # ERIC's nbib, which has no PMID
        r"\AOWN - ",
        r"(?=.{4}-)([A-Z][A-Z0-9]{1,3})\s*-(?:\s|$)(.*)",
        {
            "id": "OID", "title": "TI", "text": "AB", "date": "DP", "authors": "AU", "url": "LID",
            "keywords": "OT", "journal": "JT", "type": "PT", "volume": "VI", "issue": "IP",
            "pages": "PG", "language": "LA", "issn": "ISSN",
        },
        opening=("OWN",),
    ),
    Dialect(  # Web of Science
        r"\AFN .*\nVR \d|\APT [A-Z]\nA[UF] ",
        r"(?!FN |VR |EF\b)([A-Z][A-Z0-9])(?: |$)(.*)",
        {
            "id": "UT", "title": "TI", "text": "AB", "date": "PD", "year": "PY",
            "authors": "AF AU", "keywords": "DE", "journal": "SO", "doi": "DI", "type": "DT",
            "volume": "VL", "issue": "IS", "publisher": "PU", "language": "LA", "issn": "SN",
            "address": "C1",
        },
        opening=("PT",), line_per_value=("AU", "AF", "CR", "C1"), finish=_id_from_doi,
    ),
    RIS,
    Dialect(  # EndNote's tagged text, and Refer before it
        r"\A(.*\n){0,8}?%[0AT] \S.*\n+(%\S .*\n+)*?%[ATDJ] ",
        r"%(\S)(?: |$)(.*)",
        {
            "title": "T", "text": "X", "url": "U", "date": "8", "year": "D", "authors": "A",
            "editors": "E", "keywords": "K", "journal": "J B", "doi": "R", "type": "0",
            "volume": "V", "issue": "N", "pages": "P", "publisher": "I", "place": "C",
            "issn": "@", "language": "G", "notes": "Z", "id": "M",
        },
        opening=("0", "T"), line_per_value=("K", "U"), finish=_id_from_doi,
    ),
    Dialect(  # RefWorks
        r"^RT [A-Z].*\n+((SR|ID|A\d|T\d|YR|JF|DB) .*\n+){2}",
        r"(RT|SR|ID|[AU]\d\d?|T\d|J[FO]|YR|FD|VO|I[SP]|[SOP]P|K1|A[BVDN]|NO|ED|PB|S[NFTL]|L[AKL]"
        r"|C[LNR]|O[TL]|D[OBS]|RD|UL|WT|WV|WP|PMC?ID)(?: |$)(.*)",
        {
            "title": "T1", "text": "AB", "url": "UL LK", "date": "FD", "year": "YR",
            "authors": "A1", "editors": "A2", "keywords": "K1", "journal": "JF T2 JO", "doi": "DO",
            "type": "RT", "volume": "VO", "issue": "IS", "first page": "SP", "last page": "OP",
            "publisher": "PB", "issn": "SN", "language": "LA", "notes": "NO", "address": "AD",
        },
        opening=("RT",), finish=_id_from_doi,
    ),
    Dialect(  # the Cochrane Library
        r"^Record #\d+ of \d+\s*\n[A-Z]{2}: ",
        r"([A-Z]{2}|DOI):(?: |$)(.*)",
        {
            "id": "ID", "title": "TI", "text": "AB", "url": "US", "year": "YR", "authors": "AU",
            "keywords": "KY", "journal": "SO", "doi": "DOI", "type": "PT", "volume": "VL",
            "issue": "NO", "pages": "PG", "publisher": "PB", "issn": "SN",
        },
        separator=r"Record #\d+ of \d+",
    ),
    Dialect(  # Ovid, with short tags
        r"^<\d+\.? ?>\s*\n[A-Z]{2} {1,2}- ",
        r"([A-Z][A-Z0-9]{1,2}) {1,2}-(?: |$)(.*)",
        {
            "id": "UI AN", "title": "TI", "text": "AB", "url": "UR", "date": "DP", "year": "YR",
            "authors": "FA AU", "keywords": "KW", "mesh": "MH", "source": "SO", "doi": "DO DI",
            "type": "PT", "language": "LG", "address": "IN",
        },
        separator=r"<\d+\.? ?>", finish=_bare_doi,
    ),
    LABELLED._replace(  # Ovid and Embase, with each label above its indented value
        sign=r"^(<\d+\.? ?>|RECORD \d+)\s*\n(?=[A-Z].{0,50}\n[ \t])"
        r"(?>(.*\n){0,60}?(?i:title):? *\n)",
        line=r"([A-Z][\w /&(),-]{0,50}):?\s*$()",
        separator=r"<\d+\.? ?>|RECORD \d+", finish=_bare_doi,
    ),
    LABELLED,
)
# fmt: on


def dialect_of(start: str) -> Dialect | None:
    start = start.replace("\xa0", " ").lstrip("\ufeff \t\n")
    return next((found for found in DIALECTS if re.search(found.sign, start, re.M)), None)
