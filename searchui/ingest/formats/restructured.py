"""A reStructuredText file: one document.

Docutils drops what is inside a directive that it does not know, and Sphinx's manuals are mostly
such. So only the outline is read here, and an unknown directive's content stays.
"""

import re
import textwrap
from collections.abc import Iterator

from searchui.ingest.formats import outline
from searchui.ingest.formats.headers import split_header
from searchui.ingest.records import Row
from searchui.ingest.source import Source

_RULE = r"[!-/:-@\[-`{-~]"
_HEADING = re.compile(rf"(?:({_RULE})\1++\n *)?(\S.*)\n({_RULE})\3++(?:\n|\Z)")
_TRANSITION = re.compile(rf"({_RULE})\1{{3,}}+")
_DIRECTIVE = re.compile(r"\.\. +([\w:+.-]+)::(?: +|$)(.*)((?:\n +:[\w -]+:.*)*+)\n?", re.MULTILINE)
_NOTE = re.compile(r"\.\. +(?=\[)")
_BULLET = re.compile(r"^ *(?:[-*+•]|(?:\d{1,3}|#)[.)]) +", re.MULTILINE)
_CODE = ("code", "code-block", "sourcecode", "parsed-literal", "doctest", "testcode", "math")
_UNSEEN = ("toctree", "index", "raw", "meta", "image", "include", "literalinclude", "contents")
_SETTINGS = ("highlight", "currentmodule", "module", "figure", "sectionauthor", "only", "role")
_INLINE = re.compile(
    r"``(.{1,500}?)``"
    r"|(?::[\w:+.-]{1,40}:)?`[~!]?([^`<]{1,500}?)(?: ?<[^`<>]{1,500}>)?`_{0,2}"
    r"|(?<![\w*])\*\*?(\w[^*]{0,500}?)(?<! )\*\*?(?![\w*])"
)
_NUMBERED = re.compile(r":(pep|rfc):`(\d+)[^`]{0,100}`", re.IGNORECASE)


def read(source: Source) -> Iterator[Row]:
    values, markup = split_header(source.text().strip("\n").expandtabs())
    text = outline.paragraphs(_blocks(re.sub(r"(?<! ) ++$", "", markup, flags=re.MULTILINE)))
    first = re.search(r"^# (.*)", text, re.MULTILINE)
    yield source.document(values.pop("title", first[1] if first else ""), text, values)


def _blocks(markup: str) -> Iterator[str]:
    styles: list[tuple[str, str]] = []  # of headings, whose levels go by first appearance
    owner, inside = -1, ""  # the indentation of what opened a block of code or a comment, and which
    for block in re.split(r"\n\n+", markup):
        indentation = len(block) - len(block.lstrip(" "))
        if inside and indentation > owner:
            yield textwrap.indent(_dedent(block, owner), "    ") if inside == "code" else ""
            continue
        owner, inside, block = indentation, "", textwrap.dedent(block)
        if block.startswith(".. _"):  # a label may stand directly above its heading
            block = re.sub(r"\A(?:\.\. _.*(?:\n +.*)*\n?)+", "", block)
        if (title := _HEADING.match(block)) and not indentation:
            if (style := (title[1], title[3])) not in styles:
                styles.append(style)
            yield outline.heading(styles.index(style) + 1) + _plain(title[2])
            block = block[title.end() :]
        if directive := _DIRECTIVE.match(block):
            name, block = directive[1], block[directive.end() :]
            if name in _CODE or name in _UNSEEN:
                inside = "code" if name in _CODE else "comment"
                yield outline.code(block) if name in _CODE else ""
                continue
            block = block if name in _SETTINGS else f"{directive[2]}\n{block}"
        elif re.match(r"\.\.(?:\s|$)", block) and not _NOTE.match(block):
            inside = "comment" if block != ".." else ""
            continue
        if block.endswith("::"):
            last = block.rpartition("\n")[2]
            owner += len(last) - len(last.lstrip(" "))
            inside, block = "code", block[:-1] if block[-3:-2].strip() else block[:-2]
        if block.startswith((">>>", "+-", "== ", "===")) and "\n" in block:  # a session or a table
            yield outline.code(block)
        elif not _TRANSITION.fullmatch(block):
            yield _paragraph(_NOTE.sub("", block))


def _dedent(block: str, owner: int) -> str:
    return re.sub(rf"(?m)^ {{0,{owner + 3}}}", "", block)


def _paragraph(block: str) -> str:
    if _BULLET.match(block):
        return "\n".join(outline.ITEM + _plain(item) for item in _BULLET.split(block)[1:])
    return outline.unmarked(_plain(block))


def _plain(markup: str) -> str:
    text = _NUMBERED.sub(lambda m: f"{m[1].upper()} {m[2]}", " ".join(markup.split()))
    return _INLINE.sub(lambda match: match[match.lastindex or 0], text)
