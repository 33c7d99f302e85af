"""HTML as text, whether it is a page, a mail, a chapter or a cell."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from resiliparse.parse.html import HTMLTree, NodeType

from searchui.ingest import limits
from searchui.ingest.formats import outline
from searchui.ingest.formats.outline import INLINE, PARAGRAPH
from searchui.ingest.records import ReadError

HIDDEN = (
    '[hidden], [style*="display:none" i], [style*="display: none" i], '
    '[style*="visibility:hidden" i], [style*="visibility: hidden" i]'
)

_CONTAINER = re.compile(
    r"<(/?)(?:div|[uod]l|table|section|article|blockquote|aside|header|footer|nav|details)[\s>]",
    re.IGNORECASE,
)
# XHTML may close any element at once. To an HTML parser the rest of the page would be inside it.
_SELF_CLOSED = re.compile(
    r"<(title|script|style|iframe|textarea|a|div|span)\b([^<>]*)(?<=[\w\"' ])/>"
)
_JATS = re.compile(r"(</?)jats:")  # Crossref's abstracts, whose paragraphs are HTML's but for this
_LINE_END = re.compile(r"<br\b[^>]*>|</div>")
_ROLES = outline.roles(
    {
        PARAGRAPH: """p div section article main aside header footer nav blockquote figure hr ul
            ol dl dt dd table caption figcaption details summary address fieldset legend form
            center""",
        outline.ITEM: "li",
        outline.ROW: "tr",
        outline.CELL: "td th",
        outline.BREAK: "br",
        outline.READING: "rt",
        outline.OMITTED: """head title script style template noscript iframe object svg canvas
            video audio select textarea datalist rp del annotation annotation-xml""",
        **{outline.heading(level): f"h{level}" for level in range(1, 7)},
    }
)
_WITH_ROLES = ",".join([*_ROLES, "pre"])


def parse(html: str) -> Any:
    """Return the page's tree. Parsing takes time in the square of the depth, hence the limit."""
    depth = 0
    if "/1999/xhtml" in html[:2000]:
        html = _SELF_CLOSED.sub(r"<\1\2></\1>", html)
    for closing in _CONTAINER.findall(html):
        depth = max(depth - 1, 0) if closing else depth + 1
        if depth > limits.MARKUP_NESTING:
            raise ReadError(limits.MARKUP_TOO_DEEP)
    return HTMLTree.parse(html)


def select(node: Any, selector: str) -> Sequence[Any]:
    """The library's own list takes as long for each item as for all of them."""
    return node.query_selector_all(selector).values()


def text_of(tree: Any) -> str:
    return outline.render(tree.body, _describe) if tree.body else ""


def html_to_text(html: str) -> str:
    """Read HTML that runs no scripts, so that what is hidden in it stays so."""
    tree = parse(_JATS.sub(r"\1", html))
    for element in select(tree.document, HIDDEN):
        element.remove()
    return text_of(tree)


def _describe(element: Any) -> outline.Node:
    tag = element.tag
    if tag == "pre":
        if element.query_selector("br, div"):
            element = HTMLTree.parse(_LINE_END.sub("\n", element.html)).body
        return INLINE, [outline.code(element.text)]
    role = _ROLES.get(tag, INLINE)
    # Most paragraphs hold only inline markup, which the library reads many times as fast.
    is_plain = role != INLINE and not element.query_selector(_WITH_ROLES)
    return role, [element.text] if is_plain else _children(element)


def _children(element: Any) -> Iterator[Any]:
    child = element.first_child
    while child is not None:
        if (kind := child.type) != NodeType.COMMENT:
            yield child if kind == NodeType.ELEMENT else child.text
        child = child.next
