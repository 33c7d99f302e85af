"""An HTML page: one document, without its menus and scripts."""

import re
from collections.abc import Iterator
from typing import Any

from searchui.ingest.formats.furniture import remove_furniture
from searchui.ingest.formats.html_text import parse, select, text_of
from searchui.ingest.formats.outline import opening_heading
from searchui.ingest.records import Row
from searchui.ingest.source import Source

_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{1,60})"')  # in schema.org's JSON-LD
_SITE_NAME = re.compile(r" [-|–—·»] .+")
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
    if tree.body:
        remove_furniture(tree.body)
    text = text_of(tree)
    yield source.document(title or opening_heading(text), text, values)


def _title(tree: Any) -> str:
    """Leave out the site's name, where the page also gives its title without."""
    title = " ".join((tree.title or "").split())
    others = select(tree.document, 'meta[property="og:title"], h1')
    for other in (" ".join((tag.getattr("content") or tag.text).split()) for tag in others):
        if not title and other:
            return other
        # The site's name may also come first, and be the heading.
        is_start = title.startswith(other) and len(other) > len(title) / 3
        if is_start and _SITE_NAME.fullmatch(title, len(other)):
            return other
    return title
