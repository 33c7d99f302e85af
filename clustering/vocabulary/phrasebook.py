"""The phrases that a collection uses, from which labels are chosen by their meaning."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from clustering.embeddings import unit
from clustering.graph.similarity import directions
from clustering.graph.suffix_tree import PHRASE_WORDS, suffix_tree
from clustering.labels.phrases import find_phrases
from clustering.labels.spelling import spell, usual_place
from clustering.prepare.content import Content
from clustering.text import Gap
from clustering.text.analysis import IN_TITLE
from clustering.text.grammar import grammar_of
from clustering.text.tokens import CAPITAL
from clustering.vocabulary.clauses import find_clauses
from clustering.vocabulary.specificity import STOP_LABEL, specificity
from clustering.vocabulary.word_vectors import WordVectors

MAX_PHRASES, MAX_CLAUSES = 10_000, 2000  # each costs a run of the model, and time in each search
LEAST_MERIT = 0.35  # under this a phrase is mostly a verb, or a piece of a longer one
CLAUSE_MERIT = 0.8
LEADING_AXES = 160  # of the phrases' vectors; they choose labels as well as all 384 do

_POSSESSIVE = re.compile(r"\b[a-z]+['’]s\b")  # "city's population", but not "Crohn's disease"
_IDENTIFIER = re.compile(r"_|\w\w[.:]\w\w")

ENTRY = np.dtype(
    [
        ("stems", "<u8", PHRASE_WORDS),  # of its words but for function words; the last repeats
        ("holders", "<i4"),  # documents that have it
        ("merit", "<f4"),  # how well it reads, as in labels.phrases
        ("specificity", "<f4"),
    ]
)


@dataclass(frozen=True)
class Phrasebook:
    """Phrase i is written `texts[i]`, and has an ENTRY and a unit vector, of any precision."""

    texts: Sequence[str]
    entries: np.ndarray
    stored: np.ndarray

    def vectors_of(self, texts: Iterable[str]) -> list[np.ndarray]:
        """Return the vectors of those of the phrases that it has."""
        rows = (self._rows.get(text.lower()) for text in texts)
        return [self.vectors[row] for row in rows if row is not None]

    def keeping(self, stems: np.ndarray) -> Self:
        """Return the book in which no phrase of these stems alone is a stop label."""
        entries = self.entries.copy()
        entries["specificity"][np.isin(entries["stems"], stems).all(axis=1)] = 1
        return replace(self, entries=entries)

    @cached_property
    def vectors(self) -> np.ndarray:
        """The vectors in single precision. A search needs only the `abridged` ones."""
        return self.stored.astype(np.float32, copy=False)

    @cached_property
    def words(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct stems, and each phrase's as rows of those, (phrases, PHRASE_WORDS)."""
        stems, rows = np.unique(self.entries["stems"], return_inverse=True)
        return stems, rows.reshape(-1, PHRASE_WORDS).astype(np.int32)

    @cached_property
    def distinct(self) -> np.ndarray:
        """Which of each phrase's `words` are no repeat of the last."""
        rows = self.words[1]
        return np.c_[np.ones(len(rows), bool), rows[:, 1:] != rows[:, :-1]]

    @cached_property
    def lengths(self) -> np.ndarray:
        """How many words each phrase has as it is written."""
        return np.array([len(text.split()) for text in self.texts], np.int32)

    @cached_property
    def abridged(self) -> tuple[np.ndarray, Self]:
        """The vectors' leading axes, and the book on those, which a search reads more quickly."""
        vectors = self.stored.astype(np.float32)
        axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -LEADING_AXES:].copy()
        return axes, replace(self, stored=unit(vectors @ axes))

    @cached_property
    def identifiers(self) -> np.ndarray:
        """Which phrases hold a name from code, such as table_schema."""
        return np.array([bool(_IDENTIFIER.search(text)) for text in self.texts], bool)

    @cached_property
    def word_vectors(self) -> WordVectors:
        """The centred vectors of the single words that tell, each weighed by its specificity."""
        entries = self.entries
        rows = np.flatnonzero(~self.distinct[:, 1:].any(axis=1))
        rows = rows[entries["specificity"][rows] >= STOP_LABEL]
        stems, first = np.unique(entries["stems"][rows, 0], return_index=True)
        rows = rows[first]
        return WordVectors(
            stems,
            directions(self.stored[rows].astype(np.float32)) * entries["specificity"][rows, None],
        )

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {text.lower(): row for row, text in enumerate(self.texts)}


class _Found(NamedTuple):
    text: str
    stems: Sequence[int]
    rows: Sequence[int] | np.ndarray  # the distinct ones that have it
    merit: float


def padded(words: Sequence[int]) -> list[int]:
    """Return a phrase's words with the last repeated up to PHRASE_WORDS."""
    return [*words, *[words[-1]] * PHRASE_WORDS][:PHRASE_WORDS]


def collect_phrases(
    content: Content, vectors: np.ndarray, encode: Callable[[Sequence[str]], np.ndarray]
) -> Phrasebook:
    """Gather the commonest noun phrases and clauses. `vectors` are those of the content's rows."""
    by_text = {each.text.lower(): each for each in (*_clauses(content), *_noun_phrases(content))}
    found = [each for each in by_text.values() if not _POSSESSIVE.search(each.text)]
    entries = np.zeros(len(found), ENTRY)
    for entry, (_, stems, rows, merit) in zip(entries, found, strict=True):
        entry["stems"] = padded(stems)
        entry["holders"], entry["merit"] = len(rows), merit
    holders = np.concatenate([np.zeros(0, int), *(each.rows for each in found)])
    bounds = np.concatenate([[0], entries["holders"].cumsum()])
    held = csr_array(
        (np.ones(len(holders), np.float32), holders, bounds), (len(found), len(content))
    )
    entries["specificity"] = specificity(held.T, vectors)
    texts = [each.text for each in found]
    return Phrasebook(texts, entries, encode(texts))


def _noun_phrases(content: Content) -> list[_Found]:
    phrases, words = find_phrases(content, suffix_tree(content)), content.analysis.words
    places, edge = phrases.places, phrases.places["edge"]
    row = np.repeat(np.arange(len(content)), np.diff(phrases.bounds))
    held = csr_array((np.ones(len(row)), (edge, row)), (phrases.edges, len(content)))
    holders, uses = np.diff(held.indptr), np.bincount(edge, minlength=phrases.edges)
    # A word alone is judged by all its uses: one that is mostly a verb is no label.
    uses[: content.terms] = np.bincount(content.term, minlength=content.terms)
    merit = np.bincount(edge, places["merit"], phrases.edges) / uses.clip(1)
    worth = holders * merit * (holders > 1) * (merit >= LEAST_MERIT)
    kept = np.argsort(-worth, kind="stable")[: min(MAX_PHRASES, np.count_nonzero(worth))]

    order = edge.argsort(kind="stable")  # chain each edge's places, as `usual_place` wants them
    earlier, latest = np.full(len(edge), -1, np.int32), np.zeros(phrases.edges, np.int64)
    earlier[order[1:]] = np.where(edge[order[1:]] == edge[order[:-1]], order[:-1], -1)
    latest[edge[order]] = order
    usual = places[[usual_place(at, earlier, places, words, content.at) for at in latest[kept]]]
    first, end = usual["word"], usual["word"] + usual["size"]
    texts = spell(content.analysis, content.at[first], content.at[end - 1])
    lower = _usually_lower(content)
    for number, (start, stop) in enumerate(zip(first, end, strict=True)):
        opening = words[content.at[start]]
        has_capitals_anyway = opening["marks"] & IN_TITLE or opening["gap"] == Gap.STOP
        if has_capitals_anyway and lower[content.term[start:stop]].all():
            texts[number] = texts[number].lower()
    stems, rows = words["stem"][content.at], np.split(held.indices, held.indptr[1:-1])
    return [
        _Found(text, stems[start:stop].tolist(), rows[number], merit[number])
        for text, start, stop, number in zip(texts, first, end, kept, strict=True)
    ]


def _usually_lower(content: Content) -> np.ndarray:
    """Say for each term whether running text mostly writes it without a capital."""
    words = content.analysis.words[content.at]
    is_running = (words["marks"] & IN_TITLE == 0) & (words["gap"] < Gap.STOP)
    votes = np.where(words["marks"] & CAPITAL, -1, 1) * is_running
    return np.bincount(content.term, votes, content.terms) > 0


def _clauses(content: Content) -> list[_Found]:
    analysis = content.analysis
    row_of = np.full(len(analysis.words), -1)
    row_of[content.at] = np.repeat(np.arange(len(content)), np.diff(content.bounds))
    stems, rows = analysis.words["stem"].tolist(), row_of.tolist()
    uses = defaultdict(list)
    for places, negation in find_clauses(content):
        uses[tuple(0 if at == negation else stems[at] for at in places)].append((places, negation))
    not_ = grammar_of(analysis.language).negations.partition(" ")[0]

    def written(places: list[int], negation: int | None) -> str:
        texts = analysis.written(np.array(places), np.array(places))
        pairs = zip(places, texts, strict=True)
        return " ".join(
            not_ if at == negation else t if t.isupper() else t.lower() for at, t in pairs
        )

    found = []
    for same in sorted(uses.values(), key=len, reverse=True)[:MAX_CLAUSES]:
        holders = sorted({rows[places[0]] for places, _ in same})
        if len(holders) > 2:
            [(text, _)] = Counter(written(*use) for use in same[:8]).most_common(1)
            own = [stems[at] for at in same[0][0] if rows[at] >= 0]
            found.append(_Found(text, own, holders, CLAUSE_MERIT))
    return found
