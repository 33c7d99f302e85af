"""A collection as one run of words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex

from clustering.text import Analysis, Document, Gap, Language, analyze, fold
from clustering.text.analysis import IN_TITLE, form_keys
from clustering.text.hashing import number_distinct
from clustering.text.tokens import ALL_CAPITALS

SECTION_WORDS = 400
_ACRONYM_LENGTHS = 4, 5  # of one that may look like a plural
_BATCH_CHARACTERS = 2_000_000
# Brackets and quotes would part a subject from its definition: 'The "Nile" (6,650 km) is a river'.
_ASIDE = regex.compile(r"""\((?:[^()]|\([^()]{0,200}\)){0,400}+\)|["“”«»„]""")
_ABBREVIATION = regex.compile(r"\((\p{Lu}\w{0,6}\p{Lu}\d?|\p{Ll}\p{Lu}{2,6})s?\)")


class Bracketed(NamedTuple):
    """What may be an abbreviation of the words before it: "(MRI)"."""

    document: int
    offset: int
    letters: str


@dataclass(frozen=True)
class Text:
    """Document i has the words `bounds[i]:bounds[i + 1]`, and its title ends at `bodies[i]`."""

    language: Language
    wholes: list[str]  # (documents,) what `start` points into
    bounds: np.ndarray
    bodies: np.ndarray
    # For each word:
    form: np.ndarray
    kind: np.ndarray  # its class, as far as the analyzer can tell
    gap: np.ndarray
    start: np.ndarray
    length: np.ndarray
    initial: np.ndarray  # its first character, as written
    marks: np.ndarray
    # For each distinct form:
    forms: np.ndarray  # its first row in an Analysis
    first: np.ndarray  # the word where it first stands
    bracketed: list[Bracketed]

    @cached_property
    def document(self) -> np.ndarray:
        """The document of each word."""
        return np.repeat(np.arange(len(self.wholes), dtype=np.int32), np.diff(self.bounds))

    @cached_property
    def section(self) -> np.ndarray:
        """The section of each word. A short document is one section, and a book is many."""
        opens = (np.arange(len(self.form)) - self.bounds[self.document]) % SECTION_WORDS == 0
        return np.cumsum(opens, dtype=np.int32) - 1

    @property
    def sections(self) -> int:
        return int(self.section[-1]) + 1

    @cached_property
    def capital(self) -> np.ndarray:
        return np.strings.isupper(self.initial)

    def sentences(self) -> np.ndarray:
        """Number each word's sentence. One that is quoted or repeated keeps its number."""
        opens = self.gap == Gap.STOP
        sums = np.add.reduceat(self.forms["stem"][self.form], np.flatnonzero(opens))
        return number_distinct(sums)[0][np.cumsum(opens) - 1]

    def written(self, first: np.ndarray, last: np.ndarray) -> list[str]:
        """Return the text from each word of `first` through the matching word of `last`."""
        ends = self.start[last] + self.length[last]
        spans = np.column_stack((self.document[first], self.start[first], ends))
        return [" ".join(self.wholes[row][start:end].split()) for row, start, end in spans.tolist()]


def read_text(documents: Iterable[Document], language: Language, limit: int = 2**31 - 1) -> Text:
    """Analyse the first `limit` words of each document, a batch at a time."""
    wholes: list[str] = []
    parts, bracketed = [], []
    for given in _batches(documents):
        for row, document in enumerate(given, len(wholes)):
            found = _ABBREVIATION.finditer(document.whole())
            bracketed += [Bracketed(row, each.start(), each[1]) for each in found]
        # Blanking keeps every offset true of the original.
        batch = [Document(*(_ASIDE.sub(_blanks, part) for part in each)) for each in given]
        analysis = analyze(batch, language, limit)
        wholes += [document.whole() for document in batch]
        parts.append((analysis.words, *_layout(analysis)))
    words, sizes, title_sizes, initial = map(np.concatenate, zip(*parts, strict=True))
    del parts
    bounds = np.concatenate(([0], np.cumsum(sizes)))
    form, first = number_distinct(cased_keys(words))
    columns = {field: words[field].copy() for field in ("kind", "gap", "start", "length", "marks")}
    bodies = bounds[:-1] + title_sizes
    return Text(
        language,
        wholes,
        bounds,
        bodies,
        form,
        initial=initial,
        forms=words[first],
        first=first,
        bracketed=bracketed,
        **columns,
    )


def cased_keys(words: np.ndarray) -> np.ndarray:
    """Like `form_keys`, but "AIDS" is another form than "aids", as it is to a search."""
    is_apart = (words["marks"] & ALL_CAPITALS > 0) & np.isin(words["length"], _ACRONYM_LENGTHS)
    return form_keys(words) ^ is_apart.astype(np.uint64) << np.uint64(32)


def is_joined(gap: np.ndarray) -> np.ndarray:
    """Tell which words continue a phrase, with no punctuation before them."""
    return gap <= Gap.SPACE


def shifted(values: np.ndarray, steps: int, fill: object = 0) -> np.ndarray:
    """Return at each place the value `steps` further on; a negative number looks back."""
    result = np.full_like(values, fill)
    if steps >= 0:
        result[: max(len(values) - steps, 0)] = values[steps:]
    else:
        result[-steps:] = values[:steps]
    return result


def among(text: Text, folded: list[str], cues: str) -> np.ndarray:
    """Tell which words belong to one of a Grammar's cues, given each form as `folded`."""

    def equal(*choices: str) -> np.ndarray:
        wanted = set(map(fold, choices))
        found = np.fromiter(map(wanted.__contains__, folded), bool, len(folded))[text.form]
        # Folding would confuse the Italian "è" (is) with "e" (and).
        letters = np.flatnonzero(found & (text.length == 1))
        found[letters] = np.isin(np.strings.lower(text.initial[letters]), choices)
        return found

    found = equal(*(cue for cue in cues.split() if "_" not in cue))
    for parts in (cue.split("_") for cue in cues.split() if "_" in cue):
        opens = np.logical_and.reduce([shifted(equal(part), at) for at, part in enumerate(parts)])
        for at in range(len(parts)):
            found |= shifted(opens, -at)
    return found


def _blanks(found: regex.Match[str]) -> str:
    return " " * len(found[0])


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.title) + len(document.text)
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _layout(analysis: Analysis) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the words in each document and in its title, and each word's first character."""
    sizes, start = np.diff(analysis.bounds), analysis.words["start"]
    document = np.repeat(np.arange(len(analysis)), sizes)
    in_title = analysis.words["marks"] & IN_TITLE > 0
    title_sizes = np.bincount(document[in_title], minlength=len(analysis))
    wholes = [each.whole() for each in analysis.documents]
    origins = np.cumsum([0, *map(len, wholes)])
    characters = np.frombuffer("".join(wholes).encode("utf-32-le", "replace"), "<U1")
    return sizes, title_sizes, characters[origins[document] + start]
