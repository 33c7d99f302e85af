"""An HTML page: one document, without its menus and scripts."""

import re
from collections.abc import Iterator
from typing import Any

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from searchui.ingest import limits
from searchui.ingest.records import ReadError, Row
from searchui.ingest.source import Source

_CONTAINER = re.compile(r"<(/?)(?:div|[uod]l|table|section|article|blockquote)[\s>]", re.IGNORECASE)
_METADATA = {
    "url": 'link[rel="canonical"], meta[property="og:url"]',
    "date": 'meta[property="article:published_time"], meta[name="date" i]',
    "author": 'meta[name="author" i]',
    "keywords": 'meta[name="keywords" i]',
    "description": 'meta[name="description" i]',
}


def read(source: Source) -> Iterator[Row]:
    tree = parse(source.text())
    values = {
        name: tag.getattr("content") or tag.getattr("href")
        for name, selector in _METADATA.items()
        if (tag := tree.document.query_selector(selector))
    }
    heading = tree.document.query_selector("h1")
    title = (tree.title or "").strip() or (heading.text if heading else "")
    whole, main = text_of(tree), text_of(tree, main_content=True)
    # Furniture is told by names such as "sidebar", which some pages give to their content.
    yield source.document(title, main if len(main) > len(whole) / 3 else whole, values)


def parse(html: str) -> Any:
    """Return the page's tree. Parsing takes time in the square of the depth, hence the limit."""
    depth = 0
    for closing in _CONTAINER.findall(html):
        depth = max(depth - 1, 0) if closing else depth + 1
        if depth > limits.HTML_NESTING:
            raise ReadError(f"Its elements are nested more than {limits.HTML_NESTING:,} deep.")
    return HTMLTree.parse(html)


def text_of(page: HTMLTree, main_content: bool = False) -> str:
    return extract_plain_text(page, main_content=main_content, list_bullets=False, alt_texts=False)
