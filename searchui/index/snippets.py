"""Mark a query's words in texts, and cut snippets around them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from clustering.text import Gap, Language, hash_words
from searchui.index.fields import forms_and_stems
from searchui.index.profile import Stems

SNIPPET_LENGTH = 240
# Most results match early, so a text is read in growing stretches until all the words are seen.
STRETCHES = (SNIPPET_LENGTH + 60, 2_000, 20_000, 1_000_000)
# A snippet starts with its sentence if that is no further than this before the first match.
LEAD_IN = 90
ELLIPSIS = "…"


class Marked(tuple[tuple[str, str], ...]):
    """A text as (piece, kind) pairs, where the kind is "", "match" or "phrase"."""

    @property
    def text(self) -> str:
        return "".join(piece for piece, _ in self)


class _Match(NamedTuple):
    start: int
    end: int
    target: int  # which word or phrase it is
    sentence: int  # where its sentence starts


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
        found = self._find([text[: STRETCHES[-1]] for text in texts])
        return [
            Marked(self._pieces(text, matches, 0, len(text)))
            for text, matches in zip(texts, found, strict=True)
        ]

    def snippets(self, texts: Sequence[str]) -> list[Marked]:
        """Return the first stretch of each text that shows the most of what was asked for."""
        found: list[list[_Match]] = [[] for _ in texts]
        unsettled = list(range(len(texts))) if self._targets else []
        for stretch in STRETCHES:
            heads = [texts[row][:stretch] for row in unsettled]
            for row, matches in zip(unsettled, self._find(heads), strict=True):
                found[row] = matches
            enough = min(len(self._targets), 3) if stretch < STRETCHES[2] else 1
            unsettled = [
                row
                for row in unsettled
                if len(texts[row]) > stretch
                and len({m.target for m in found[row] if m.end < stretch - 60}) < enough
            ]
        return [self._cut(text, matches) for text, matches in zip(texts, found, strict=True)]

    def _find(self, texts: Sequence[str]) -> list[list[_Match]]:
        found: list[list[_Match]] = [[] for _ in texts]
        if not texts or not self._targets:
            return found
        tokens = self._language.scan(texts)
        stems = hash_words(forms_and_stems(tokens.forms(), self._language)[1])[tokens.form]
        rows = []
        for target, phrase in enumerate(self._targets):
            first, *others = hash_words(phrase)
            at = np.flatnonzero(stems[: len(stems) - len(others)] == first)
            for offset, stem in enumerate(others, 1):
                at = at[stems[at + offset] == stem]
            rows.append(np.column_stack((at, at + len(others), np.full(len(at), target))))
        firsts, lasts, targets = np.concatenate(rows).T
        owners = tokens.bounds.searchsorted(firsts, "right") - 1
        sentences = np.flatnonzero(tokens.gap == Gap.STOP)
        begun = tokens.start[sentences[sentences.searchsorted(firsts, "right") - 1]]
        table = np.column_stack((owners, tokens.start[firsts], tokens.end[lasts], targets, begun))
        order = np.lexsort((-lasts, firsts))
        for owner, *match in table[order[(lasts < tokens.bounds[owners + 1])[order]]].tolist():
            found[owner].append(_Match(*match))
        return found

    def _cut(self, text: str, matches: list[_Match]) -> Marked:
        start = _best_start(text, matches)
        end = start + SNIPPET_LENGTH
        if end < len(text):
            space = text.rfind(" ", end - 40, end + 1)
            end = space if space > 0 else end
        pieces = self._pieces(text, matches, start, end)
        pieces = [(piece.replace("\n", " "), kind) for piece, kind in pieces]
        before = [(f"{ELLIPSIS} ", "")] if start else []
        after = [(f" {ELLIPSIS}", "")] if end < len(text) else []
        return Marked(before + pieces + after)

    def _pieces(
        self, text: str, matches: list[_Match], start: int, end: int
    ) -> list[tuple[str, str]]:
        pieces, at = [], start
        for match in matches:
            if match.start >= end:
                break
            if match.start >= at:
                pieces.append((text[at : match.start], ""))
                at = min(match.end, end)
                pieces.append((text[match.start : at], self._kinds[match.target]))
        pieces.append((text[at:end], ""))
        return [piece for piece in pieces if piece[0]]


def _best_start(text: str, matches: list[_Match]) -> int:
    best, most, possible = 0, 0, len({match.target for match in matches})
    for at, match in enumerate(matches):
        if most == possible:
            break
        if match.end < SNIPPET_LENGTH - 40 and not at:
            start = 0
        elif match.start - match.sentence <= LEAD_IN:
            start = match.sentence
        else:
            start = match.start - LEAD_IN // 2
            start = text.find(" ", start, match.start) + 1 or start
        reach = start + SNIPPET_LENGTH - 20
        shown = len({m.target for m in matches[at : at + 40] if m.end <= reach} | {match.target})
        if shown > most:
            best, most = start, shown
    return best
