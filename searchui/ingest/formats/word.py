"""A Word file: one document, with its tables, text boxes and notes.

A library's paragraphs would leave out tables and tracked insertions, and keep hidden text.
"""

import io
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from searchui.ingest import limits
from searchui.ingest.formats import format_of, outline
from searchui.ingest.formats.outline import INLINE, OMITTED, PARAGRAPH, local_name
from searchui.ingest.formats.package import Package, about, attribute, parse_xml
from searchui.ingest.records import Row
from searchui.ingest.source import Source

_BODY = re.compile(r"word/document\d*\.xml")
_STYLES, _USUAL_STYLES_BYTES = "word/styles.xml", 1_000_000
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_ROLES = outline.roles(
    {
        PARAGRAPH: "tbl",
        outline.ROW: "tr",
        outline.CELL: "tc",
        outline.BREAK: "br cr",
        outline.ASIDE: "txbxContent",
        outline.READING: "rt",
        # Properties, deletions, and the second copies of a text box and of a tracked move.
        OMITTED: "pPr rPr tblPr tcPr sectPr del Fallback moveFrom",
    }
)
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# The Symbol font has Greek letters and signs where others have these.
_SYMBOLS = str.maketrans(
    "abcdefghiklmnpqrstuwxyzDFGLPQSWY£³±´°®",
    "αβχδεφγηικλμνπθρστυωξψζΔΦΓΛΠΘΣΩΨ≤≥±×°→",
)
_TITLE_REACH = 20  # paragraphs


class _Style(NamedTuple):
    role: str = PARAGRAPH
    is_hidden: bool = False
    is_title: bool = False


def read(source: Source) -> Iterator[Row]:
    package = Package(source.whole())
    title, values = about(package.xml("docProps/core.xml"))
    styled, text = _document(package)
    yield source.document(title or styled or outline.opening_heading(text), text, values)


def _document(package: Package) -> tuple[str, str]:
    """Return the paragraph that is styled as the title, and the text."""
    main = min(filter(_BODY.fullmatch, package.names))
    defined = package.read(_STYLES) if _STYLES in package.names else b"<none/>"
    styles = (_usual_styles if len(defined) < _USUAL_STYLES_BYTES else _styles)(defined)
    chunks = {key: to.part for key, to in package.relations(main).items() if to.kind == "aFChunk"}

    def describe(element: Element) -> outline.Node:
        name = local_name(element)
        if name == "t":
            return INLINE, [element.text or ""]
        if name == "r":
            return OMITTED if styles.of(element, "r").is_hidden else INLINE, element
        if name == "p":
            style = styles.of(element, "p")
            return OMITTED if style.is_hidden else style.role, element
        if name == "sym" and attribute(element, "font") == "Symbol":
            return INLINE, [chr(int(attribute(element, "char")[-2:], 16)).translate(_SYMBOLS)]
        if name == "altChunk" and (part := chunks.pop(attribute(element, "id"), None)):
            return INLINE, [outline.Finished(_embedded(package, part))]
        return _ROLES.get(name, INLINE), _CHARACTERS.get(name, element)

    trees = [package.xml(name) for name in (main, *_NOTES)]
    text = outline.paragraphs(outline.render(tree, describe) for tree in trees)
    opening = islice(trees[0].iterfind(".//{*}p"), _TITLE_REACH)
    titles = (outline.render(p, describe) for p in opening if styles.of(p, "p").is_title)
    return outline.opening_heading(next(filter(None, titles), "")), text


def _embedded(package: Package, part: str) -> str:
    """Return the text of a file that Word would convert on opening, such as a generator's HTML."""
    content = package.read(part)
    if content.startswith(b"PK\3\4"):
        return _document(Package(content, package))[1]
    inner = Source(part, part, partial(io.BytesIO, content), is_part=True)
    rows = (row for row in format_of(inner).read(inner) if isinstance(row, Row))
    return outline.paragraphs(row.values.get("text", "") for row in rows)


class _Styles:
    def __init__(self, root: Element) -> None:
        self._defined = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
        self._known: dict[str, _Style] = {"": _Style()}

    def of(self, element: Element, kind: str) -> _Style:
        """Return the style of a paragraph ("p") or a run ("r"), with its own properties."""
        if not len(element) or local_name(own := element[0]) != f"{kind}Pr":
            return _Style()
        properties = {local_name(child): child for child in own}
        return _changed(self._named(attribute(properties.get(f"{kind}Style"), "val")), properties)

    def _named(self, key: str, depth: int = 0) -> _Style:
        if key not in self._known:
            defined = self._defined.get(key, Element("none"))
            properties = {local_name(e): e for e in (*defined, *defined.iterfind("*/*"))}
            parent = attribute(properties.get("basedOn"), "val") if depth < limits.NESTING else ""
            style = _changed(self._named(parent, depth + 1), properties)._replace(is_title=False)
            # A style's id is in the language of its author's Word, and its name always in English.
            name = (attribute(properties.get("name"), "val") or key).lower()
            if name == "title":
                style = style._replace(role=outline.heading(1), is_title=True)
            elif level := re.fullmatch(r"heading ?(\d)", name):
                style = style._replace(role=outline.heading(int(level[1])))
            self._known[key] = style
        return self._known[key]


def _styles(content: bytes) -> _Styles:
    return _Styles(parse_xml(content))


# Files from one template have the same styles, which take longer to parse than their text.
_usual_styles = lru_cache(2)(_styles)


def _changed(style: _Style, properties: dict[str, Element]) -> _Style:
    if "vanish" in properties:
        is_on = attribute(properties["vanish"], "val") not in ("0", "false", "off")
        style = style._replace(is_hidden=is_on)
    if (level := attribute(properties.get("outlineLvl"), "val")).isdecimal():
        return style._replace(role=outline.heading(int(level) + 1) if level != "9" else PARAGRAPH)
    if "numPr" in properties and style.role in (PARAGRAPH, outline.ITEM):
        is_off = attribute(properties["numPr"].find("{*}numId"), "val") == "0"
        return style._replace(role=PARAGRAPH if is_off else outline.ITEM)
    return style
