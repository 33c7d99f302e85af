"""Parts of speech, as far as a word's spelling tells them.

HanTa's models know English, German and Dutch. Elsewhere a Grammar's endings give a hint.
"""

import math
import pickle
import subprocess
import sys
from collections import Counter
from functools import cache
from importlib.resources import files
from typing import Any

import regex

from clustering.text.folding import fold
from clustering.text.grammar import grammar_of
from clustering.text.languages import Language

# Classes are letters, so that a regular expression can match a run of them.
NOUN, NAME, ADJECTIVE, PARTICIPLE, VERB, ADVERB, NUMBER, FUNCTION = b"NPAGVR#x"
UNKNOWN, ARTICLE, COPULA, OF, AND = b"?acof"
FUNCTION_WORDS = (FUNCTION, ARTICLE, COPULA, OF, AND)

TAGGERS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}
# The first prefix that fits decides. The three models have a tag set each.
_TAGS = {
    NAME: ("NP0", "NE", "N(eigen", "SPEC(deeleigen"),
    NOUN: ("NN", "N(", "UNC", "FM", "SPEC"),
    NUMBER: ("CRD", "CARD", "TW", "ORD", "AJC", "AJS"),  # "third" and "largest" name nothing either
    ADJECTIVE: ("AJ", "ADJ"),
    PARTICIPLE: ("VVN", "VVG", "VVD", "VV(PP", "WW(vd", "WW(od"),
    VERB: ("VV", "WW"),
    ADVERB: ("AV0", "ADV", "BW"),
}
# The Dutch model has 800 MB of tag trigrams, which only whole sentences need. A process that has
# held them keeps most of that memory, so another one drops them.
_SLIM_MODEL = """
import pickle, sys
from HanTa.HanoverTagger import HanoverTagger
model = HanoverTagger(sys.argv[1])
del model.LP_trans_word
pickle.dump(model, sys.stdout.buffer)
"""
_LEAST_ODDS = 1 / 50  # a rarer reading of a word is passed over
_STOP_WORDS_THAT_ARE_NOUNS = {"es": "estado estados sentido sentidos", "it": "stato stati"}
# Segmenting cuts off endings and particles. They are common, and short or in hiragana.
_ENDINGS = {"ja": regex.compile(r"\p{Hiragana}+"), "ko": regex.compile(r".|.*[다요]")}
_COMMON = 2.5


@cache
def tagger(code: str) -> Any:
    """Return the tagger for one of TAGGERS."""
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, HanTa would unpickle a file of that name in the working directory.
    path = str(files("HanTa") / TAGGERS[code])
    if code == "nl":
        return pickle.loads(subprocess.check_output([sys.executable, "-Pc", _SLIM_MODEL, path]))
    return HanoverTagger(path)


@cache
def class_of(tag: str) -> int:
    """Return the class of one of HanTa's tags."""
    return next((kind for kind, prefixes in _TAGS.items() if tag.startswith(prefixes)), FUNCTION)


def usual_classes(language: Language) -> dict[str, tuple[int, int]]:
    """Return the usual class of common folded words, and a second one that context may choose."""
    classes = _by_tagger(language.code) if language.code in TAGGERS else _by_ending(language)
    nouns = _STOP_WORDS_THAT_ARE_NOUNS.get(language.code, "").split()
    function_words = language.stop_words.difference(nouns)
    if language.code in _ENDINGS:
        common = (word for word, rarity in language.rarities.items() if rarity < _COMMON)
        function_words |= set(filter(_ENDINGS[language.code].fullmatch, common))
    classes |= dict.fromkeys(function_words, (FUNCTION, FUNCTION))
    grammar = grammar_of(language)
    for kind, cues in (
        (COPULA, grammar.copulas),
        (AND, grammar.conjunctions),
        (ARTICLE, f"{grammar.definite} {grammar.indefinite}"),
        (OF, grammar.of),
    ):
        classes |= dict.fromkeys(map(fold, cues.split()), (kind, kind))
    return classes


def plural_nouns(language: Language) -> set[str]:
    """Return English plurals. They end a noun phrase, so "tissues lack blood" is not one."""
    if language.code != "en":
        return set()
    model = tagger("en")
    return {word for word, [(tag, _), *_] in model.cache.items() if model.int2tag[tag] == "NN2"}


def _by_tagger(code: str) -> dict[str, tuple[int, int]]:
    model, classes = tagger(code), {}
    kinds = {number: class_of(tag) for number, tag in model.int2tag.items()}
    for word, readings in model.cache.items():  # the words that the model saw in training
        usual = second = kinds[readings[0][0]]
        if len(readings) > 1:
            shares: Counter[int] = Counter()
            for tag, logarithm in readings:
                shares[kinds[tag]] += math.exp(logarithm)  # type: ignore[assignment]
            [(usual, most)] = shares.most_common(1)
            rival = VERB if usual == NOUN else NOUN
            second = rival if shares[rival] >= most * _LEAST_ODDS else usual
        classes[fold(word)] = usual, second
    return classes


def _by_ending(language: Language) -> dict[str, tuple[int, int]]:
    grammar = grammar_of(language)
    classes: dict[str, tuple[int, int]] = {}
    for endings, readings in (
        (grammar.infinitive, (VERB, NOUN)),
        (grammar.participle, (PARTICIPLE, NOUN)),
        (grammar.adverb, (ADVERB, ADVERB)),
    ):
        listed = tuple(endings.split())
        classes |= {fold(word): readings for word in language.frequencies if word.endswith(listed)}
    return classes
