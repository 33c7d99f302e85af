"""Cut a text into passages at its headings, pages, paragraphs and sentences.

A heading is a paragraph of one line that starts with "# ", and a form feed parts two pages.
"""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

# As much as is categorised of a document.
PASSAGE_LENGTH = 1200
SHORTEST_PASSAGE = 300  # of those that no heading or page sets apart
LONGEST_HEADING = 200
# A table of contents or an index names a subject and says nothing of it.
CONTENTS_WORTH = 0.3
FEWEST_ENTRIES = 3

_HEADING = re.compile(rf"(#{{1,6}}) ([^\n\f]{{1,{LONGEST_HEADING}}})(?=\n\n|\n\f|\n?\Z)")
_MARK = re.compile(
    r"\f|#(?:(?<![\s\S]#)|(?<=[\n\f]\n#))"
)  # a page break, or a # that opens a paragraph
_CUTS = ("\n\n", ". ", ".\n", "。", "? ", "\n", " ")  # the best first
_LEADERS = re.compile(r"\.(?: ?\.){3,} ?[0-9ivx]")
_ENTRY = re.compile(r"(?:[A-Z]\.)?\d[\d.]* \S.{0,80}(?<![.:;,])|.{1,80}[^\W\d][)?]?[ \t,]+\d{1,4}")
_CONTENTS = re.compile(r"(?:table of )?contents|index", re.IGNORECASE)


class Passage(NamedTuple):
    start: int
    end: int
    heading: str  # the last at or before its start
    page: int  # 0 in a text without pages
    text: str  # without the heading


class Cut(NamedTuple):
    """A passage, with what is needed to score it."""

    passage: Passage
    body: int  # where its text starts
    worth: float


def heading_at(text: str, start: int) -> re.Match[str] | None:
    """Return the heading that starts here, with its signs and its words as groups."""
    return _HEADING.match(text, start) if _MARK.match(text, start) else None


def whole_text(text: str) -> Passage:
    return Passage(0, len(text), "", 0, text)


def is_one_passage(text: str) -> bool:
    return (
        len(text) <= PASSAGE_LENGTH
        and "\f" not in text
        and not ("# " in text and _MARK.search(text))
    )


def cut_passages(text: str) -> list[Cut]:
    """Return passages that cover the text, and at least one.

    >>> [cut.passage[2:] for cut in cut_passages("Intro\\n\\n# Use\\n\\nOne\\n\\f\\nTwo")]
    [('', 1, 'Intro'), ('Use', 1, 'One'), ('Use', 2, 'Two')]
    """
    if is_one_passage(text):
        return [Cut(whole_text(text), 0, 1)]
    sections = list(_sections(text))
    headings = {name for *_, heading, _ in sections for name in heading.split(" › ")}
    cuts = []
    for start, body, end, heading, page in sections:
        while True:
            stop = _next_cut(text, body, end)
            passage = Passage(start, stop, heading, page, text[body:stop].strip())
            cuts.append(
                Cut(passage, body, CONTENTS_WORTH if _is_contents(passage, headings) else 1)
            )
            start = body = stop
            if stop == end:
                break
    return cuts


def _sections(text: str) -> Iterator[tuple[int, int, int, str, int]]:
    """Yield the start, body, end, heading and page of each stretch between headings and pages."""
    start = body = 0
    heading, page, is_headed = "", int("\f" in text), False
    for mark in _MARK.finditer(text):
        found = heading_at(text, mark.start())
        if not found and mark[0] == "#":
            continue
        if text[body : mark.start()].strip():
            yield start, body, mark.start(), heading, page
            start, is_headed = mark.start(), False
        body = (found or mark).end()
        if found:  # one with nothing under it goes with the next
            heading = f"{heading} › {found[2]}"[-LONGEST_HEADING:] if is_headed else found[2]
            is_headed = True
        else:
            page += 1
    yield start, body, len(text), heading, page


def _next_cut(text: str, start: int, end: int) -> int:
    if end - start <= PASSAGE_LENGTH:
        return end
    last = min(start + PASSAGE_LENGTH, end - SHORTEST_PASSAGE)
    for mark in _CUTS:
        if (found := text.rfind(mark, start + SHORTEST_PASSAGE, last)) >= 0:
            return found + 1
    return last


def _is_contents(passage: Passage, headings: Container[str]) -> bool:
    """Tell by the heading, by dot leaders, or by lines that are numbered or are headings too."""
    text = passage.text
    if passage.heading and _CONTENTS.fullmatch(passage.heading) and ". " not in text:
        return True
    if ("...." in text or ". . ." in text) and len(_LEADERS.findall(text)) >= FEWEST_ENTRIES - 1:
        return True
    if text.count("\n") < FEWEST_ENTRIES - 1:
        return False
    lines = [line.lstrip("- ") for line in text.split("\n") if line]
    entries = [
        line for line in lines if len(line) < 100 and (line in headings or _ENTRY.fullmatch(line))
    ]
    return len(entries) >= FEWEST_ENTRIES and 2 * sum(map(len, entries)) >= sum(map(len, lines))
