"""A finished hierarchy: plain arrays that can be stored without pickling."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from clustering.arrays import dump_arrays, load_arrays, pack_texts, unpack_texts
from clustering.text import Document, analyze, fold, get_language
from hierarchy.lexicon import LemmaTrie

_ENDS, _FIGURES = ("term", "concept"), ("coverage", "stability", "score")


@dataclass(frozen=True)
class Hierarchy:
    """Terms, most widely used first, and every direct link between them, best first."""

    names: list[str]
    aliases: list[tuple[str, ...]]  # for each term: its abbreviation, and other spacings
    documents: np.ndarray  # (terms,) how many of the documents read mention each
    ranks: np.ndarray  # (terms,) validity ranks; 0 for a term outside the matrix
    links: np.ndarray  # of links.LINK, with no cycle
    subjects: np.ndarray  # the top terms
    related: np.ndarray  # (pairs, 2) linked both ways by the bootstrap
    rounds: int  # of the bootstrap
    size: int  # documents read
    language: str
    lexicon: LemmaTrie
    hidden: frozenset[int] = frozenset()  # by an editor
    raised: frozenset[int] = frozenset()  # to the top, since all above them is hidden

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each folded name and alias."""
        others = {
            fold(name): term
            for term, aliases in enumerate(self.aliases)
            if aliases
            # The last are the words of a search for any of them.
            for name in (*aliases, " ".join(self.spellings(term)))
        }
        return others | {fold(name): term for term, name in enumerate(self.names)}

    def spellings(self, term: int) -> tuple[str, ...]:
        """Return a term's name and its aliases."""
        return self.names[term], *self.aliases[term]

    def find(self, phrase: str) -> int | None:
        """Return the term that a phrase is, in any of its forms: "The rivers" is "river"."""
        key = fold(" ".join(phrase.split()))
        term = self.numbers[key] if key in self.numbers else self._find_by_words(phrase)
        if term is not None and self.names[term].isupper() and not phrase.isupper():
            plain = self._find_by_words(phrase)  # "aids" is "aid", if that is a term
            term = term if plain is None else plain
        if term is None and key.endswith("s"):  # a plural that the collection never uses
            stems = get_language(self.language).stems
            alike = (each for each in (key[:-1], key[:-2]) if stems([each]) == stems([key]))
            term = next((self.numbers[each] for each in alike if each in self.numbers), None)
        return None if term in self.hidden else term

    def _find_by_words(self, phrase: str) -> int | None:
        analysis = analyze([Document(phrase)], get_language(self.language))
        content = np.flatnonzero(~analysis.words["stop"])
        if not len(content):
            return None
        terms, start, length = self.lexicon.scan(analysis)
        whole = terms[(start <= content[0]) & (start + length > content[-1])]
        return int(whole[-1]) if len(whole) else None

    def as_dicts(self, links: np.ndarray) -> list[dict[str, Any]]:
        """Return LINKs as the command, the API and the exports give them."""
        columns = {key: [self.names[term] for term in links[key].tolist()] for key in _ENDS}
        columns |= {key: links[key].astype(float).round(4).tolist() for key in _FIGURES}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def related_to(self, term: int) -> list[int]:
        """Return the terms that are as often above this one as below it."""
        return (self.related[(self.related == term).any(axis=1)].sum(axis=1) - term).tolist()

    def links_of(self, term: int) -> np.ndarray:
        """Return the links above and below a term, best first."""
        lower, upper = self._ends
        return self.links[np.flatnonzero((lower == term) | (upper == term))]

    @cached_property
    def _ends(self) -> np.ndarray:
        """Each search scans these, which is quicker outside their records."""
        return np.array([self.links["term"], self.links["concept"]])

    def is_related(self, links: np.ndarray) -> np.ndarray:
        """Tell which links join a related pair."""
        pairs = np.sort([links["term"], links["concept"]], axis=0).T
        scale = np.array([len(self.names), 1])
        return np.isin(pairs @ scale, self.related @ scale)

    def dump(self) -> bytes:
        """Return an .npz file for `load`."""
        names = pack_texts(["\t".join(self.spellings(term)) for term in range(len(self.names))])
        plain = ("documents", "ranks", "links", "subjects", "related", "rounds", "size", "language")
        arrays = {name: getattr(self, name) for name in plain}
        lexicon = {field.name: getattr(self.lexicon, field.name) for field in fields(LemmaTrie)}
        return dump_arrays(arrays | lexicon | {"names": names})

    @classmethod
    def load(cls, data: bytes) -> Self:
        arrays = load_arrays(data)
        lexicon = LemmaTrie(*(arrays.pop(field.name) for field in fields(LemmaTrie)))
        lines = [line.split("\t") for line in unpack_texts(arrays.pop("names"))]
        names, aliases = [line[0] for line in lines], [tuple(line[1:]) for line in lines]
        arrays.setdefault("subjects", np.zeros(0, int))  # the first release stored none
        rest: dict[str, Any] = {key: a if a.ndim else a.item() for key, a in arrays.items()}
        return cls(names=names, aliases=aliases, lexicon=lexicon, **rest)
