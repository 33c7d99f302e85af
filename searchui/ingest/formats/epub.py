"""An e-book: one document, of its chapters in the order of reading."""

import json
from collections.abc import Iterator

from searchui.ingest import limits
from searchui.ingest.formats import outline
from searchui.ingest.formats.html_text import parse, select, text_of
from searchui.ingest.formats.package import Package, about, beside
from searchui.ingest.records import ReadError, Row
from searchui.ingest.source import Source

_NOT_TEXT = 'nav, [hidden], [role="doc-pagebreak"], [epub\\:type~="pagebreak"]'


def read(source: Source) -> Iterator[Row]:
    package = Package(source.whole())
    first, *_ = package.xml("META-INF/container.xml").iterfind(".//{*}rootfile")
    book = package.xml(path := first.attrib["full-path"])
    parts = {i.get("id"): beside(path, i.get("href", "")) for i in book.iterfind("{*}manifest/*")}
    chapters = dict.fromkeys(parts.get(i.get("idref"), "") for i in book.iterfind("{*}spine/*"))
    locked = package.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    if any(beside("", part.get("URI", "")) in chapters for part in locked):  # fonts often are
        raise ReadError("It is protected against copying.")
    metadata, *_ = book.iterfind("{*}metadata")
    title, values = about(metadata)
    values |= {
        "keywords": [subject.text for subject in metadata.iterfind("{*}subject")],
        "date": metadata.findtext("{*}date", "")[:10],
    }
    text = outline.paragraphs(_chapter(package.read(n)) for n in chapters if n in package.names)
    yield source.document(title or outline.opening_heading(text), text, values)


def _chapter(content: bytes) -> str:
    if len(content) > 4 * limits.DOCUMENT_CHARACTERS:
        raise ReadError(limits.DOCUMENT_TOO_LONG)
    # EPUB allows UTF-8 and UTF-16, as JSON does.
    tree = parse(content.decode(json.detect_encoding(content), "replace"))
    for element in select(tree.document, _NOT_TEXT):
        element.remove()
    return text_of(tree)
