"""A Word file: one document, with its tables, text boxes and notes.

Only the parts that hold text are unpacked. A library's paragraphs would leave out tables and
tracked insertions, and it would spend most of its time on the styles.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from searchui.ingest import limits
from searchui.ingest.records import Row
from searchui.ingest.source import Source, check_size

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_PROPERTIES = "docProps/core.xml"
_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Second copies of text (a text box's for older programs, a tracked move's), and tab stops.
_NOT_TEXT = ("Fallback", "moveFrom", "tabs")
_NO_TITLE = ("", "Word Document", "Untitled", "Untitled document")


def read(source: Source) -> Iterator[Row]:
    with zipfile.ZipFile(io.BytesIO(source.whole())) as package:
        present = package.namelist()
        main, *_ = filter(_BODY.fullmatch, present)
        names = [name for name in (main, *_NOTES, _PROPERTIES) if name in present]
        check_size(sum(package.getinfo(name).file_size for name in names), limits.WORD_XML_BYTES)
        parts = {name: ElementTree.fromstring(package.read(name)) for name in names}
    about = {_name(entry): entry.text or "" for entry in parts.pop(_PROPERTIES, ())}
    title = about.get("title", "")
    yield source.document(
        _heading(parts[main]) if title in _NO_TITLE else title,
        "\n".join("".join(_text(part)) for part in parts.values()),
        {"author": about.get("creator"), "keywords": about.get("keywords")},
    )


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _heading(body: Element) -> str:
    for paragraph in body.iterfind(".//{*}p"):
        style = paragraph.find("{*}pPr/{*}pStyle")
        if style is not None and {"Title", "Heading1"}.intersection(style.attrib.values()):
            return "".join(_text(paragraph))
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
