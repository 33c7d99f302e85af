"""A caller's lists of words and labels to leave out, in Carrot2's three notations.

The patterns are a stranger's, so compiling and matching them share one allowance of time.
"""

import math
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import regex

from searchui.errors import UserError

SECONDS = 2.0
PATTERN_CHARACTERS = 10_000
# `regex` compiles a repeat by copying what is repeated, and no timeout covers that.
UNROLLED_CHARACTERS = 500_000

_QUOTED_OR_ESCAPED = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.DOTALL)
# Recursion, comments and free spacing would hide a pattern's cost from `_unrolled_length`.
_UNSUPPORTED_GROUP = re.compile(r"\(\?(?![:=!><]|[imsu-]+[:)])")
_REPEAT = re.compile(r"(\)?)(?:\+|\{(\d+))")
_GLOB_PART = re.compile(
    r"""\s*+(?: (?P<wildcard> [*+]\?? | \? )
              | (?P<quote> ["'] ) (?P<verbatim> (?: \\. | (?!(?P=quote)) [^\\] )*+ ) (?P=quote)
              | (?P<word> (?![?+']) (?: \\. | [^\s"*\\] )++ )
            ) (?!\S)""",
    re.VERBOSE,
)


class Allowance:
    """What one request may still spend on its patterns."""

    def __init__(self) -> None:
        self.seconds, self.characters = SECONDS, UNROLLED_CHARACTERS

    def timed(self, items: Iterable) -> Iterator:
        """Yield the items, charging the processor time that the loop's body takes."""
        for item in items:
            start = time.thread_time()
            try:
                yield item
            finally:
                self.seconds -= time.thread_time() - start
            if self.seconds <= 0:
                raise _too_slow()


class Dictionary:
    """Call it with a word or a label to learn whether any entry matches."""

    def __init__(self, groups: Sequence[Mapping[str, list[str]]], allowance: Allowance) -> None:
        def entries(kind: str) -> dict[str, None]:
            return dict.fromkeys(chain.from_iterable(group.get(kind, ()) for group in groups))

        self._allowance = allowance
        self._exact = entries("exact")
        self._expressions = [_compile(p, allowance) for p in allowance.timed(entries("regexp"))]
        # A glob is filed under one of its words, so that a long list costs little.
        self._globs: dict[str, list[list[_Part]]] = defaultdict(list)
        for glob in map(_parse_glob, allowance.timed(entries("glob"))):
            if word := next((part.text for part in glob if part.kind != "wildcard"), None):
                self._globs[word.lower()].append(glob)

    def __call__(self, text: str) -> bool:
        if text in self._exact:
            return True
        words, timed = text.split(), self._allowance.timed
        globs = (glob for word in words for glob in self._globs.get(word.lower(), ()))
        return any(_glob_matches(glob, words) for glob in timed(globs)) or any(
            self._finds(expression, text) for expression in timed(self._expressions)
        )

    def _finds(self, expression: regex.Pattern, text: str) -> bool:
        try:
            return bool(expression.search(text, timeout=max(self._allowance.seconds, 0.001)))
        except (TimeoutError, MemoryError) as error:
            raise _too_slow() from error


def _too_slow() -> UserError:
    return UserError(f"The dictionaries' patterns took more than their limit of {SECONDS:g} s.")


def _compile(pattern: str, allowance: Allowance) -> regex.Pattern:
    """Compile a regular expression in Java's syntax."""
    _check_length(pattern)
    translated = _QUOTED_OR_ESCAPED.sub(
        lambda m: m[0] if m[1] is None else re.escape(m[1]), pattern
    )
    structure = _QUOTED_OR_ESCAPED.sub("e", translated)
    try:
        if _UNSUPPORTED_GROUP.search(structure):
            raise ValueError("of the flags, only i, m, s and u are supported")
        allowance.characters -= _unrolled_length(structure)
        if allowance.characters < 0:
            raise ValueError("the patterns are too large once their repeats are written out")
        # Version 1 has Java's set operations; its full case folding is not Java's, and is costly.
        return regex.compile(f"(?-f){translated}", regex.VERSION1, cache_pattern=False)
    # `regex` reports some malformed patterns with the errors of its own internals.
    except Exception as error:
        reason = getattr(error, "msg", error)
        raise UserError(f"Cannot use the regular expression {pattern[:100]}: {reason}.") from error


def _unrolled_length(structure: str) -> int:
    """Bound the compiled size from above, as if every repeated group enclosed all the others."""
    repeats = [(group, int(least or 1) + 1) for group, least in _REPEAT.findall(structure)]
    group_copies = math.prod(copies for group, copies in repeats if group)
    letter_copies = max((copies for group, copies in repeats if not group), default=1)
    return len(structure) * group_copies * letter_copies


def _check_length(pattern: str) -> None:
    if len(pattern) > PATTERN_CHARACTERS:
        raise UserError(f"A pattern may have at most {PATTERN_CHARACTERS:,} characters.")


class _Part(NamedTuple):
    kind: str  # wildcard, verbatim or word
    text: str


def _parse_glob(glob: str) -> list[_Part]:
    """Return the glob's parts, or none for an invalid one, which Carrot2 ignores too."""
    _check_length(glob)
    parts, position, end = [], 0, len(glob.rstrip())
    while position < end:
        match = _GLOB_PART.match(glob, position)
        if not match or not match.lastgroup:
            return []
        parts.append(_Part(match.lastgroup, re.sub(r"\\(.)", r"\1", match[match.lastgroup])))
        position = match.end()
    return parts


def _glob_matches(glob: list[_Part], words: list[str]) -> bool:
    """Follow every way of matching at once, so that no glob backtracks."""
    reached = {0}
    for kind, text in glob:
        if kind == "verbatim":
            reached = {at + 1 for at in reached if words[at : at + 1] == [text]}
        elif kind == "word":
            inside = reached - {len(words)}
            reached = {at + 1 for at in inside if words[at].lower() == text.lower()}
        elif text == "?":
            reached = {at + 1 for at in reached if at < len(words)}
        else:
            reached = set(range(min(reached) + text.startswith("+"), len(words) + 1))
        if not reached:
            return False
    return len(words) in reached
