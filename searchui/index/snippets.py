"""Mark a query's words in texts, and cut snippets around them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from clustering.text import Language
from searchui.index.matches import Match, Scout, find_matches
from searchui.index.profile import Stems

SNIPPET_LENGTH = 240
# A snippet starts with its sentence if that is no further than this before the first match.
LEAD_IN = 90
# Matches are looked for in this many characters of a text.
REACH = 500_000
ELLIPSIS = "…"
_GUESSED_TARGETS = 8
_SLACK = 30  # about a word

Pieces = list[tuple[str, str]]


class Marked(tuple[tuple[str, str], ...]):
    """A text as (piece, kind) pairs, where the kind is "", "match" or "phrase"."""

    @property
    def text(self) -> str:
        return "".join(piece for piece, _ in self)


class Highlighter:
    """Marks `matches`, the query's words and phrases, and `phrases`, those of a category."""

    def __init__(
        self, language: Language, matches: Iterable[Stems], phrases: Iterable[Stems] = ()
    ) -> None:
        self._language = language
        kinds = dict.fromkeys(phrases, "phrase") | dict.fromkeys(matches, "match")
        kinds.pop((), None)
        self._targets, self._kinds = list(kinds), list(kinds.values())

    def mark(self, texts: Sequence[str]) -> list[Marked]:
        """Return the texts whole."""
        found = find_matches([text[:REACH] for text in texts], self._targets, self._language)
        return [
            Marked(self._pieces(text, matches, 0, len(text)))
            for text, matches in zip(texts, found, strict=True)
        ]

    def snippets(self, texts: Sequence[str]) -> list[Marked]:
        """Cut each text where it shows the most of the query, and if it can, of the phrases."""
        snippets = self._best_cuts(texts)
        wanted = [t for t, kind in zip(self._targets, self._kinds, strict=True) if kind == "match"]
        if 0 < len(wanted) < len(self._targets):
            shown = self._count(snippets, wanted)
            short = [row for row, count in enumerate(shown) if count < len(wanted)]
            plain = Highlighter(self._language, wanted).snippets([texts[row] for row in short])
            marked = self.mark([snippet.text for snippet in plain])
            for row, count, snippet in zip(short, self._count(plain, wanted), marked, strict=True):
                if count > shown[row]:
                    snippets[row] = snippet
        return snippets

    def _count(self, snippets: Sequence[Marked], targets: Sequence[Stems]) -> list[int]:
        """Return how many of the targets each snippet shows."""
        found = find_matches([snippet.text for snippet in snippets], targets, self._language)
        return [len({target for _, _, target, _ in matches}) for matches in found]

    def _best_cuts(self, texts: Sequence[str]) -> list[Marked]:
        """Cut each text at the first place that shows the most targets."""
        guesses = list(map(self._guess, texts))
        stretches = [text[start:end] for text, (start, end) in zip(texts, guesses, strict=True)]
        found = find_matches(stretches, self._targets, self._language)
        snippets = {}
        for row, (offset, end) in enumerate(guesses):
            stretch, matches = stretches[row], found[row]
            start = _best_start(stretch, matches, is_opening=not offset)
            fits = end >= len(texts[row]) or start + SNIPPET_LENGTH + _SLACK <= len(stretch)
            if matches and fits:
                snippets[row] = self._cut(stretch, matches, start, offset)

        # Where the guess was wrong, every word has to be read.
        missed = [row for row in range(len(texts)) if row not in snippets]
        found = find_matches([texts[row][:REACH] for row in missed], self._targets, self._language)
        for row, matches in zip(missed, found, strict=True):
            start = _best_start(texts[row], matches, is_opening=True)
            snippets[row] = self._cut(texts[row], matches, start, 0)
        return [snippets[row] for row in range(len(texts))]

    @cached_property
    def _scouts(self) -> list[Scout]:
        return [Scout(target, self._language) for target in self._targets[:_GUESSED_TARGETS]]

    def _guess(self, text: str) -> tuple[int, int]:
        """Return the stretch in which the most targets make their first appearance."""
        hits = [hit for scout in self._scouts if (hit := scout.find(text, REACH)) is not None]
        if not hits:
            return 0, 0
        if hits[1:]:
            # Of two words far apart, the later is likely the rarer, and has the other near again.
            near = ([other for other in hits if 0 <= other - hit < SNIPPET_LENGTH] for hit in hits)
            hits = max(near, key=lambda group: (len(group), min(group)))
        first = min(hits)
        if max(hits) < SNIPPET_LENGTH - 2 * _SLACK:  # the opening will do
            return 0, SNIPPET_LENGTH + _SLACK
        start = text.rfind(" ", 0, first - LEAD_IN) + 1 if first > SNIPPET_LENGTH else 0
        return start, max(hits) + SNIPPET_LENGTH + _SLACK

    def _cut(self, text: str, matches: list[Match], start: int, offset: int) -> Marked:
        end = start + SNIPPET_LENGTH
        if end < len(text) and (space := text.rfind(" ", end - _SLACK, end + 1)) > 0:
            end = space
        pieces = self._pieces(text[:end].replace("\n", " "), matches, start, end)
        if start or offset:
            pieces.insert(0, (f"{ELLIPSIS} ", ""))
        if end < len(text):
            pieces.append((f" {ELLIPSIS}", ""))
        return Marked(pieces)

    def _pieces(self, text: str, matches: list[Match], start: int, end: int) -> Pieces:
        pieces, at = [], start
        for first, last, target, _ in matches:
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


def _best_start(text: str, matches: list[Match], is_opening: bool) -> int:
    if is_opening and matches and matches[-1][1] < SNIPPET_LENGTH - _SLACK:
        return 0
    best, most, possible = 0, 0, len({match[2] for match in matches})
    for at, (first, last, target, sentence) in enumerate(matches):
        if is_opening and not at and last < SNIPPET_LENGTH - _SLACK:
            start = 0
        elif first - sentence <= LEAD_IN:
            start = sentence
        else:
            start = first - LEAD_IN // 2
            start = text.find(" ", start, first) + 1 or start
        if possible == 1:
            return start
        reach = start + SNIPPET_LENGTH - _SLACK
        shown = len({target, *(match[2] for match in matches[at : at + 40] if match[1] <= reach)})
        if shown > most:
            best, most = start, shown
        if most == possible:
            break
    return best
