"""What is known of each language: its stems, its stop words and how common its words are."""

import math
import re
import threading
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import Stemmer

from clustering.text import english
from clustering.text.compiled import kept_numbers
from clustering.text.folding import fold, fold_all
from clustering.text.tokens import NO_LIMIT, Tokens, scan

MAX_RARITY = 4.0

LANGUAGES = {
    code: name.replace("_", " ")
    for code, name in (
        pair.split(":")
        for pair in """
        af:Afrikaans ar:Arabic hy:Armenian eu:Basque bn:Bengali bg:Bulgarian ca:Catalan zh:Chinese
        hr:Croatian cs:Czech da:Danish nl:Dutch en:English eo:Esperanto et:Estonian fi:Finnish
        fr:French gl:Galician de:German el:Greek gu:Gujarati ha:Hausa he:Hebrew hi:Hindi
        hu:Hungarian is:Icelandic id:Indonesian ga:Irish it:Italian ja:Japanese ko:Korean
        ku:Kurdish la:Latin lv:Latvian lt:Lithuanian mk:Macedonian ms:Malay mr:Marathi ne:Nepali
        no:Norwegian fa:Persian pl:Polish pt:Portuguese ro:Romanian ru:Russian sr:Serbian
        st:Sesotho sk:Slovak sl:Slovenian so:Somali es:Spanish sw:Swahili sv:Swedish tl:Tagalog
        ta:Tamil th:Thai tr:Turkish uk:Ukrainian ur:Urdu vi:Vietnamese yi:Yiddish yo:Yoruba zu:Zulu
        """.split()  # noqa: SIM905
    )
}
_STEMMERS = frozenset(Stemmer.algorithms())
_WORDFREQ_CODES = {"hr": "sh", "sr": "sh", "no": "nb", "tl": "fil"}
# Snowball takes "ciudad" and "lugar" for verbs, and so parts them from their plurals.
_IBERIAN_PLURAL = re.compile(r"(?<=\w[aeií][dr])es$")
# Capitals that only look like a plural.
_ACRONYM = re.compile(r"[A-Z]{3,4}S")


class UnknownLanguageError(ValueError):
    """The code names no language that the analyzer knows."""


class Language:
    """One language's resources, each loaded when first used. Safe to share between threads.

    Without `respells`, it knows no more of a word's forms than its stemmer does.
    """

    def __init__(self, code: str, respells: bool = True) -> None:
        self.code, self.name = code, LANGUAGES[code]
        self.respells = respells and code == "en"
        self._local = threading.local()  # a Snowball stemmer is not thread-safe

    def scan(self, texts: Sequence[str], limit: int = NO_LIMIT) -> Tokens:
        """Find the first `limit` words of each text, a word per character in unspaced scripts."""
        return scan(texts, elides=self.code in ("ca", "fr", "it"), limit=limit)

    def stems(self, folded_words: Iterable[str]) -> list[str]:
        """Return the folded stem of each folded word.

        Stemmers read accents, so a word first gets back its usual ones. "cafe" and "café" thus
        share a stem, and so do "organización" and "organizaciones".
        """
        if self.name.lower() not in _STEMMERS:
            return list(folded_words)
        if not hasattr(self._local, "stemmer"):
            self._local.stemmer = Stemmer.Stemmer(self.name.lower(), 0)
        usual = self.usual_spellings
        words = [usual.get(word, word) for word in folded_words] if usual else list(folded_words)
        if self.respells:
            words = english.regular(words)
        elif self.code in ("es", "pt"):
            words = [_IBERIAN_PLURAL.sub("", word) for word in words]
        stems = self._local.stemmer.stemWords(words)
        if not all(stems):
            stems = [stem or word for stem, word in zip(stems, words, strict=True)]
        if "".join(stems).isascii():
            return stems
        return [stem if stem.isascii() else fold(stem) for stem in stems]

    def lemmas(self, written_words: Sequence[str]) -> list[str]:
        """Return a key for each word that only its plural and its other spellings share.

        A stem joins more: "anime" and "animal", or "AIDS" and "aid". It stands in for the key in
        other languages than English.

        >>> get_language("en").lemmas(["Bacteria", "colours", "animals", "anime", "aids", "AIDS"])
        ['bacterium', 'color', 'animal', 'anime', 'aid', 'AIDS']
        """
        folded = fold_all(written_words)
        if not self.respells:
            return self.stems(folded)
        plain = [word.removesuffix("'s").replace("'", "") for word in folded]
        rows = [row for row, word in enumerate(plain) if word[-1:] == "s"]
        singulars = [english.singular(plain[row], self.rarities) for row in rows]
        # "News" is no plural of "new", and the stemmer knows as much.
        before, after = self.stems(plain[row] for row in rows), self.stems(singulars)
        for row, singular, stem, other in zip(rows, singulars, before, after, strict=True):
            if stem == other:
                plain[row] = singular
        lemmas = english.respell(plain)
        return [
            word if word[-1:] == "S" and _ACRONYM.fullmatch(word) and lemma != form else lemma
            for word, form, lemma in zip(written_words, folded, lemmas, strict=True)
        ]

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Folded function words. Snowball's short lists come first: longer ones take nouns too."""
        import stop_words
        import stopwordsiso

        words = stop_words.safe_get_stop_words(self.name.lower())
        words = words or stopwordsiso.stopwords(self.code)
        # Where there is no list, a word used once in 500 is as good as a function word.
        words = words or [word for word, share in self.frequencies.items() if share > 0.002]
        return frozenset(map(fold, words))

    @cached_property
    def rarities(self) -> dict[str, float]:
        """-log10(frequency) - 2 of each folded word; an absent one has MAX_RARITY."""
        return kept_numbers(f"rarities-{self.code}", self._work_out_rarities)

    @cached_property
    def frequencies(self) -> dict[str, float]:
        """Words used once in a million or more, commonest first. Empty for some languages."""
        return kept_numbers(f"frequencies-{self.code}", self._read_frequencies)

    def _work_out_rarities(self) -> dict[str, float]:
        return {
            fold(word): min(max(-math.log10(frequency) - 2, 0.1), MAX_RARITY)
            for word, frequency in reversed(self.frequencies.items())
        }

    def _read_frequencies(self) -> dict[str, float]:
        import wordfreq

        code = _WORDFREQ_CODES.get(self.code, self.code)
        if code not in wordfreq.available_languages("small"):
            return {}
        return wordfreq.get_frequency_dict(code, "small")

    @cached_property
    def usual_spellings(self) -> dict[str, str]:
        """The commonest spelling of each folded word, with its accents."""
        if self.code == "en":  # its stemmer reads no accents
            return {}
        return {fold(word): word for word in reversed(self.frequencies)}


def get_language(code: str) -> Language:
    """Return the language of an ISO 639-1 code such as "en" or "pt-BR"."""
    base = code.strip().lower().replace("_", "-").partition("-")[0]
    base = {"nb": "no", "nn": "no"}.get(base, base)
    if base not in LANGUAGES:
        codes = ", ".join(sorted(LANGUAGES))
        raise UnknownLanguageError(f"There is no language {code!r}. The codes are: {codes}.")
    return _language(base)


_language = cache(Language)
