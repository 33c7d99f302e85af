"""The lemma and the class of every word.

HanTa knows English, German and Dutch. Elsewhere simplemma or the stemmer gives the lemma, and the
class is told from the company that a word keeps in the collection.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import stopwordsiso

from clustering.text import Gap, fold
from hierarchy.grammar import Grammar, grammar_of
from hierarchy.text import Text, is_joined, shifted

# Classes are letters, so that a regular expression can match a run of them.
NOUN, NAME, ADJECTIVE, PARTICIPLE, VERB, ADVERB, NUMBER, FUNCTION = b"NPAGVR#x"

_TAGGERS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}
# The first prefix that fits decides. The three models have a tag set each.
_TAGS = {
    NAME: ("NP0", "NE", "N(eigen", "SPEC(deeleigen"),
    NOUN: ("NN", "N(", "UNC", "FM", "SPEC"),
    NUMBER: ("CRD", "CARD", "TW", "ORD", "AJC", "AJS"),  # "third" and "largest" are no terms either
    ADJECTIVE: ("AJ", "ADJ"),
    PARTICIPLE: ("VVN", "VVG", "VV(PP", "WW(vd", "WW(od"),
    VERB: ("VV", "WW"),
    ADVERB: ("AV0", "ADV", "BW"),
}
_UNINFLECTED = ("NN0", "NN1", "AJ0")
MAX_TAGGED = 60_000  # rarer forms pass for nouns or names
MAX_WORD_LENGTH = 40


@dataclass(frozen=True)
class Words:
    """What grammar adds to a Text."""

    text: Text
    grammar: Grammar
    kind: np.ndarray  # (words,) a class
    lemma: np.ndarray  # (words,) a row of `lemmas`
    lemmas: list[str]  # folded
    form_lemma: np.ndarray  # (forms,)
    folded: list[str]  # (forms,)

    @cached_property
    def glued(self) -> np.ndarray:
        """Tell which words hang on the one before by a mark, as in "two-sided" and "os.path"."""
        text = self.text
        has_mark = text.start > shifted(text.start + text.length, -1)
        return (text.gap == Gap.JOINED) & has_mark & (shifted(self.kind, -1) != FUNCTION)

    @cached_property
    def possessive(self) -> np.ndarray:
        return np.array([word.endswith("'s") for word in self.folded], bool)[self.text.form]

    def among(self, cues: str) -> np.ndarray:
        """Tell which words belong to one of a Grammar's cues."""
        return _among(self.text, self.folded, cues)

    def forms_of(self, cues: str) -> np.ndarray:
        """Tell which words are a form of one of a Grammar's nouns."""
        return _among(self.text, [self.lemmas[row] for row in self.form_lemma.tolist()], cues)


def read_words(text: Text) -> Words:
    """Lemmatise and classify each distinct form once, then settle doubtful words by context."""
    grammar = grammar_of(text.language)
    written = text.written(text.first, text.first)
    folded = list(map(fold, written))
    count = np.bincount(text.form, minlength=len(written))
    # A capital at the start of a sentence says nothing.
    inside = text.gap < Gap.STOP
    capitals = np.bincount(text.form[inside & text.capital], minlength=len(written))
    lower = count - np.bincount(text.form[text.capital], minlength=len(written))
    is_name = capitals > 4 * lower
    usual = [w if high else w.lower() for w, high in zip(written, lower == 0, strict=True)]

    form_kind = np.where(is_name, NAME, NOUN).astype(np.uint8)
    form_kind[[not word[:1].isalpha() or len(word) > MAX_WORD_LENGTH for word in folded]] = NUMBER
    form_kind[text.forms["stop"]] = FUNCTION
    if text.language.code == "ja":  # endings and particles are written in hiragana
        form_kind[["ぁ" <= word <= "ゟ" for word in folded]] = FUNCTION
    rows = np.flatnonzero(np.isin(form_kind, (NOUN, NAME)))
    rows = rows[np.argsort(-count[rows], kind="stable")[:MAX_TAGGED]]
    classify = _tag if text.language.code in _TAGGERS else _guess
    kind, found = classify(text, grammar, folded, {r: usual[r] for r in rows.tolist()}, form_kind)

    numbers: dict[str, int] = {}
    names = (fold(found.get(row, word)).removesuffix("'s") for row, word in enumerate(folded))
    form_lemma = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)
    return Words(text, grammar, kind, form_lemma[text.form], list(numbers), form_lemma, folded)


def _among(text: Text, folded: list[str], cues: str) -> np.ndarray:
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


@cache
def _tagger(code: str) -> Any:
    from importlib.resources import files

    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, HanTa would unpickle a file of that name in the working directory.
    return HanoverTagger(str(files("HanTa") / _TAGGERS[code]))


@cache
def _class_of(tag: str) -> int:
    return next((kind for kind, prefixes in _TAGS.items() if tag.startswith(prefixes)), FUNCTION)


def _tag(
    text: Text, grammar: Grammar, folded: list[str], usual: dict[int, str], form_kind: np.ndarray
) -> tuple[np.ndarray, dict[int, str]]:
    """Return each word's class and each form's lemma, by the tagger."""
    tagger, lemmas = _tagger(text.language.code), {}
    can_be_noun, can_be_verb = np.zeros((2, len(folded)), bool)
    count = np.bincount(text.form)
    for row, word in usual.items():
        is_name = (
            form_kind[row] == NAME and text.language.code != "de"
        )  # there all nouns have capitals
        word = _without_possessive(word)
        # Unknown words take the tagger long, and it could only guess.
        known = folded[row] in text.language.rarities
        if not known and (is_name or count[row] == 1):
            continue
        tags = [(_class_of(tag), tag, math.exp(log)) for tag, log in tagger.tag_word(word)]
        best, _, most = tags[0]
        likely = {kind: tag for kind, tag, share in reversed(tags) if share >= most / 50}
        if tags[0][1] == "VVD" and PARTICIPLE in likely:  # "directed", but not "took"
            best = PARTICIPLE
        if is_name and best != ADJECTIVE:
            continue
        form_kind[row] = NOUN if best == NAME and word.islower() else best
        can_be_noun[row], can_be_verb[row] = NOUN in likely, VERB in likely
        tag = likely.get(ADJECTIVE if best == ADJECTIVE else NOUN)
        if tag and tag not in _UNINFLECTED:
            lemma = tagger.analyze(word, tag)[0]
            # The tagger finds endings in anything: "networkx" is no plural, nor is "GIS".
            if len(lemma) > 2 and (known or word.endswith(("s", "n", "e"))):
                lemmas[row] = lemma
    kind = form_kind[text.form]
    _settle(text, grammar, folded, kind, can_be_noun[text.form], can_be_verb[text.form])
    return kind, lemmas


def _settle(
    text: Text,
    grammar: Grammar,
    folded: list[str],
    kind: np.ndarray,
    can_be_noun: np.ndarray,
    can_be_verb: np.ndarray,
) -> None:
    """Correct `kind` by each word's neighbours: "a play" is a noun, "Return the sum" a verb."""
    joined = is_joined(text.gap)
    article = _among(text, folded, f"{grammar.definite} {grammar.indefinite}")
    opener = article | _among(text, folded, f"{grammar.of} {grammar.within}") | (kind == ADJECTIVE)
    in_phrase = shifted(opener, -1) & joined
    ends_phrase = ~shifted(np.isin(kind, (NOUN, NAME)) & joined, 1)
    verbal = (kind == VERB) | (kind == PARTICIPLE) & ends_phrase
    kind[can_be_noun & verbal & in_phrase] = NOUN
    if text.language.code != "de":  # in German an article after a noun is a genitive
        kind[can_be_verb & shifted(article & joined, 1) & ~in_phrase] = VERB


def _without_possessive(word: str) -> str:
    return word[:-2] if fold(word).endswith("'s") and len(word) > 2 else word


def _guess(
    text: Text, grammar: Grammar, folded: list[str], usual: dict[int, str], form_kind: np.ndarray
) -> tuple[np.ndarray, dict[int, str]]:
    """Return each word's class and each form's lemma, where no tagger knows the language."""
    common = {row: word.lower() for row, word in usual.items() if form_kind[row] == NOUN}
    lemmas = _lemmatize(text, common)
    # These lists hold nouns too, but nothing else here tells "although" from one.
    unlikely = set(map(fold, stopwordsiso.stopwords(text.language.code)))
    listed = np.array([word in unlikely for word in folded], bool)
    if not grammar.infinitive:
        form_kind[listed] = FUNCTION
        return form_kind[text.form], lemmas

    def share(mask: np.ndarray) -> np.ndarray:
        return np.bincount(text.form, mask) / np.bincount(text.form)

    joined = is_joined(text.gap)
    article = _among(text, folded, f"{grammar.definite} {grammar.indefinite}")
    after_article = shifted(article, -1) & joined
    after_of = shifted(_among(text, folded, f"{grammar.of} {grammar.within}"), -1) & joined
    after_content = shifted(np.isin(form_kind, (NOUN, NAME))[text.form], -1) & joined
    nominal, trailing = share(after_article), share(after_content)
    governed = share(after_of)
    form_kind[listed & (nominal < 0.25)] = FUNCTION
    infinitive, participle, adverb, feminine = (
        tuple(endings.split())
        for endings in (grammar.infinitive, grammar.participle, grammar.adverb, grammar.feminine)
    )
    for row, word in common.items():
        lemma = lemmas[row]
        is_verb = lemma.endswith(infinitive)
        if form_kind[row] == FUNCTION:
            continue
        if nominal[row] >= 0.1 or (governed[row] >= 0.3 and word != lemma):
            # The nouns "forma" and "física" are no forms of "formar" and "físico".
            if word != lemma and (is_verb or word.endswith(feminine)):
                lemmas[row] = word.removesuffix("s")
        elif word.endswith(adverb):
            form_kind[row] = ADVERB
        elif is_verb and (word != lemma or trailing[row] < 0.8):
            form_kind[row] = PARTICIPLE if word.endswith(participle) else VERB
        elif trailing[row] >= 0.5:
            form_kind[row] = ADJECTIVE
    # A few adjectives stand before their noun: "un gran poeta".
    leads = shifted((form_kind == NOUN)[text.form] & joined, 1)
    leading = np.where(form_kind == NOUN, share(leads), 0)
    form_kind[(leading >= 0.35) & (np.bincount(text.form) >= 4)] = ADJECTIVE
    kind = form_kind[text.form]
    kind[leads & (leading >= 0.15)[text.form]] = ADJECTIVE
    return kind, lemmas


def _lemmatize(text: Text, words: dict[int, str]) -> dict[int, str]:
    """Look words up in simplemma; without it, the shortest word of a stem stands for the rest."""
    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = {"no": "nb", "hr": "hbs", "sr": "hbs"}.get(text.language.code, text.language.code)
    if code in SUPPORTED_LANGUAGES:
        return {row: lemmatize(word, code, low_memory=True) for row, word in words.items()}
    stems = text.forms["stem"].tolist()
    shortest = {stems[row]: words[row] for row in sorted(words, key=lambda row: -len(words[row]))}
    return {row: shortest[stems[row]] for row in words}
