"""The lemma and the class of every word.

HanTa gives the classes of English, German and Dutch, and the lemmas of the last two. Elsewhere
simplemma or the stemmer gives the lemma, and the class is told from the company that a word keeps.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import stopwordsiso

from clustering.text import Gap, fold
from clustering.text.grammar import Grammar, grammar_of
from clustering.text.lexicon import MUTED
from clustering.text.tokens import ALL_CAPITALS
from clustering.text.word_classes import (
    ADJECTIVE,
    ADVERB,
    FUNCTION,
    FUNCTION_WORDS,
    NAME,
    NOUN,
    NUMBER,
    PARTICIPLE,
    TAGGERS,
    UNKNOWN,
    VERB,
    class_of,
    tagger,
)
from hierarchy.text import Text, is_joined, shifted

_GERUND = "VVG"
_GUESSED = (VERB, PARTICIPLE, ADJECTIVE, ADVERB)
_ENDING = re.compile(r"(?:[^s]s|ed)$")
MAX_LOOKED_UP = 60_000  # a rarer form is its own lemma
MAX_WORD_LENGTH = 40
# The tagger is slow on words that it does not know, and a rarer one is no term.
_MIN_TAGGED = 3
_SELDOM = 0.05
_NAME_ODDS = 4  # a name has a capital so many times as often as not

Lemmas = tuple[int, ...]  # of a term's words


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
    is_base: np.ndarray  # (forms,) whether it is uninflected
    is_acronym: np.ndarray  # (forms,) whether it is written in capitals, as "AIDS" is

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
    """Lemmatise each distinct form once, and refine the classes by the whole collection."""
    grammar = grammar_of(text.language)
    written = text.written(text.first, text.first)
    folded = list(map(fold, written))
    count = np.bincount(text.form, minlength=len(written))
    # A capital at the start of a sentence says nothing.
    inside = text.gap < Gap.STOP
    capitals = np.bincount(text.form[inside & text.capital], minlength=len(written))
    lower = count - np.bincount(text.form[text.capital], minlength=len(written))
    is_name = capitals > _NAME_ODDS * lower
    is_acronym = np.bincount(text.form, np.where(text.marks & ALL_CAPITALS, 1, -_NAME_ODDS)) > 0
    usual = [w if high else w.lower() for w, high in zip(written, lower == 0, strict=True)]

    form_kind = np.where(is_name, NAME, NOUN).astype(np.uint8)
    form_kind[[not word[:1].isalpha() or len(word) > MAX_WORD_LENGTH for word in folded]] = NUMBER
    form_kind[np.bincount(text.form, np.isin(text.kind, FUNCTION_WORDS)) > count / 2] = FUNCTION
    rows = np.flatnonzero(np.isin(form_kind, (NOUN, NAME)))
    rows = rows[np.argsort(-count[rows], kind="stable")[:MAX_LOOKED_UP]]
    is_tagged = text.language.code in TAGGERS
    common = {row: usual[row] for row in rows.tolist()}
    if is_tagged:
        kind = _tag(text, grammar, folded, common, form_kind)
    else:
        kind, found = _guess(text, grammar, folded, common, form_kind)
    if text.language.respells:  # a word is then just what it is to a search
        found = dict(enumerate(text.language.lemmas(folded)))
    elif is_tagged:
        found = _tagged_lemmas(text, folded, common, kind)
    kind[text.marks & MUTED > 0] = FUNCTION  # as in an address

    # "Romans" is a form of "Roman", but "Ceres" is none of "cere", nor "AIDS" of "aid".
    names = {folded[row] for row in np.flatnonzero(form_kind == NAME)}
    bases = [word.removesuffix("'s") for word in folded]
    for row, base in found.items():
        if not is_acronym[row] and (form_kind[row] != NAME or fold(base) in names):
            bases[row] = fold(base)
    # The lemma of "colour" is "color", but "colours" shows that it is not inflected.
    uses = Counter(dict(zip(folded, count.tolist(), strict=True)))
    has_plural = np.array([uses[f"{word}s"] for word in folded]) > _SELDOM * count
    is_base = np.array([a == b for a, b in zip(bases, folded, strict=True)]) | has_plural
    numbers: dict[str, int] = {}
    form_lemma = np.array([numbers.setdefault(name, len(numbers)) for name in bases], np.int32)
    lemma = form_lemma[text.form]
    return Words(text, grammar, kind, lemma, list(numbers), form_lemma, folded, is_base, is_acronym)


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


def _tag(
    text: Text, grammar: Grammar, folded: list[str], usual: dict[int, str], form_kind: np.ndarray
) -> np.ndarray:
    """Return each word's class, where the analyzer has a tagger."""
    is_german = text.language.code == "de"
    if is_german:  # there all nouns have capitals
        is_name = np.bincount(text.form, text.kind == NAME) > np.bincount(text.form) / 2
        form_kind[np.isin(form_kind, (NOUN, NAME))] = NOUN
        form_kind[is_name] = NAME
    # The whole collection tells a name better than one capital does: "River Thames".
    open_class = np.isin(text.kind, (NOUN, NAME, UNKNOWN)) | (form_kind == NUMBER)[text.form]
    kind = np.where(open_class, form_kind[text.form], text.kind)
    # A capital does not make a noun of "Provides" or "Full".
    for each in _GUESSED:
        mostly = np.bincount(text.form, ~text.capital * np.where(kind == each, 1, -1)) > 0
        kind[(text.kind == NAME) & (kind == NOUN) & mostly[text.form] & (not is_german)] = each
    kind[np.isin(kind, FUNCTION_WORDS)] = FUNCTION
    if is_german:  # an unknown word without a capital can at most describe a noun
        kind[(kind == NOUN) & ~text.capital] = PARTICIPLE
    kind[(kind != ADJECTIVE) & (form_kind == NAME)[text.form]] = NAME

    # "Of maize." shows a noun, whatever its ending says.
    leads = _among(text, folded, f"{grammar.definite} {grammar.of}") | (kind == ADJECTIVE)
    ends = ~shifted(np.isin(kind, (NOUN, NAME, ADJECTIVE)) & is_joined(text.gap), 1)
    as_noun = np.bincount(text.form, shifted(leads, -1) & is_joined(text.gap) & ends)
    model, nouns = tagger(text.language.code), np.bincount(text.form, kind == NOUN)
    guessed = np.full(len(folded), NOUN, np.uint8)
    for row, word in usual.items():
        is_doubtful = nouns[row] >= _MIN_TAGGED and as_noun[row] < _SELDOM * nouns[row]
        if is_doubtful and word not in model.cache and _may_inflect(text, word, folded[row]):
            tag = next((tag for tag, _ in model.tag_word(word.removesuffix("'s"))), _GERUND)
            if class_of(tag) in _GUESSED and tag != _GERUND:
                guessed[row] = class_of(tag)
    kind = np.where(kind == NOUN, guessed[text.form], kind)
    if text.language.code == "en":
        kind[_ends_compound(text, folded, kind)] = NOUN
    return kind


def _ends_compound(text: Text, folded: list[str], kind: np.ndarray) -> np.ndarray:
    """Find "pass" in "boarding pass": after a singular, a verb would have an ending."""
    has_ending = np.array([bool(_ENDING.search(word)) for word in folded], bool)[text.form]
    follows = shifted((kind == NOUN) & ~has_ending, -1) & is_joined(text.gap) & (kind == VERB)
    count, model = np.bincount(text.form, follows & ~has_ending), tagger("en")
    usual = (count >= _MIN_TAGGED) & (count > np.bincount(text.form) / 2)
    nouns = {
        folded[row] + ending
        for row in np.flatnonzero(usual)
        if any(class_of(tag) == NOUN for tag, _ in model.tag_word(folded[row]))
        for ending in ("", "s", "es")
    }
    return follows & np.array([word in nouns for word in folded], bool)[text.form]


def _may_inflect(text: Text, word: str, folded: str) -> bool:
    """The tagger finds an ending in any unknown word, but "networkx" has none."""
    is_known = folded in text.language.rarities
    return len(word) > 2 and (is_known or word.endswith(("s", "n", "e", "ed", "ly")))


def _tagged_lemmas(
    text: Text, folded: list[str], usual: dict[int, str], kind: np.ndarray
) -> dict[int, str]:
    """Return the lemmas of the forms that are used as nouns or adjectives."""
    model, inflected = tagger(text.language.code), {}
    nouns, adjectives = (np.bincount(text.form, kind == each) for each in (NOUN, ADJECTIVE))
    for row, word in usual.items():
        uses = nouns[row] + adjectives[row]
        if not uses or not _may_inflect(text, word, folded[row]):
            continue
        if uses < _MIN_TAGGED and word not in model.cache:
            inflected[row] = word, word
            continue
        wanted = NOUN if nouns[row] >= adjectives[row] else ADJECTIVE
        if tag := next((tag for tag, _ in model.tag_word(word) if class_of(tag) == wanted), None):
            inflected[row] = word, model.analyze(word, tag)[0]
    # A lemma that the collection never uses may be the tagger's guess.
    others = set(folded)
    sure = {row: b for row, (a, b) in inflected.items() if a != b and fold(b) in others}
    unsure = {row: word for row, (word, _) in inflected.items() if row not in sure}
    # A noun is no form of an adjective.
    describing = np.bincount(text.form, np.where(kind == ADJECTIVE, 1, -1)) > 0
    taken = {folded[row] for row in np.flatnonzero(describing)}
    lemmas = (_lemmatize(text, unsure) | sure).items()
    return {row: lemma for row, lemma in lemmas if describing[row] or lemma not in taken}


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
