"""A Markdown file: one document, with its YAML or TOML front matter as columns."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt

from searchui.ingest import limits
from searchui.ingest.formats.headers import split_header
from searchui.ingest.formats.html_text import html_to_text
from searchui.ingest.formats.outline import opening_heading
from searchui.ingest.names import ROLE_NAMES
from searchui.ingest.records import ReadError, Row
from searchui.ingest.source import Source
from searchui.ingest.values import as_text, clean, flatten

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_TOP_HEADING = re.compile(r"^# (.*)", re.MULTILINE)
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
    else:
        values, text = split_header(text)
    if "text" in values:
        values["front matter text"] = values.pop("text")
    text = markdown_to_text(text)
    yield source.document(as_text(values.pop("title", "")) or title_in(text), text, values)


def markdown_to_text(markdown: str) -> str:
    return html_to_text(_MARKDOWN.render(markdown))


def title_in(text: str) -> str:
    """Return the first heading of the top level, or else one that opens the text."""
    top = _TOP_HEADING.search(text)
    return top[1] if top else opening_heading(text)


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
