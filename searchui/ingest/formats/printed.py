"""Citations laid out for reading, as Scopus's plain text and PubMed's abstracts are."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from searchui.ingest import limits
from searchui.ingest.formats.citations import complete, pubmed_link
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source

Values = dict[str, Any]


class Layout(NamedTuple):
    """`opens` matches an entry's first paragraph. A column is its pattern's first group."""

    sign: str
    opens: str
    columns: dict[str, str]
    finish: Callable[[Values, list[str]], Values]


def _finish_scopus(values: Values, paragraphs: list[str]) -> Values:
    authors = re.sub(r" \(\d+\)", "", values.get("authors", ""))
    return values | {"authors": authors}


def _finish_pubmed(values: Values, paragraphs: list[str]) -> Values:
    """After the citation come the title, the authors, and the abstract among various notices."""
    title, *rest = [" ".join(p.split()) for p in paragraphs[1:] if not _NOTICE.match(p)] or [""]
    if rest and _NAMES.match(rest[0]):
        values["authors"] = re.sub(r"\(\d+\)|\(#\)|\.$", "", rest.pop(0)).split(", ")
    return values | {"title": title, "text": rest, "url": pubmed_link(values.get("id", ""))}


_NOTICE = re.compile(
    r"(Author information|Collaborators|DOI|PMC?ID|Conflict of interest statement):|\[Article in "
    r"|(Comment|Erratum|Update|Retraction|Republished|Expression of concern) (in|on|for|of|from)\n"
    r"|(Copyright )?(©|\([Cc]\) ?\d)|Copyright(:| \d)|Published by |RETRACTED ARTICLE$"
)
_NAMES = re.compile(r"[^.,:]{1,60} [^\Wa-z\d]{1,4}( Jr| \d\w\w)?(\(|[,;]|\.$)|\[No authors")
_SCOPUS_SOURCE = r"^\([12]\d{3}\) "
_DOI = r"^DOI: (\S+)"
_LAYOUTS = (
    Layout(
        r"\AScopus\s*\nEXPORT DATE:",
        rf"\A(?![A-Z ]{{4,40}}:)(?s:.*)\n{_SCOPUS_SOURCE}",
        {
            "id": r"eid=(2-s2\.0-\d+)",
            "title": rf"^(.*)\n{_SCOPUS_SOURCE}",
            "text": r"^ABSTRACT: (.*(?:\n(?![A-Z][A-Z /]{2,40}:).+)*)",
            "url": r"^(https?://\S+)",
            "year": r"^\(([12]\d{3})\) ",
            "authors": r"^AUTHOR FULL NAMES: (.*)|\A(.*)\n.+\n\(",
            "keywords": r"^AUTHOR KEYWORDS: (.*)",
            "index keywords": r"^INDEX KEYWORDS: (.*)",
            "journal": rf"{_SCOPUS_SOURCE}(.+?)(?:, \d|, pp?\. |, art\. |[,.] Cited|$)",
            "doi": _DOI,
            "type": r"^DOCUMENT TYPE: (.*)",
            "publisher": r"^PUBLISHER: (.*)",
            "language": r"^LANGUAGE OF ORIGINAL DOCUMENT: (.*)",
            "address": r"^AFFILIATIONS: (.*)",
        },
        _finish_scopus,
    ),
    Layout(
        r"\A(\d+\. )?[^\n]{1,200}\.\s[12]\d{3}(\s[A-Z][\w\s/-]{2,14})?[;.:](?s:.*)\nPMID: \d+",
        "",  # whatever follows the paragraph with the PMID, bar notices
        {
            "id": r"^PMID: (\d+)",
            "date": r"\A(?s:.{0,300}?)\.\s([12]\d{3}(?:\s[A-Z][a-z]{2}\b(?:\s\d\d?)?)?)",
            "journal": r"\A(?:\d+\. )?(.{1,200}?)\.\s[12]\d{3}",
            "doi": _DOI,
        },
        _finish_pubmed,
    ),
)
_PMID = re.compile(r"^PMID: \d", re.MULTILINE)
_NUMBERED = re.compile(r"\d+\. ")


def layout_of(start: str) -> Layout | None:
    start = start.replace("\xa0", " ").lstrip("\ufeff \t\n")
    if re.match(r"1: (?:.+\n)*?.*PMID:\s\d+", start[:3000]):
        raise ReadError("It is PubMed's summary text. Save the results in PubMed format instead.")
    return next((layout for layout in _LAYOUTS if re.match(layout.sign, start)), None)


def read(source: Source) -> Iterator[Row | Skipped]:
    layout = layout_of(next(source.blocks()))
    assert layout
    for number, paragraphs in _entries(source, layout):
        text = "\n\n".join(paragraphs)
        found = {name: re.search(at, text, re.MULTILINE) for name, at in layout.columns.items()}
        values = {name: match[match.lastindex or 0] for name, match in found.items() if match}
        values = complete(layout.finish(values, paragraphs))
        yield Row(source.name, f"line {number}", values, len(text))


def _entries(source: Source, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    entry: list[str] = []
    start = size = 0
    has_pmid = False
    for number, paragraph in _paragraphs(source):
        if layout.opens:
            opens = bool(re.match(layout.opens, paragraph, re.MULTILINE))
        else:
            opens = not entry or (has_pmid and bool(_NUMBERED.match(paragraph)))
            has_pmid = (has_pmid and not opens) or bool(_PMID.search(paragraph))
        if opens:
            if entry:
                yield start, entry
            entry, start, size = [], number, 0
        size += len(paragraph)
        if size > limits.DOCUMENT_CHARACTERS:
            raise ReadError(f"{limits.DOCUMENT_TOO_LONG} The rest was not read.", f"line {start}")
        if start and (layout.opens or not has_pmid or _PMID.search(paragraph)):
            entry.append(paragraph)
    if entry:
        yield start, entry


def _paragraphs(source: Source) -> Iterator[tuple[int, str]]:
    lines: list[str] = []
    number = size = 0
    for number, line in enumerate(source.lines(), 1):
        if line := line.replace("\xa0", " ").strip("\ufeff \t\x1a"):
            lines.append(line)
            size += len(line)
        if lines and (not line or size > limits.DOCUMENT_CHARACTERS):
            yield number - len(lines), "\n".join(lines)
            lines, size = [], 0
    if lines:
        yield number + 1 - len(lines), "\n".join(lines)
