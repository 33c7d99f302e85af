"""Classes and lemmas of words where there is no tagger, from the company that each keeps."""

import numpy as np
import stopwordsiso

from clustering.text import fold
from clustering.text.grammar import Grammar
from clustering.text.word_classes import (
    ADJECTIVE,
    ADVERB,
    FUNCTION,
    NAME,
    NOUN,
    PARTICIPLE,
    VERB,
)
from hierarchy.text import Text, among, is_joined, shifted

# Shares of a word's uses. After an article, or inflected after "of" or "in", it is a noun; but a
# listed stop word needs more articles.
_NOMINAL, _GOVERNED, _NOMINAL_IF_LISTED = 0.1, 0.3, 0.25
# After a noun it is an adjective, and when nearly always there even one that ends like a verb.
_TRAILING, _ALWAYS_TRAILING = 0.5, 0.8
# Before a noun it is an adjective: everywhere if that is usual, and else just there.
_LEADING, _SOMETIMES_LEADING, _MIN_LEADING_USES = 0.35, 0.15, 4


def guess(
    text: Text, grammar: Grammar, folded: list[str], usual: dict[int, str], form_kind: np.ndarray
) -> tuple[np.ndarray, dict[int, str]]:
    """Return each word's class and each form's lemma, where no tagger knows the language."""
    common = {row: word.lower() for row, word in usual.items() if form_kind[row] == NOUN}
    lemmas = lemmatize_all(text, common)
    # These lists hold nouns too, but nothing else here tells "although" from one.
    unlikely = set(map(fold, stopwordsiso.stopwords(text.language.code)))
    listed = np.array([word in unlikely for word in folded], bool)
    if not grammar.infinitive:
        form_kind[listed] = FUNCTION
        return form_kind[text.form], lemmas

    def share(mask: np.ndarray) -> np.ndarray:
        return np.bincount(text.form, mask) / np.bincount(text.form)

    joined = is_joined(text.gap)
    article = among(text, folded, f"{grammar.definite} {grammar.indefinite}")
    after_article = shifted(article, -1) & joined
    after_of = shifted(among(text, folded, f"{grammar.of} {grammar.within}"), -1) & joined
    after_content = shifted(np.isin(form_kind, (NOUN, NAME))[text.form], -1) & joined
    nominal, trailing = share(after_article), share(after_content)
    governed = share(after_of)
    form_kind[listed & (nominal < _NOMINAL_IF_LISTED)] = FUNCTION
    infinitive, participle, adverb, feminine = (
        tuple(endings.split())
        for endings in (grammar.infinitive, grammar.participle, grammar.adverb, grammar.feminine)
    )
    for row, word in common.items():
        lemma = lemmas[row]
        is_verb = lemma.endswith(infinitive)
        if form_kind[row] == FUNCTION:
            continue
        if nominal[row] >= _NOMINAL or (governed[row] >= _GOVERNED and word != lemma):
            # The nouns "forma" and "física" are no forms of "formar" and "físico".
            if word != lemma and (is_verb or word.endswith(feminine)):
                lemmas[row] = word.removesuffix("s")
        elif word.endswith(adverb):
            form_kind[row] = ADVERB
        elif is_verb and (word != lemma or trailing[row] < _ALWAYS_TRAILING):
            form_kind[row] = PARTICIPLE if word.endswith(participle) else VERB
        elif trailing[row] >= _TRAILING:
            form_kind[row] = ADJECTIVE
    # A few adjectives stand before their noun: "un gran poeta".
    leads = shifted((form_kind == NOUN)[text.form] & joined, 1)
    leading = np.where(form_kind == NOUN, share(leads), 0)
    form_kind[(leading >= _LEADING) & (np.bincount(text.form) >= _MIN_LEADING_USES)] = ADJECTIVE
    kind = form_kind[text.form]
    kind[leads & (leading >= _SOMETIMES_LEADING)[text.form]] = ADJECTIVE
    return kind, lemmas


def lemmatize_all(text: Text, words: dict[int, str]) -> dict[int, str]:
    """Look words up in simplemma; without it, the shortest word of a stem stands for the rest."""
    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = {"no": "nb", "hr": "hbs", "sr": "hbs"}.get(text.language.code, text.language.code)
    if code in SUPPORTED_LANGUAGES:
        return {row: lemmatize(word, code, low_memory=True) for row, word in words.items()}
    stems = text.forms["stem"].tolist()
    shortest = {stems[row]: words[row] for row in sorted(words, key=lambda row: -len(words[row]))}
    return {row: shortest[stems[row]] for row in words}
