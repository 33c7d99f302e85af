"""Take from a web page what surrounds its content: menus, banners and links to the next page."""

import re
from typing import Any

from resiliparse.parse.html import NodeType

from searchui.ingest.formats.html_text import HIDDEN, select

_CONTENT = 'main, [role="main"], article'
_NOTES = '[class*="footnote" i], [id*="footnote" i], [class*="endnote" i], [role^="doc-"]'
# What the markup itself calls furniture: HTML's and ARIA's landmarks, and manuals' generators.
_DECLARED = """nav, dialog, search, [role="navigation"], [role="banner"], [role="contentinfo"],
    [role="search"], [role="dialog"], [role="alertdialog"], [role="menu"], [role="menubar"],
    [summary^="Navigation" i], [summary*="navigation table" i], .navheader, .navfooter, .navigation,
    .navbar, .nav-panel, .headerlink, .copiable-link, .copiable-anchor, .mw-editsection"""
_AROUND = "header, footer, aside, [role='complementary'], #footer, .footer, [class*='cookie-']"
_TURNS = """a[rel~="next"], a[rel~="prev"], a[rel~="previous"], a[rel~="up"],
    a[accesskey="n" i], a[accesskey="p" i], a[accesskey="u" i]"""
# Content has such names too, as a manual's section on menus does. So links must bear them out.
_NAMES = """nav menu sidebar breadcrumb header footer related share social pagination pager skip
    toc"""
_NAMED = ", ".join(f'[{key}*="{name}" i]' for name in _NAMES.split() for key in ("class", "id"))
_OPENER = 'button, summary, label, [aria-expanded], [aria-controls], [onclick], a[href^="#"]'
_SECTION = re.compile(r"accordion|collaps|panel|tab|answer|faq|toggle|spoiler|expand|more|content")
_LINK_SHARE = 0.5  # of an element's text, from which it is a list of links
_LONGEST_BAR = 300  # characters in a bar of links to the next and previous page


def remove_furniture(body: Any) -> None:
    for element in select(body, "script, style, template, noscript"):
        element.remove()
    for element in select(body, _DECLARED):
        if not element.query_selector(_CONTENT):  # a tag left open may hold the whole page
            element.remove()
    _keep_main(body)
    half = _size(body) / 2
    for selector, is_furniture in _TESTS:
        for element in select(body, selector):
            if is_furniture(element) and _size(element) < half:
                element.remove()
    for bar in dict.fromkeys(link.closest("table, ul, p, div") for link in select(body, _TURNS)):
        if bar and _size(bar) < _LONGEST_BAR and not bar.query_selector("h1, h2, h3"):
            bar.remove()


def _keep_main(body: Any) -> None:
    """By HTML's rules, what lies outside <main> is repeated from page to page."""
    found = select(body, 'main, [role="main"]')
    inner = found[0] if len(found) == 1 and _size(found[0]) else body
    while inner != body:
        for other in inner.parent.child_nodes.values():
            if other != inner and not (other.type == NodeType.ELEMENT and _has(other, _NOTES)):
                other.decompose()
        inner = inner.parent


def _is_around(element: Any) -> bool:
    """Within an article or a section, a header, footer or aside is part of it."""
    is_inside = element.closest(f"{_CONTENT}, section, figure, blockquote")
    return not is_inside and not _has(element, f"{_NOTES}, {_CONTENT}")


def _is_links(element: Any) -> bool:
    if element.tag in ("a", "span") or element.closest("h1, h2, h3, h4, h5, h6"):
        return "skip" in element.class_name
    # A lone link to a place in the page is a question that opens its answer.
    links = select(element, "a[href]")
    is_many = len(links) > 1 and sum(map(_size, links)) > _LINK_SHARE * _size(element)
    return is_many and not _has(element, _NOTES)


def _stays_hidden(element: Any) -> bool:
    """A closed section is content: something names it, or stands before it to open it."""
    if element.matches('[role], [id], [aria-labelledby], [hidden="until-found"], dd'):
        return False
    before = element.prev_element
    names = f"{element.class_name} {element.parent.class_name if element.parent else ''}"
    return not (before and _has(before, _OPENER)) and not _SECTION.search(names.lower())


def _is_control(button: Any) -> bool:
    """A button that opens a section holds that section's heading."""
    opens = (
        "[aria-expanded], [aria-controls], [role='tab'], [class*='accordion'], [class*='collaps']"
    )
    return not button.closest(f"h1, h2, h3, h4, h5, h6, dt, {opens}") and "?" not in button.text


def _has(element: Any, selector: str) -> bool:
    return bool(element.matches(selector) or element.query_selector(selector))


def _size(element: Any) -> int:
    return len("".join(element.text.split()))


_TESTS = (
    (_AROUND, _is_around),
    (f"{_NAMED}, aside, header, footer", _is_links),
    (HIDDEN, _stays_hidden),
    ("button", _is_control),
)
