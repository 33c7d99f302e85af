"""A Markdown file: one document, with its YAML or TOML front matter as columns."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt

from searchui.ingest import limits
from searchui.ingest.formats.web_page import parse, text_of
from searchui.ingest.names import ROLE_NAMES
from searchui.ingest.records import ReadError, Row
from searchui.ingest.source import Source
from searchui.ingest.values import as_text, clean, flatten

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# The base loader leaves every value a string, so that 007 and "no" stay as written.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read(source: Source) -> Iterator[Row]:
    text = clean(source.text())
    values: dict[str, Any] = {}
    if (match := _FRONT_MATTER.match(text)) and (matter := _front_matter(*match.groups())):
        values = {
            k.lower() if k.lower() in ROLE_NAMES else k: v for k, v in flatten(matter).items()
        }
        text = text[match.end() :]
    if "text" in values:
        values["front matter text"] = values.pop("text")
    tree = parse(_MARKDOWN.render(text))
    title = as_text(values.pop("title", ""))
    heading = tree.document.query_selector("h1, body > h2:first-child")
    if heading and title in ("", heading.text.strip()):
        title = heading.text
        heading.decompose()
    yield source.document(title, text_of(tree), values)


def _front_matter(fence: str, text: str) -> dict[str, Any] | None:
    """Return None for what does not parse, which then stays in the text."""
    try:
        if fence == "+++":
            return tomllib.loads(text)
        depth = 0
        for event in yaml.parse(text, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.NESTING:
                raise ReadError(limits.NESTED_TOO_DEEP)
            if isinstance(event, yaml.AliasEvent):  # a few aliases can stand for gigabytes
                return None
        matter = yaml.load(text, _LOADER)
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        return None
    return matter if isinstance(matter, dict) else None
