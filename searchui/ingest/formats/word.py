"""A Word file: one document, with its tables, text boxes and notes.

Only the parts that hold text are unpacked. A library's paragraphs would leave out tables and
tracked insertions, and it would spend most of its time on the styles.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from searchui.ingest import limits
from searchui.ingest.records import Row
from searchui.ingest.source import Source, check_size

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_PROPERTIES = "docProps/core.xml"
_STYLES = "word/styles.xml"
# A style's id is in the language of its author's Word, and its name is always in English.
_TITLE_STYLE = re.compile(r'styleId="([^"]*)"[^>]*>\s*<w:name w:val="([Tt]itle|[Hh]eading 1)"')
_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Second copies of text (a text box's for older programs, a tracked move's), and tab stops.
_NOT_TEXT = ("Fallback", "moveFrom", "tabs")
_TITLE_REACH = 20  # paragraphs
_NO_TITLE = ("", "Word Document", "Untitled", "Untitled document")


def read(source: Source) -> Iterator[Row]:
    with zipfile.ZipFile(io.BytesIO(source.whole())) as package:
        present = package.namelist()
        main, *_ = filter(_BODY.fullmatch, present)
        names = [name for name in (main, *_NOTES, _PROPERTIES) if name in present]
        unpacked = sum(package.getinfo(n).file_size for n in (*names, _STYLES) if n in present)
        check_size(unpacked, limits.WORD_XML_BYTES)
        styles = package.read(_STYLES).decode(errors="replace") if _STYLES in present else ""
        parts = {name: ElementTree.fromstring(package.read(name)) for name in names}
    about = {_name(entry): entry.text or "" for entry in parts.pop(_PROPERTIES, ())}
    title = about.get("title", "")
    yield source.document(
        _heading(parts[main], styles) if title in _NO_TITLE else title,
        "\n".join("".join(_text(part)) for part in parts.values()),
        {"author": about.get("creator"), "keywords": about.get("keywords")},
    )


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _heading(body: Element, styles: str) -> str:
    """Return the paragraph that is styled as the title, or a heading that opens the document."""
    kinds = {"Title": "title", "Heading1": "heading 1"}
    kinds |= {style: name.lower() for style, name in _TITLE_STYLE.findall(styles)}
    paragraphs = ((p, "".join(_text(p)).strip()) for p in body.iterfind(".//{*}p"))
    opening = islice(((paragraph, text) for paragraph, text in paragraphs if text), _TITLE_REACH)
    for number, (paragraph, text) in enumerate(opening):
        style = paragraph.find("{*}pPr/{*}pStyle")
        kind = None if style is None else kinds.get("".join(style.attrib.values()))
        if kind == "title" or (kind and not number):
            return text
    return ""


def _text(root: Element) -> Iterator[str]:
    waiting = [root]
    while waiting:
        element = waiting.pop()
        name = _name(element)
        if name == "t":
            yield element.text or ""
        elif name not in _NOT_TEXT:
            yield _BREAKS.get(name, "")
            waiting.extend(reversed(element))
