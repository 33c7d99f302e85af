"""A Word file: one document, with its tables, text boxes and notes."""

from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from searchui.ingest.formats.packages import open_package
from searchui.ingest.records import Row
from searchui.ingest.source import Source

_TEXT = qn("w:t")
_BREAKS = {qn("w:p"): "\n", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:tab"): "\t"}
_BREAKS[qn("w:noBreakHyphen")] = "-"
# Second copies of text (a text box's for older programs, a tracked move's), and tab stops.
_NOT_TEXT = ("{*}Fallback", qn("w:moveFrom"), qn("w:tabs"))
_HEADING = "(.//w:p[w:pPr/w:pStyle[@w:val='Title' or @w:val='Heading1']])[1]"


def read(source: Source) -> Iterator[Row]:
    document = docx.Document(open_package(source))
    notes = [
        parse_xml(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes"))
    ]
    about = document.core_properties
    title = "" if about.title == "Word Document" else about.title  # python-docx's own stand-in
    if not title:
        title = "".join(map(_text, document.element.xpath(_HEADING)))
    text = "\n".join(map(_text, [document.element, *notes]))
    yield source.document(title, text, {"author": about.author, "keywords": about.keywords})


def _text(root: Any) -> str:
    """Walk the XML itself: python-docx's paragraphs leave out tables and tracked insertions."""
    for element in list(root.iter(*_NOT_TEXT)):
        element.clear()
    return "".join(_BREAKS.get(node.tag) or node.text or "" for node in root.iter(_TEXT, *_BREAKS))
