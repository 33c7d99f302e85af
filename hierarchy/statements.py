"""What the collection itself says: "X is a Y", "Y such as X", "X and other Y", "In Y, X is".

Each word becomes one letter, its class or its cue, and regular expressions run over the letters.
The lists of examples follow Hearst, "Automatic Acquisition of Hyponyms from Large Text Corpora".
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from clustering.text import Gap
from clustering.text.word_classes import ADJECTIVE, FUNCTION, NAME, NOUN, VERB
from hierarchy.text import shifted
from hierarchy.words import Words

MAX_TITLE_WORDS = 5


class Reason(IntEnum):
    """How the text says that one term falls under another."""

    TITLE = 0  # a document opens by defining its title
    ASIDE = 1  # a later noun of that definition: "a poet and playwright"
    SENTENCE = 2
    EXAMPLE = 3
    FIELD = 4
    HEAD = 5  # "solar system" under "system"


Span = tuple[int, int]  # words, the end excluded


class Statement(NamedTuple):
    narrower: Span
    broader: Span
    reason: Reason


# Capitals and # are the classes of `clustering.text.word_classes`. The cues are:
#   d "the"   a "an"   c "is"   o "of"   i "in"   & "and"   s "such as"   t "and other"   k "kind"
# A comma is a pause, a full stop ends a sentence, and ^ opens a body.
_MODIFIERS = r"(?:[AGR#][,&]{0,2}|P(?=[AG])){0,8}"
# By whether the language puts a phrase's head last.
_PHRASES = {
    True: rf"{_MODIFIERS}(?:[NP]{{1,2}}A{{1,2}}(?=[NP]))?[NP]{{1,4}}",
    False: r"[AR#]{0,3}[NP]{1,3}(?:o[NP]|A){0,3}",
}


def find_statements(words: Words) -> list[Statement]:
    """Return the statements of a text, as spans of its words."""
    if not words.grammar.copulas:
        return []
    reader = _Reader(words)
    return [*reader.titles(), *reader.sentences(), *reader.examples()]


class _Reader:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.is_article = words.among(words.grammar.definite)
        self.letters, self.word_at = _spell_out(words)
        phrase = self.phrase = _PHRASES[words.grammar.head_last]
        self.items = re.compile(phrase)
        lead_in = rf"R?(?:[a#]o)?(?P<article>[ad]?)(?:{_MODIFIERS}[NP]?(?:k&)?ko[adx]?#?o?){{0,2}}"
        # "Was named best picture" is no definition.
        self.predicate = (
            rf"c+(?!R?G){lead_in}(?P<kind>{phrase})(?P<more>(?:(?:,&?|&){phrase}){{0,4}})"
        )

    def titles(self) -> Iterator[Statement]:
        text = self.words.text
        stem = text.forms["stem"]
        field = rf"(?:id?(?P<field>{self.phrase})(?:&{self.phrase})?,)?"
        opening = rf"\^{field}(?P<subject>(?:[^c.^]|(?<=P)\.){{1,45}}+)(?:{self.predicate})?"
        for match in re.finditer(opening, self.letters):
            document = text.document[self.word_at[match.start()]]
            start, end = int(text.bounds[document]), int(text.bodies[document])
            if end - start > 1 and self.is_article[start] and not text.capital[start + 1]:
                start += 1  # "The arts", but "The Beatles"
            title = start, end
            named = set(stem[text.form[start:end]].tolist())
            subject = stem[text.form[slice(*self._span(*match.span("subject")))]].tolist()
            if not 0 < end - start <= MAX_TITLE_WORDS or 2 * len(named - set(subject)) > len(named):
                continue
            if VERB in self.words.kind[start + 1 : end]:  # a headline
                continue
            if match["field"]:
                yield Statement(title, self._span(*match.span("field")), Reason.FIELD)
            if match["kind"]:
                yield Statement(title, self._span(*match.span("kind")), Reason.TITLE)
                for other in self._list(*match.span("more")):
                    yield Statement(title, other, Reason.ASIDE)

    def sentences(self) -> Iterator[Statement]:
        # "The city is a port" speaks of one city, where "a city is" speaks of all.
        article = "a?" if self.words.grammar.head_last else "[ad]"
        pattern = rf"[.^]{article}(?P<subject>{self.phrase}){self.predicate}"
        for match in re.finditer(pattern, self.letters):
            if match["article"] != "d":
                spans = (self._span(*match.span(group)) for group in ("subject", "kind"))
                yield Statement(next(spans), next(spans), Reason.SENTENCE)

    def examples(self) -> Iterator[Statement]:
        listing = rf"[ad]?{self.phrase}(?:(?:,&?|&)[ad]?{self.phrase}){{0,8}}"
        # Searching outwards from the cue is far quicker than trying a phrase at every word.
        after, before = re.compile(listing), re.compile(rf"({listing}),?$")
        last = re.compile(rf"({self.phrase}),?$")
        for cue in re.finditer("s+|t+", self.letters):
            window = (max(cue.start() - 16, 0), cue.start())
            if cue[0][0] == "s":
                kind = last.search(self.letters, *window)
                items = after.match(self.letters, cue.end())
            else:
                kind = self.items.match(self.letters, cue.end())
                items = before.search(self.letters, *window)
            if kind and items:
                broader = self._span(*kind.span(kind.lastindex or 0))
                # After a singular, "including" brings parts: "a site including news".
                if cue[0] == "s" and self._is_singular(broader):
                    continue
                for item in self._list(*items.span()):
                    yield Statement(item, broader, Reason.EXAMPLE)

    def _is_singular(self, phrase: Span) -> bool:
        head = phrase[1] - 1 if self.words.grammar.head_last else phrase[0]
        return bool(self.words.is_base[self.words.text.form[head]])

    def _list(self, start: int, end: int) -> list[Span]:
        return [self._span(*item.span()) for item in self.items.finditer(self.letters, start, end)]

    def _span(self, start: int, end: int) -> Span:
        return int(self.word_at[start]), int(self.word_at[end - 1]) + 1


def _spell_out(words: Words) -> tuple[str, np.ndarray]:
    """Return the text as letters, and the word that each letter stands for or before."""
    grammar, text = words.grammar, words.text
    letter = words.kind.copy()
    if grammar.head_last:  # "water-soluble" and "world's" only describe the noun that follows
        describes = shifted(text.gap == Gap.JOINED, 1) | words.possessive & (letter != FUNCTION)
        letter[describes] = ADJECTIVE
    of = words.among(grammar.of)
    plain = letter != ADJECTIVE
    for symbol, cues in (
        ("d", grammar.definite),
        ("a", grammar.indefinite),
        ("c", grammar.copulas),
        ("i", grammar.within),
        ("&", grammar.conjunctions),
        ("s", grammar.such_as),
        ("t", grammar.and_other),
    ):
        letter[words.among(cues) & plain] = ord(symbol)
    letter[of] = ord("o")
    kind_of = words.forms_of(grammar.kinds) & shifted(of, 1) & np.isin(letter, (NOUN, NAME))
    letter[kind_of] = ord("k")

    mark = np.array([0, 0, ord(","), ord(".")], np.uint8)[text.gap]
    mark[text.bodies[text.bodies < text.bounds[1:]]] = ord("^")
    both = np.column_stack((mark, letter)).ravel()
    word_at = np.repeat(np.arange(len(letter), dtype=np.int32), 1 + (mark > 0))
    return both[both > 0].tobytes().decode("ascii"), word_at
