"""A document as it is read: in parts, opened at the match in its best passage."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.safestring import SafeString

from searchui.index.matches import Match, find_matches
from searchui.index.outline import Cut, cut_passages
from searchui.index.passages import best_of
from searchui.index.planning import Plan
from searchui.index.profile import Profile
from searchui.index.snippets import Highlighter
from searchui.search.layout import Marker, lay_out

# A part ends at the first heading or page after this many characters, or at twice as many.
PART_LENGTH = 20_000


class TextPart(NamedTuple):
    number: int  # from 1
    start: int
    heading: str
    page: int


@dataclass(frozen=True)
class OpenText:
    parts: list[TextPart]
    part: TextPart
    html: SafeString
    matches: int  # in the whole text
    match: int  # the current one, from 1; or 0 for none
    # The nearest matches, which go round at the ends. 0 if there is none.
    previous: int
    following: int


def open_text(text: str, asked: Plan, profile: Profile, part: int = 0, match: int = 0) -> OpenText:
    """Open a text at a part, or else at a match, or else where it best answers the query."""
    cuts, targets = cut_passages(text), asked.targets(profile)
    every = dict.fromkeys(asked.highlights, 1.0) | dict(targets)
    [found] = find_matches([text], list(every), profile.language)
    marked = _apart([each for each in found if each.target < len(asked.highlights)])
    parts, starts = _parts(cuts), [each.start for each in marked]

    if part or not marked:
        shown, match = parts[min(max(part, 1), len(parts)) - 1], 0
    else:
        if not match:
            [best] = best_of([cuts], [found], list(every.values()))
            inside = marked[bisect_left(starts, best.start) : bisect_left(starts, best.end)]
            snippet = Highlighter(profile.language, asked.highlights).best_start(text, inside)
            match = bisect_left(starts, max(snippet, best.start)) + 1
        match = min(match, len(marked))
        shown = parts[bisect_right(parts, starts[match - 1], key=lambda each: each.start) - 1]

    end = parts[shown.number].start if shown.number < len(parts) else len(text)
    html = lay_out(Marker(text, marked, match), shown.start, end)
    before = match - 1 if match else bisect_left(starts, shown.start)
    previous = before or len(marked)
    following = (match or before) % len(marked) + 1 if marked else 0
    return OpenText(parts, shown, html, len(marked), match, previous, following)


def _apart(matches: Sequence[Match]) -> list[Match]:
    """Leave out each match that begins inside an earlier one."""
    kept: list[Match] = []
    for match in matches:
        if not kept or match.start >= kept[-1].end:
            kept.append(match)
    return kept


def _parts(cuts: Sequence[Cut]) -> list[TextPart]:
    parts: list[TextPart] = []
    last_start = cuts[-1].passage.end - PART_LENGTH // 4  # no part is a mere remainder
    for passage, body, _ in cuts:
        length = PART_LENGTH if body > passage.start else 2 * PART_LENGTH
        if not parts or parts[-1].start + length <= passage.start <= last_start:
            parts.append(TextPart(len(parts) + 1, passage.start, passage.heading, passage.page))
    return parts
