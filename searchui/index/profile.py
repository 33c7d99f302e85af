"""What a search needs to know of a collection."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from clustering.text import ANALYZER_VERSION, Language, fold
from searchui.index.compounds import links
from searchui.index.fields import FORMAT_VERSION, forms_and_stems, plain_name

Stems = tuple[str, ...]


class Word(NamedTuple):
    form: str  # folded
    stem: str
    start: int
    end: int
    joined: bool  # to the word before, as the parts of "W-2" and of "北京" are
    field: str | None = None  # in which a query looks for it


def stems_of(words: Sequence[Word]) -> Stems:
    return tuple(word.stem for word in words)


@dataclass(frozen=True)
class Profile:
    language: Language
    field_types: tuple[tuple[str, str], ...] = ()  # a name, and text, keyword, number or date
    extra_stop_words: tuple[str, ...] = ()
    synonym_groups: tuple[tuple[str, ...], ...] = ()

    @property
    def analyzer(self) -> str:
        """Differs whenever an index has to be rebuilt."""
        return f"{self.language.code}.{ANALYZER_VERSION}.{FORMAT_VERSION}"

    @cached_property
    def kinds(self) -> dict[str, str]:
        """The type of each field that a query may name, by its plain name."""
        own = {plain_name(name): kind for name, kind in self.field_types}
        return {"date": "date", **own, "title": "text", "text": "text", "id": "keyword"}

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return self.language.stop_words | frozenset(map(fold, self.extra_stop_words))

    @cached_property
    def synonyms(self) -> dict[Stems, tuple[Stems, ...]]:
        """For a word or phrase, the others that mean the same."""
        others: dict[Stems, tuple[Stems, ...]] = {}
        for group in self.synonym_groups:
            members = dict.fromkeys(filter(None, map(self.stems, group)))
            for member in members:
                others[member] = (*others.get(member, ()), *(m for m in members if m != member))
        return others

    def words(self, text: str) -> list[Word]:
        """Analyse a short text as documents are analysed."""
        tokens = self.language.scan([text])
        forms, stems = forms_and_stems(tokens.forms(), self.language)
        starts, ends = tokens.start.tolist(), tokens.end.tolist()
        linked = () if text.isalpha() else set(links([text], tokens).tolist())
        places = zip(tokens.form.tolist(), starts, ends, strict=True)
        return [
            Word(forms[form], stems[form], start, end, row in linked or start == ends[row - 1])
            for row, (form, start, end) in enumerate(places)
        ]

    def spelt(self, forms: str) -> str:
        """Give folded words back their usual accents."""
        return " ".join(self.language.usual_spellings.get(form, form) for form in forms.split())

    def stems(self, text: str) -> Stems:
        return stems_of(self.words(text))
