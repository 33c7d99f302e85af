"""Mark a query's words in texts, and cut snippets around them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clustering.text import Language
from searchui.index.kept import BestPassage
from searchui.index.matches import STRETCH, Match, find_matches
from searchui.index.profile import Stems

SNIPPET_LENGTH = 240
# A snippet starts with its sentence if that is no further than this before the first match.
LEAD_IN = 90
ELLIPSIS = "…"
_SLACK = 30  # about a word
_MATCHES_IN_VIEW = 40  # more than a snippet has room for
_BEFORE, _AFTER = (f"{ELLIPSIS} ", ""), (f" {ELLIPSIS}", "")
_LAST_SENTENCE_END = re.compile(r".*(?:[.!?][\"”’)]?\s+|[。！？]|\n\n\s*)", re.DOTALL)

Pieces = list[tuple[str, str]]


class Marked(tuple[tuple[str, str], ...]):
    """A text as (piece, kind) pairs, where the kind is "", "match" or "phrase"."""

    __slots__ = ()

    @property
    def text(self) -> str:
        return "".join([piece for piece, _ in self])


NO_TEXT = Marked()


class Excerpt(NamedTuple):
    """What a result shows of its document."""

    title: Marked
    heading: Marked
    snippet: Marked


class Highlighter:
    """Marks `matches`, the query's words and phrases, and `phrases`, those of a category."""

    def __init__(
        self, language: Language, matches: Iterable[Stems], phrases: Iterable[Stems] = ()
    ) -> None:
        self._language = language
        kinds = dict.fromkeys(phrases, "phrase") | dict.fromkeys(matches, "match")
        kinds.pop((), None)
        self.targets, self._kinds = list(kinds), list(kinds.values())
        # A phrase never takes the place of one of the query's words in a snippet.
        self._worths = [len(kinds) if kind == "match" else 1 for kind in self._kinds]

    def mark(self, texts: Sequence[str]) -> list[Marked]:
        """Return the texts whole."""
        return list(map(self._whole, texts, self.find(texts)))

    def snippets(self, texts: Sequence[str]) -> list[Marked]:
        """Cut each text at the first place that shows the most of what was asked for."""
        texts = [text[:STRETCH] for text in texts]
        return list(map(self._snippet, texts, self.find(texts)))

    def excerpts(self, titles: Sequence[str], found: Sequence[BestPassage]) -> list[Excerpt]:
        """Mark each title and its passage's heading, and cut a snippet from the passage."""
        unread = [each.passage.heading for each in found if each.passage.heading]
        for title, each in zip(titles, found, strict=True):
            if each.in_text is None:
                unread += title, each.passage.text
        read, excerpts = dict(zip(unread, self.find(unread), strict=True)), []
        for title, (passage, in_title, in_text) in zip(titles, found, strict=True):
            if in_title is None or in_text is None:
                in_title, in_text = read[title], read[passage.text]
            heading = NO_TEXT
            snippet = self._snippet(
                passage.text, in_text, passage.start > 0 and not passage.heading
            )
            if passage.heading:
                heading = self._whole(passage.heading, in_heading := read[passage.heading])
                if in_heading and not in_text:
                    snippet = Marked((*heading, (": ", ""), *snippet)) if snippet else heading
            excerpts.append(Excerpt(self._whole(title, in_title), heading, snippet))
        return excerpts

    def find(self, texts: Sequence[str]) -> list[list[Match]]:
        return find_matches(texts, self.targets, self._language)

    def best_start(self, text: str, matches: Sequence[Match]) -> int:
        """Return where a snippet should begin. The opening does if it shows as much as any."""
        if not matches or matches[-1].end < SNIPPET_LENGTH - _SLACK:
            return 0
        if len(self.targets) == 1 and matches[0].end < SNIPPET_LENGTH - _SLACK:
            return 0
        best, most, possible = 0, 0, {match.target for match in matches}
        for at, match in enumerate(matches):
            if not at and match.end < SNIPPET_LENGTH - _SLACK:
                start = 0
            elif ended := _LAST_SENTENCE_END.match(
                text, max(match.start - LEAD_IN, 0), match.start
            ):
                start = ended.end()
            elif match.start <= LEAD_IN:
                start = 0
            else:
                start = match.start - LEAD_IN // 2
                start = text.find(" ", start, match.start) + 1 or start
            if len(possible) == 1:
                return start
            reach, following = start + SNIPPET_LENGTH - _SLACK, matches[at : at + _MATCHES_IN_VIEW]
            shown = {match.target, *(other.target for other in following if other.end <= reach)}
            if shown == possible:
                return start
            if (worth := sum(self._worths[target] for target in shown)) > most:
                best, most = start, worth
        return best

    def _whole(self, text: str, matches: list[Match]) -> Marked:
        if not matches:
            return Marked(((text, ""),)) if text else NO_TEXT
        return Marked(self._pieces(text, matches, 0, len(text)))

    def _snippet(self, text: str, matches: list[Match], follows: bool = False) -> Marked:
        start = self.best_start(text, matches)
        end = start + SNIPPET_LENGTH
        if end < len(text) and (space := text.rfind(" ", end - _SLACK, end + 1)) > 0:
            end = space
        pieces = self._pieces(text[:end].replace("\n", " "), matches, start, end)
        if start or follows:
            pieces.insert(0, _BEFORE)
        if end < len(text):
            pieces.append(_AFTER)
        return Marked(pieces)

    def _pieces(self, text: str, matches: list[Match], start: int, end: int) -> Pieces:
        pieces, at = [], start
        for first, last, target in matches:
            if first >= end:
                break
            if first > at:
                pieces.append((text[at:first], ""))
            if first >= at:
                pieces.append((text[first:last], self._kinds[target]))
                at = last
        if rest := text[at:end]:
            pieces.append((rest, ""))
        return pieces
