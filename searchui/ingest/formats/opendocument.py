"""An OpenDocument text or presentation, zipped or flat: one document."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from searchui.ingest import limits
from searchui.ingest.failures import NEEDS_PASSWORD
from searchui.ingest.formats import outline
from searchui.ingest.formats.outline import INLINE, OMITTED, PARAGRAPH, local_name
from searchui.ingest.formats.package import Package, about, attribute, parse_xml
from searchui.ingest.formats.slides import deck
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source, check_size

_ROLES = outline.roles(
    {
        PARAGRAPH: "p table",
        outline.ITEM: "list-item",
        outline.ROW: "table-row",
        outline.CELL: "table-cell",
        outline.BREAK: "line-break",
        outline.ASIDE: "note-body text-box",
        outline.READING: "ruby-text",
        OMITTED: """tracked-changes annotation note-citation hidden-text binary-data desc title
            table-of-content-source forms number header-decl footer-decl date-time-decl""",
    }
)
_REPEATED = ("page-number", "date-time", "footer", "header")  # the same on every slide


def read(source: Source) -> Iterator[Row | Skipped]:
    content, styles, metadata = _parts(source.whole())
    defined = [*styles.iterfind("*/{*}style"), *content.iterfind("*/{*}style")]
    hidden = {attribute(style, "name") for style in defined if any(map(_is_hidden, style))}
    # A paragraph with any formatting of its own has a style that is made from the named one.
    titles = {"Title"} | {
        attribute(style, "name")
        for style in defined
        if attribute(style, "parent-style-name") == "Title"
    }

    def describe(element: Element) -> outline.Node:
        name, style = local_name(element), attribute(element, "style-name")
        role = _ROLES.get(name, INLINE)
        if style in hidden or _is_hidden(element) or attribute(element, "class") in _REPEATED:
            role = OMITTED
        elif name in ("s", "tab"):
            return INLINE, " "
        elif name == "h":
            role = outline.heading(int(attribute(element, "outline-level") or 1))
        elif name == "p" and style in titles:
            role = outline.heading(1)
        elif name == "p" and any(local_name(e) == "hidden-paragraph" for e in element):
            role = OMITTED
        elif name == "frame" and attribute(element, "class"):  # a slide's placeholder
            role = outline.heading(2) if attribute(element, "class") == "title" else PARAGRAPH
            return role, element.iterfind("{*}text-box/*") if _is_box(element) else element
        return role, outline.content(element)

    title, values = about(metadata)
    if pages := content.findall("{*}body/*/{*}page"):
        slides = [
            None if attribute(page, "style-name") in hidden else outline.render(page, describe)
            for page in pages
        ]
        yield from deck(source, slides, title, values)
    else:
        text = outline.paragraphs(outline.render(e, describe) for e in content.findall("{*}body"))
        yield source.document(title or outline.opening_heading(text), text, values)


def _parts(whole: bytes) -> tuple[Element, Element, Element]:
    """Return the trees that hold the content, the named styles and the metadata."""
    if not whole.startswith(b"PK"):
        check_size(len(whole), limits.PACKAGE_TEXT_BYTES)
        root = parse_xml(whole)
        return root, Element("none"), next(root.iterfind("{*}meta"), Element("none"))
    package = Package(whole)
    if package.xml("META-INF/manifest.xml").find("*/{*}encryption-data") is not None:
        raise ReadError(NEEDS_PASSWORD)
    return package.xml("content.xml"), package.xml("styles.xml"), package.xml("meta.xml")


def _is_box(frame: Element) -> bool:
    return frame.find("{*}text-box") is not None


def _is_hidden(element: Element) -> bool:
    return attribute(element, "display") == "none" or attribute(element, "visibility") == "hidden"
