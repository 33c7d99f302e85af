"""An HTML page: one document, without its menus and scripts."""

from collections.abc import Iterator
from typing import Any

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from searchui.ingest.records import Row
from searchui.ingest.source import Source

_METADATA = {
    "url": 'link[rel="canonical"], meta[property="og:url"]',
    "date": 'meta[property="article:published_time"], meta[name="date" i]',
    "author": 'meta[name="author" i]',
    "keywords": 'meta[name="keywords" i]',
    "description": 'meta[name="description" i]',
}


def read(source: Source) -> Iterator[Row]:
    tree: Any = HTMLTree.parse(source.text())
    values = {
        name: tag.getattr("content") or tag.getattr("href")
        for name, selector in _METADATA.items()
        if (tag := tree.document.query_selector(selector))
    }
    heading = tree.document.query_selector("h1")
    title = tree.title.strip() or (heading.text if heading else "")
    whole, main = text_of(tree), text_of(tree, main_content=True)
    # Furniture is told by names such as "sidebar", which some pages give to their content.
    yield source.document(title, main if len(main) > len(whole) / 3 else whole, values)


def text_of(page: HTMLTree | str, main_content: bool = False) -> str:
    return extract_plain_text(page, main_content=main_content, list_bullets=False, alt_texts=False)
