"""Find a PDF's paragraphs, headings and lists, from the sizes and places of its lines."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from searchui.ingest.formats import outline
from searchui.ingest.formats.hyphens import SPLIT
from searchui.ingest.formats.pdf_page import Line

_BULLET = re.compile("[•◦▪■●○‣⁃\uf0b7\uf0a7] *|[-–] +")  # Word's are in the private area
_SENTENCE_ENDS = tuple('.:!?。؟”"')
_LARGER = 1.15  # times the body's size, from which a line is a heading
_WIDER = 1.15  # times the usual step from line to line, from which a paragraph starts
_TIGHTEST_STEP = 1.2  # times the size: single spacing
_FULL = 0.7  # of a page's long lines, from which a line ended for want of room
_HEADING_LINES, _HEADING_CHARACTERS = 3, 200


def page_texts(pages: list[list[Line]]) -> Iterator[str]:
    sizes: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    steps = Counter(
        round(above.y - line.y)
        for lines in pages
        for above, line in pairwise(lines)
        if above.size == line.size == body and above.y - line.y > body
    )
    # Where paragraphs are short, the step between them is the commonest. The lines' is the least.
    usual = [step for step, count in steps.items() if 4 * count >= max(steps.values())]
    spacing = max(min(usual, default=0) / (body or 1), _TIGHTEST_STEP)
    grouped = [list(_paragraphs(lines, spacing)) for lines in pages]
    used = {p[0].size for page in grouped for p in page if _is_heading(p, body)}
    levels = {size: level for level, size in enumerate(sorted(used, reverse=True), 1)}
    for lines, page in zip(pages, grouped, strict=True):
        lengths = sorted(len(line.text) for line in lines) or [0]
        full = _FULL * lengths[len(lengths) * 9 // 10]
        yield outline.paragraphs(
            outline.heading(levels[p[0].size]) + _joined(p, 0).replace("\n", " ")
            if _is_heading(p, body)
            else outline.unmarked(_joined(p, full))
            for p in page
        )


def _paragraphs(lines: list[Line], spacing: float) -> Iterator[list[Line]]:
    start = 0
    for index, (above, line) in enumerate(pairwise(lines), 1):
        step, size = above.y - line.y, max(above.size, line.size)
        is_apart = step > _WIDER * spacing * size or size > _LARGER * min(above.size, line.size)
        # An indented line or a new column starts a paragraph only after a sentence.
        has_moved = line.x > above.x + size / 2 or step < -size
        is_next = is_apart or (has_moved and above.text.endswith(_SENTENCE_ENDS))
        if is_next and not above.text.endswith(SPLIT):
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]


def _is_heading(paragraph: list[Line], body: float) -> bool:
    if paragraph[0].size < _LARGER * body or len(paragraph) > _HEADING_LINES:
        return False
    text = " ".join(line.text for line in paragraph)
    is_entry = ". . ." in text or "...." in text or _BULLET.match(text)
    return len(text) < _HEADING_CHARACTERS and sum(map(str.isalpha, text)) > 1 and not is_entry


def _joined(paragraph: list[Line], full: float) -> str:
    """Keep the line breaks that were meant, as in a listing, a table or an address."""
    parts: list[str] = []
    gap = ""
    for line in paragraph:
        bullet = _BULLET.match(line.text)
        if bullet and bullet.end() < len(line.text):
            parts += ["\n" * bool(parts), outline.ITEM, line.text[bullet.end() :]]
        else:
            parts += [gap, line.text]
        is_wrapped = len(line.text) >= full and not line.text[-1].isdigit()
        gap = "" if line.text.endswith(SPLIT) else " " if is_wrapped else "\n"
    return "".join(parts)
