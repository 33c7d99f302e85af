"""Documents as the terms of each field, many at a time, ready for any engine."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clustering.text import Gap, Language, Tokens
from searchui.index.fields import (
    ISO_DATE,
    MAX_VALUE_BYTES,
    Field,
    date_term,
    forms_and_stems,
    joined_term,
    number_term,
    parse_number,
    tag,
    title_term,
)

NO_DATE = 0
SHORT_TITLE_WORDS = 8
# No query holds this term, so a phrase cannot run from one value of a field into the next.
SEPARATOR = "|"

# A document's row in its batch, the name of a field, and one of its values.
Value = tuple[int, str, str]


class Entry(NamedTuple):
    """What is indexed of a document. A field's value is a string, a number or a list of them."""

    key: int
    title: str = ""
    text: str = ""
    date: datetime.date | None = None
    fields: Mapping[str, object] = {}
    id: str = ""


@dataclass(frozen=True)
class Stream:
    """One field: document i holds `terms[id]` for each id in `ids[bounds[i]:bounds[i + 1]]`.

    `terms` may have repeats and unused entries. Only those of Field.VALUES can hold a space.
    """

    terms: Sequence[str]
    ids: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, terms: Sequence[str], ids: np.ndarray, owners: np.ndarray, size: int) -> "Stream":
        """Make a stream from the document that each id belongs to, in rising order."""
        return cls(terms, ids, np.searchsorted(owners, np.arange(size + 1)))

    @classmethod
    def gather(cls, terms: Sequence[str], owners: ArrayLike, size: int) -> "Stream":
        """Make a stream from terms in any order, and the document that each belongs to."""
        order = np.argsort(owners, kind="stable")
        return cls.of(terms, order, np.asarray(owners)[order], size)


@dataclass(frozen=True)
class Batch:
    keys: np.ndarray  # (documents,) distinct
    days: np.ndarray  # (documents,) the date's ordinal, or NO_DATE
    streams: Mapping[Field, Stream]


def spread(keys: np.ndarray) -> np.ndarray:
    """Rank keys so that the first few are spaced evenly over all (Knuth's golden-ratio hash)."""
    return (keys * 2654435769) & 0xFFFFFFFF


def make_batch(entries: Sequence[Entry], language: Language) -> Batch:
    """Analyse documents, whose keys must differ."""
    size = len(entries)
    values = list(_values(entries))
    value_owners = np.array([row for row, _, _ in values], np.intp)
    names, value_texts = [name for _, name, _ in values], [text for _, _, text in values]
    texts = [entry.title for entry in entries] + [entry.text for entry in entries]
    tokens = language.scan([*texts, *value_texts])
    forms, stems = forms_and_stems(tokens.forms(), language)

    # An id is searched only by name or whole, or "1945" would find the 1945th row.
    is_content = np.array([True] * len(texts) + [name != "id" for name in names], bool)
    lengths = np.diff(tokens.bounds)
    owners = np.repeat(np.r_[:size, :size, value_owners].astype(np.int32), lengths)
    content = np.flatnonzero(np.repeat(is_content, lengths))
    content = content[np.argsort(owners[content], kind="stable")]

    titles = _part(stems, tokens, 0, size)
    streams = {
        Field.TITLE: titles,
        Field.TEXT: _part(stems, tokens, size, 2 * size),
        Field.FORMS: Stream.of(forms, tokens.form[content], owners[content], size),
        Field.JOINED: _wholes(forms, tokens, owners, titles),
        **_field_words(_part(stems, tokens, 2 * size, len(lengths)), names, value_owners, size),
        **_field_values(entries, values),
    }
    keys = np.array([entry.key for entry in entries], np.int64)
    days = np.array([entry.date.toordinal() if entry.date else NO_DATE for entry in entries])
    return Batch(keys, days.astype(np.int32), streams)


def _values(entries: Sequence[Entry]) -> Iterator[Value]:
    for row, entry in enumerate(entries):
        for name, value in (("id", entry.id), *entry.fields.items()):
            for item in value if isinstance(value, list) else [value]:
                if item is not None and item != "":
                    yield row, name, str(item).encode(errors="replace").decode()  # no surrogates


def _part(stems: list[str], tokens: Tokens, first: int, end: int) -> Stream:
    bounds = tokens.bounds[first : end + 1]
    return Stream(stems, tokens.form[bounds[0] : bounds[-1]], bounds - bounds[0])


def _wholes(forms: list[str], tokens: Tokens, owners: np.ndarray, titles: Stream) -> Stream:
    """Return the compounds and the short titles, each as a single term."""
    later = np.flatnonzero(tokens.gap == Gap.JOINED)
    later = later[tokens.start[later] > tokens.end[later - 1]]  # joined by a mark
    starts = later[np.diff(later, prepend=-2) > 1] - 1
    ends = later[np.diff(later, append=len(owners) + 1) > 1] + 1
    lengths = np.diff(titles.bounds)
    short = np.flatnonzero((lengths > 0) & (lengths <= SHORT_TITLE_WORDS))
    terms = [
        *map(joined_term, _runs(forms, tokens.form, starts, ends)),
        *map(title_term, _runs(titles.terms, titles.ids, *titles.bounds[[short, short + 1]])),
    ]
    return Stream.gather(terms, np.r_[owners[starts], short], len(lengths))


def _runs(
    terms: Sequence[str], ids: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> Iterator[list[str]]:
    """Yield the terms of `ids[start:end]` for each start and end."""
    bounds = np.r_[0, np.cumsum(ends - starts)]
    places = np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(ends - starts)
    picked = [terms[row] for row in ids[places].tolist()]
    return (picked[start:end] for start, end in pairwise(bounds.tolist()))


def _field_words(
    words: Stream, names: Sequence[str], value_owners: np.ndarray, size: int
) -> dict[Field, Stream]:
    """Regroup a stream that has a row for each value into REST and NAMED."""
    stems = [*words.terms, SEPARATOR]
    ids = np.insert(words.ids, words.bounds[1:], len(stems) - 1)
    lengths = np.diff(words.bounds) + 1
    owners = np.repeat(value_owners, lengths)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(("id", *names)))}
    fields = np.repeat(np.array([numbers[name] for name in names], np.int64), lengths)
    tags = list(map(tag, numbers))
    pairs, pair_ids = np.unique(fields * len(stems) + ids, return_inverse=True)
    tagged = [tags[pair // len(stems)] + stems[pair % len(stems)] for pair in pairs.tolist()]
    content = fields != numbers["id"]
    return {
        Field.REST: Stream.of(stems, ids[content], owners[content], size),
        Field.NAMED: Stream.of(tagged, pair_ids, owners, size),
    }


def _field_values(entries: Sequence[Entry], values: list[Value]) -> dict[Field, Stream]:
    """Go by the look of each value, since a field's type may change as more is loaded."""
    dates = [
        (row, "date", entry.date.isoformat()) for row, entry in enumerate(entries) if entry.date
    ]
    exact, ordered = [], []
    for row, name, value in values + dates:
        if name != "id" and ISO_DATE.match(value):
            ordered.append((row, date_term(name, value[:10])))
            exact.append((row, tag(name) + value[:4]))
        elif len(value.encode()) <= MAX_VALUE_BYTES:
            exact.append((row, tag(name) + value))
            if name != "id" and (number := parse_number(value)) is not None:
                ordered.append((row, number_term(name, number)))
    return {
        field: Stream.gather([term for _, term in held], [row for row, _ in held], len(entries))
        for field, held in ((Field.VALUES, exact), (Field.ORDERED, ordered))
    }
