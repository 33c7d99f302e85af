"""Take a record's values from its XML by a schema's table."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from searchui.ingest.formats import outline
from searchui.ingest.formats.outline import INLINE, PARAGRAPH
from searchui.ingest.formats.xml_schemas import SCHEMAS, Schema

PREFIX = "xmlns-prefix"  # the attribute in which the parser leaves a tag's prefix

_ROLES = outline.roles(
    {
        PARAGRAPH: "p div sec abstract caption table blockquote disp-quote def-item disp-formula",
        outline.ITEM: "list-item li",
        outline.ROW: "tr",
        outline.CELL: "td th",
        outline.BREAK: "br break",
        outline.ASIDE: "fn fig table-wrap",
        outline.OMITTED: "object-id tex-math annotation ref-list script style",
        **{outline.heading(level): f"h{level}" for level in range(1, 7)},
    }
)
_NAME_PARTS = ("LastName", "ForeName", "CollectiveName", "surname", "given-names")
_DATE_PARTS = ("Year", "Month", "Day", "MedlineDate", "year", "month", "day")
_SINGLE = ("id", "url", "date", "year", "doi", "coded", "pmid")
# What a WordPress export holds beside what its site shows.
_UNPUBLISHED = {
    "wp_status": r"trash|draft|auto-draft|pending|private|future|spam",
    "wp_post_type": r"attachment|nav_menu_item|revision|custom_css|wp_\w+|acf-.*",
    "wp_post_password": r".+",
}


def schema_of(root: Element) -> Schema | None:
    above = Element("above")
    above.append(root)
    found = (s for s in SCHEMAS if any(above.find(path) is not None for path in s.sign.split()))
    return next(found, None)


def values_of(record: Element, schema: Schema) -> dict[str, Any] | None:
    """Return None for a record that is deleted or was never published."""
    values: dict[str, Any] = {}
    if schema.is_feed:
        _qualify(record)
        if any(re.fullmatch(kinds, record.findtext(t, "")) for t, kinds in _UNPUBLISHED.items()):
            return None
    for column, choices in schema.columns.items():
        for choice in choices.split():
            paths = choice.split("+")
            found = (text for path in paths for text in _find(record, path, column, schema))
            if items := list(filter(None, found)):
                items = list(dict.fromkeys(items)) if column != "authors" else items
                values[column] = items[0] if column in _SINGLE or len(items) == 1 else items
                break
    if schema.is_feed:
        used = set(re.findall(r"\w+", " ".join(schema.columns.values())))
        for child in record:
            if child.tag not in used and not child.tag.startswith("wp_") and not len(child):
                values.setdefault(child.tag.replace("_", ":", PREFIX in child.attrib), child.text)
    return schema.finish(values)


def _qualify(record: Element) -> None:
    for element in (e for child in record if child.get("type") != "xhtml" for e in child.iter()):
        if element.get(PREFIX) not in (None, record.get(PREFIX)):
            element.tag = f"{element.get(PREFIX)}_{element.tag}"
        if element.tag.endswith("link"):
            element.attrib.setdefault("rel", "alternate")
        elif element.tag == "guid":
            element.attrib.setdefault("isPermaLink", str("://" in (element.text or "")).lower())


def _find(record: Element, path: str, column: str, schema: Schema) -> Iterator[str]:
    path, _, attribute = path.partition("/@")
    for element in record.iterfind(path):
        if attribute:
            yield element.get(attribute, "")
        elif schema.is_feed and _is_html(element, column):
            yield _from_html(element.text or "")
        elif column == "text":
            label = element.get("Label", "UNLABELLED")  # a part of PubMed's structured abstracts
            yield f"{label}: " * (label != "UNLABELLED") + _prose(element)
        elif not len(element):
            yield " ".join((element.text or "").split())
        elif parts := [text for tag in _NAME_PARTS if (text := element.findtext(tag))]:
            yield ", ".join(parts)
        elif parts := [text for tag in _DATE_PARTS if (text := element.findtext(tag))]:
            yield "-".join(parts)
        else:
            yield " ".join("".join(element.itertext()).split())


def _is_html(element: Element, column: str) -> bool:
    """Atom says which of its texts are HTML. In RSS a description is, and a title is not."""
    is_atom = element.tag in ("content", "summary", "title")
    kind = element.get("type", "text" if is_atom or column != "text" else "html")
    return kind in ("html", "text/html") and column in ("title", "text") and not len(element)


def _from_html(html: str) -> str:
    from searchui.ingest.formats.html_text import html_to_text  # its library loads slowly

    if not re.search(r"<(p|pre|div)\b", html):  # WordPress adds paragraphs when it shows a post
        html = html.replace("\n\n", "<p>")
    return html_to_text(re.sub(r"\[/?(caption|gallery|embed)\b[^\[\]]*\]", " ", html))


def _prose(root: Element) -> str:
    levels: dict[Element, int] = {}
    for section in root.iter("sec"):  # outer ones come first
        level = levels.setdefault(section, 1)
        levels |= {child: level + (child.tag == "sec") for child in section}

    def describe(element: Element) -> outline.Node:
        role = _ROLES.get(element.tag, INLINE)
        if element.tag == "title":
            role = outline.heading(levels[element]) if element in levels else PARAGRAPH
        elif element.tag == "label":
            return INLINE, [*outline.content(element), " "]
        elif element.tag == "style" and element.get("face"):  # EndNote wraps every text in one
            role = INLINE
        return role, outline.content(element)

    return outline.render(root, describe)
