"""Documents as the terms of each field, many at a time, ready for any engine."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clustering.text import Language
from searchui.index.fields import (
    ISO_DATE,
    MAX_VALUE_BYTES,
    SEPARATOR,
    Field,
    date_term,
    forms_of,
    number_term,
    parse_number,
    spelling_term,
    tag,
    title_term,
    value_term,
)
from searchui.index.kept import KeptPassages, keep_passages
from searchui.index.stream import Stream
from searchui.index.words import read_words
from searchui.ingest.origins import ORIGIN_TYPES

NO_DATE = 0
# The name in the id of a document that is a whole file, as in "peps/pep-0008.rst".
_FILE_NAME = re.compile(r"([^/]*[^\W\d_][^/]*)\.[a-zA-Z]\w{0,4}")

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
class Batch:
    keys: np.ndarray  # (documents,) distinct
    days: np.ndarray  # (documents,) the date's ordinal, or NO_DATE
    streams: Mapping[Field, Stream]  # a row for each document
    passages: KeptPassages


def spread(keys: np.ndarray) -> np.ndarray:
    """Rank keys so that the first few are spaced evenly over all (Knuth's golden-ratio hash)."""
    return (keys * 2654435769) & 0xFFFFFFFF


def make_batch(entries: Sequence[Entry], language: Language) -> Batch:
    """Analyse documents, whose keys must differ."""
    size = len(entries)
    values = list(_values(entries))
    texts = [entry.title for entry in entries] + [entry.text for entry in entries]
    texts += [text for _, _, text in values]
    read = read_words(texts, language)
    words, forms = read.stems, read.forms
    ends = Stream([SEPARATOR], np.zeros(len(values), np.intp), np.arange(len(values) + 1))
    value_words = words.part(2 * size, len(texts)).extended(ends)

    # These are searched only by name or whole, or "1945" would find the 1945th row, and "html"
    # every page of a folder.
    apart = {"id", *ORIGIN_TYPES}
    value_owners = np.array([row for row, _, _ in values], np.intp)
    content_owners = np.where([name in apart for _, name, _ in values], -1, value_owners)
    contents = np.r_[:size, :size, content_owners]
    joined = (
        read.compounds.regroup(np.r_[:size, :size, value_owners], size)
        .extended(read.marks.regroup(contents, size))
        .extended(_titles(forms.part(0, size), exact=True))
        .extended(_titles(read.lemmas.part(0, size), exact=False))
        .extended(_file_names(entries))
    )
    streams = {
        Field.TITLE: words.part(0, size),
        Field.TEXT: words.part(size, 2 * size),
        Field.REST: value_words.regroup(content_owners, size),
        Field.NAMED: _tagged(value_words, values).regroup(value_owners, size),
        Field.FORMS: forms.regroup(contents, size),
        Field.JOINED: joined,
        **_field_values(entries, values),
    }
    keys = np.array([entry.key for entry in entries], np.int64)
    days = np.array([entry.date.toordinal() if entry.date else NO_DATE for entry in entries])
    passages = keep_passages(texts[size : 2 * size], read)
    return Batch(keys, days.astype(np.int32), streams, passages)


def _values(entries: Sequence[Entry]) -> Iterator[Value]:
    for row, entry in enumerate(entries):
        for name, value in (("id", entry.id), *entry.fields.items()):
            for item in value if isinstance(value, list) else [value]:
                if item is not None and item != "":
                    yield row, name, str(item).encode(errors="replace").decode()  # no surrogates


def _tagged(words: Stream, values: list[Value]) -> Stream:
    """Put the tag of each value's field before its words."""
    numbers: dict[str, int] = {}
    fields = np.array([numbers.setdefault(name, len(numbers)) for _, name, _ in values], np.int64)
    tags, count = list(map(tag, numbers)), len(words.terms)
    pairs = fields.repeat(np.diff(words.bounds)) * count + words.ids
    distinct, ids = np.unique(pairs, return_inverse=True)
    terms = [tags[pair // count] + words.terms[pair % count] for pair in distinct.tolist()]
    return Stream(terms, ids, words.bounds)


def _titles(words: Stream, *, exact: bool) -> Stream:
    return Stream.of([title_term(title, exact=exact) for title in words.rows()])


def _file_names(entries: Sequence[Entry]) -> Stream:
    """A file is asked for by its name, as by its title."""
    found = (
        _FILE_NAME.fullmatch(entry.id.rpartition("/")[2][-MAX_VALUE_BYTES:]) for entry in entries
    )
    names = {row: re.findall(r"[^\W_]+", name[1]) for row, name in enumerate(found) if name}
    terms = [title_term(forms_of(words), exact=True) for words in names.values()]
    return Stream.of(terms).regroup(np.array(list(names), np.intp), len(entries))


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
            exact.append((row, term := value_term(name, value)))
            if not term.endswith(value):
                exact.append((row, spelling_term(name, value)))
            if name != "id" and (number := parse_number(value)) is not None:
                ordered.append((row, number_term(name, number)))
    return {
        field: Stream.of([term for _, term in held]).regroup(
            np.array([row for row, _ in held], np.intp), len(entries)
        )
        for field, held in ((Field.VALUES, exact), (Field.ORDERED, ordered))
    }
