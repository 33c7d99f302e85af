"""What a search needs to know of a collection."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from clustering.text import ANALYZER_VERSION, Gap, Language, fold
from searchui.index.compounds import links
from searchui.index.fields import FORMAT_VERSION, forms_and_stems, plain_name
from searchui.index.sentences import sentence_breaks

Stems = tuple[str, ...]
# Indexes of an earlier FORMAT_VERSION hold the stems of words as they were spelt.
_FIRST_RESPELT_FORMAT = 5

_unrespelt = cache(lambda code: Language(code, respells=False))


class Word(NamedTuple):
    written: str
    form: str  # folded
    stem: str
    start: int
    end: int
    joined: bool  # to the word before, as the parts of "W-2" and of "北京" are
    opens: bool  # a sentence that is not the first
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

    def reading(self, analyzer: str) -> "Profile | None":
        """Return the profile for searching an index by `analyzer`, unless the language differs."""
        if analyzer == self.analyzer:
            return self
        code, *versions = analyzer.split(".")
        if code != self.language.code:
            return None
        is_respelt = int(versions[-1]) >= _FIRST_RESPELT_FORMAT
        return self if is_respelt else replace(self, language=_unrespelt(code))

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
        linked = () if text.isalpha() else set(links(tokens).tolist())
        has_stops = len(starts) > 1 and tokens.gap[1:].max() == Gap.STOP
        breaks = set(sentence_breaks(tokens).tolist()) if has_stops else ()
        words = []
        for row, (form, start, end) in enumerate(
            zip(tokens.form.tolist(), starts, ends, strict=True)
        ):
            joined = row in linked or start == ends[row - 1]
            spelt = text[start:end], forms[form], stems[form]
            words.append(Word(*spelt, start, end, joined, row in breaks))
        return words

    def lemmas(self, words: Sequence[Word]) -> Stems:
        """Return what `Language.lemmas` does, as the index has it."""
        if not self.language.respells:
            return stems_of(words)
        return tuple(self.language.lemmas([word.written for word in words]))

    def spelt(self, forms: str) -> str:
        """Give folded words back their usual accents."""
        return " ".join(self.language.usual_spellings.get(form, form) for form in forms.split())

    def stems(self, text: str) -> Stems:
        return stems_of(self.words(text))
