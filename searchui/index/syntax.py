"""Read what a person typed. Whatever is not clearly an operator is text.

From loosest to tightest: words side by side, OR, AND, then NOT, "-" and "+". Brackets left open
are closed, and operators with nothing to work on are dropped.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from searchui.errors import UserError
from searchui.index.fields import plain_name

MAX_LENGTH = 2000
MAX_NESTING = 12


@dataclass(frozen=True)
class Typed:
    """A quoted phrase, a range, or a run of characters without a space."""

    text: str
    field: str | None
    quoted: bool
    start: int  # in the query


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class Compound:
    operator: str  # "AND", "OR", or "" for parts that merely stand side by side
    parts: tuple["Node", ...]


Node = Typed | Not | Compound


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


# One character for one, so that places in the query stay true.
_PLAIN = str.maketrans(
    dict.fromkeys("“”„‟«»″＂「」『』〝〞〟", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys(map(chr, range(32)), " ")
    | {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
)
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3})")
_TOKEN = re.compile(
    r"""
      (?P<phrase>(?<![0-9])"[^"]*")(?:[~^][0-9.]+)?
    | (?P<open>\()
    | (?P<close>\))(?:\^[0-9.]+)?
    | (?P<operator>AND|OR|NOT)(?![^\s()"])
    | (?<![^\s(:\u200b])(?P<sign>[-+])(?=[\w"(])
    | (?P<text>[^\s()"]+)
    """,
    re.VERBOSE,
)
_FIELD = re.compile(r'([^\s()":]+):(?=[^\s)])')
_COMPARISON = re.compile(
    r"""([^\s()":<>=]+)(?:: *| *(?=[<>=]))([<>]?=? *-?[0-9][0-9.,'/-]*)(?![^\s)])"""
)
_BRACKETED_RANGE = re.compile(r"[\[{][^\[\]{}]*[\]}]")
_RUN = re.compile(r'(?![-+][^0-9.])[^\s()"]+')
# Other engines' boosts and fuzziness. "x^2" and "10^6" are text.
_FOREIGN_SUFFIX = re.compile(r"(?<=[^\W\d]{3})[~^][0-9.]*$")


def parse(query: str, kinds: Mapping[str, str]) -> Compound:
    """Parse a query. `kinds` gives the type of each field, by its plain name."""
    if len(query) > MAX_LENGTH:
        raise UserError(f"The query is too long: the limit is {MAX_LENGTH:,} characters.")
    tokens = list(_tokens(_THOUSANDS_SPACE.sub("'", query.translate(_PLAIN)), kinds))
    if not any(token.kind in ("text", "phrase") for token in tokens):
        return Compound("", tuple(Typed(token.text, None, False, token.start) for token in tokens))
    return _QueryParser(tokens).sequence(None, 0)


def _tokens(query: str, kinds: Mapping[str, str]) -> Iterator[_Token]:
    at = 0
    while match := _TOKEN.search(query, at):
        kind, start, at = str(match.lastgroup), match.start(), match.end()
        named = _FIELD.match(query, start) if kind == "text" else None
        if kind == "text" and (compared := _comparison(query, start, kinds)):
            yield _Token("field", plain_name(compared[1]), start)
            yield _Token("text", compared[2], compared.start(2))
            at = compared.end()
        elif named and plain_name(named[1]) in kinds:
            yield _Token("field", plain_name(named[1]), start)
            at = named.end()
            if value := _BRACKETED_RANGE.match(query, at) or _RUN.match(query, at):
                yield _Token("text", value[0], at)
                at = value.end()
        elif kind == "phrase":
            yield _Token(kind, match[kind][1:-1], start + 1)
        elif kind == "text":
            yield _Token(kind, _FOREIGN_SUFFIX.sub("", match[kind]), start)
        else:
            yield _Token(match[kind], match[kind], start)


def _comparison(query: str, start: int, kinds: Mapping[str, str]) -> re.Match[str] | None:
    """Read "pages: 12" or "date > 2020", but not the "date: 12 May" of a pasted text."""
    if match := _COMPARISON.match(query, start):
        kind = kinds.get(plain_name(match[1]))
        if kind == "number" or (kind == "date" and re.match("[^0-9]*[0-9]{4}", match[2])):
            return match
    return None


class _QueryParser:
    def __init__(self, tokens: list[_Token]) -> None:
        self._ahead = tokens[::-1]

    def sequence(self, field: str | None, depth: int) -> Compound:
        if depth > MAX_NESTING:
            raise UserError(f"The query has too many brackets: they may nest {MAX_NESTING} deep.")
        parts: list[Node] = []
        while self._ahead:
            if self._take(")"):
                if depth:
                    break
            elif (
                isinstance(part := self._joined("OR", field, depth), Compound) and not part.operator
            ):
                parts.extend(part.parts)
            elif part:
                parts.append(part)
        return Compound("", tuple(parts))

    def _joined(self, operator: str, field: str | None, depth: int) -> Node | None:
        parts = []
        while True:
            tighter = operator == "OR"
            part = self._joined("AND", field, depth) if tighter else self._signed(field, depth)
            if part:
                parts.append(part)
            if not self._take(operator):
                return (
                    Compound(operator, tuple(parts)) if len(parts) > 1 else next(iter(parts), None)
                )

    def _signed(self, field: str | None, depth: int) -> Node | None:
        negated = required = False
        while token := self._take("NOT", "-", "+", "field"):
            if token.kind == "field":
                field = token.text
            else:
                negated, required = negated ^ (token.kind != "+"), True
        part: Node
        if token := self._take("text", "phrase"):
            part = Typed(token.text, field, token.kind == "phrase", token.start)
        elif self._take("(") and (group := self.sequence(field, depth + 1)).parts:
            part = group
        else:
            return None
        return Not(part) if negated else Compound("AND", (part,)) if required else part

    def _take(self, *kinds: str) -> _Token | None:
        return self._ahead.pop() if self._ahead and self._ahead[-1].kind in kinds else None


def quote(phrase: str) -> str:
    """Return a query for exactly these words, whatever characters they hold."""
    return '"{}"'.format(" ".join(phrase.translate(_PLAIN).replace('"', " ").split()))
