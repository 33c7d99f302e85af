"""A PowerPoint file: one document, with a page for each slide and its speaker's notes."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from searchui.ingest.formats import outline
from searchui.ingest.formats.outline import INLINE, OMITTED, PARAGRAPH, local_name
from searchui.ingest.formats.package import Package, about, attribute
from searchui.ingest.records import Row, Skipped
from searchui.ingest.source import Source

_MAIN = "ppt/presentation.xml"
_ROLES = outline.roles(
    {
        PARAGRAPH: "p tbl",
        outline.ROW: "tr",
        outline.CELL: "tc",
        outline.BREAK: "br",
        OMITTED: "Fallback",
    }
)
_REPEATED = ("sldNum", "dt", "ftr", "hdr")  # placeholders that are the same on every slide


def read(source: Source) -> Iterator[Row | Skipped]:
    package = Package(source.whole())
    parts = package.relations(_MAIN)
    listed = package.xml(_MAIN).iterfind("{*}sldIdLst/{*}sldId")
    slides = [_slide(package, parts[attribute(entry, "id")].part) for entry in listed]
    yield from deck(source, slides, *about(package.xml("docProps/core.xml")))


def deck(
    source: Source, slides: list[str | None], stated: str, values: dict[str, Any]
) -> Iterator[Row | Skipped]:
    """A hidden slide, None, is a blank page. The first slide's title outranks a template's."""
    text = outline.PAGE_BREAK.join(slide or "" for slide in slides)
    yield source.document(outline.opening_heading(text) or stated, text, values)
    if hidden := [str(number) for number, slide in enumerate(slides, 1) if slide is None]:
        place = f"slide{'s' * (len(hidden) > 1)} {', '.join(hidden)}"
        yield source.warn(place, "Hidden slides are left out. Unhide them to load them.")


def _slide(package: Package, part: str) -> str | None:
    slide = package.xml(part)
    if slide.get("show") in ("0", "false"):
        return None
    further = [to.part for to in package.relations(part).values() if to.kind == "diagramData"]
    further += package.related(part, "notesSlide")
    texts = [outline.render(slide, _describe)]
    texts += [outline.render(package.xml(name), _describe_plainly) for name in further]
    return outline.paragraphs(texts)


def _describe(element: Element) -> outline.Node:
    name, kind = local_name(element), _placeholder(element)
    if name == "spTree":  # shapes are in the order of drawing, where the title may be last
        return INLINE, sorted(element, key=lambda shape: not _is_title(_placeholder(shape)))
    if name == "sp" and not _is_omitted(element):
        if _is_title(kind):
            return outline.heading(1 if kind == "ctrTitle" else 2), element
        if kind in ("body", "obj"):  # its paragraphs have bullets unless they say otherwise
            lines = element.iterfind("{*}txBody/{*}p")
            return PARAGRAPH, [_item(p) if p.find("*/{*}buNone") is None else p for p in lines]
    if name == "item" or (name == "p" and element.find("*/{*}buChar") is not None):
        return outline.ITEM, element
    return _describe_plainly(element)


def _describe_plainly(element: Element) -> outline.Node:
    name = local_name(element)
    if name == "t":
        return INLINE, [element.text or ""]
    is_shape = name in ("sp", "grpSp", "graphicFrame")
    return OMITTED if is_shape and _is_omitted(element) else _ROLES.get(name, INLINE), element


def _item(paragraph: Element) -> Element:
    item = Element("item")
    item.extend(paragraph)
    return item


def _placeholder(shape: Element) -> str:
    found = shape.find("{*}nvSpPr/{*}nvPr/{*}ph") if local_name(shape) == "sp" else None
    return "" if found is None else found.get("type", "obj")


def _is_title(placeholder: str) -> bool:
    return placeholder in ("title", "ctrTitle")


def _is_omitted(shape: Element) -> bool:
    named = shape.find("*/{*}cNvPr")
    is_hidden = named is not None and named.get("hidden") in ("1", "true")
    return is_hidden or _placeholder(shape) in _REPEATED
