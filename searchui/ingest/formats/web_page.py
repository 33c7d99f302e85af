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
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{1,60})"')  # in schema.org's JSON-LD
_SITE_NAME = re.compile(r" [-|–—·»] .+")
_ARTICLE = 1000  # characters, which are taken for the content however much lies around them
_METADATA = {
    "url": 'link[rel="canonical"], meta[property="og:url"]',
    "date": 'meta[property="article:published_time"], meta[itemprop~="datePublished"], '
    'meta[name="date" i], meta[name="dc.date" i], meta[name="citation_publication_date"]',
    "author": 'meta[name="author" i], meta[name="dc.creator" i]',
    "keywords": 'meta[name="keywords" i]',
    "description": 'meta[name="description" i]',
}


def read(source: Source) -> Iterator[Row]:
    html = source.text()
    tree = parse(html)
    values = {
        name: tag.getattr("content") or tag.getattr("href")
        for name, selector in _METADATA.items()
        if (tag := tree.document.query_selector(selector))
    }
    if "date" not in values and (published := _PUBLISHED.search(html)):
        values["date"] = published[1]
    title = _title(tree)
    whole, main = text_of(tree), text_of(tree, main_content=True)
    # Furniture is told by names such as "sidebar", which some pages give to their content.
    yield source.document(
        title, main if len(main) > min(len(whole) / 3, _ARTICLE) else whole, values
    )


def _title(tree: Any) -> str:
    """Leave out the site's name, where the page also gives its title without."""
    title = " ".join((tree.title or "").split())
    others = tree.document.query_selector_all('meta[property="og:title"], h1')
    for other in (" ".join((tag.getattr("content") or tag.text).split()) for tag in others):
        if not title and other:
            return other
        # The site's name may also come first, and be the heading.
        is_start = title.startswith(other) and len(other) > len(title) / 3
        if is_start and _SITE_NAME.fullmatch(title, len(other)):
            return other
    return title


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
