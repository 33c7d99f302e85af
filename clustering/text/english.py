"""What Snowball does not know of English: irregular forms, British spellings and Greek letters.

Every function takes and gives folded words. A result is a key that all the forms of a word share,
and need not be a word itself: "contour" becomes "contor".
"""

import re
import unicodedata
from collections.abc import Container, Sequence

# For each pair of endings, what stands before them in the singular and in the plural.
_IRREGULAR_NOUNS = {
    ("us", "i"): """alumn alveol bacill bronch cact cocc embol foc fung glomerul gyr
        hippocamp loc nev nucle nucleol pneumococc radi staphylococc stimul streptococc
        sulc syllab thalam thromb uter vill""",
    ("um", "a"): """addend atri bacteri cili consorti continu curricul diverticul epitheli
        equilibri errat flagell gymnasi maxim memorand millenni minim myceli optim ov phyl
        quant referend sept ser spectr strat symposi""",
    ("on", "a"): "automat criteri gangli mitochondri phenomen polyhedr spermatozo tax",
    ("ex", "ices"): "ap cod cort ind simpl vert vort",
    ("ix", "ices"): "append cerv hel matr var",
    ("is", "es"): "cris diagnos emphas metastas neuros oas prognos psychos",
    ("a", "ae"): """alg amoeb antenn faun fistul formul lacun lamell lamin larv nebul
        papill pup retin scapul sequel supernov trabecul vertebr""",
    ("f", "ves"): "bookshel cal dwar el hal hoo loa scar shel thie whar wol",
    ("fe", "ves"): "housewi kni midwi wi",
    ("", "ta"): "adenoma carcinoma schema stigma stoma",
    ("", "ren"): "child grandchild schoolchild stepchild",
}
_IRREGULAR_PLURALS = """corpora:corpus feet:foot geese:goose genera:genus lice:louse mice:mouse
    oxen:ox quizzes:quiz teeth:tooth aliases:alias atlases:atlas biases:bias buses:bus
    canvases:canvas gases:gas lenses:lens cds:cd cpus:cpu dvds:dvd gpus:gpu ids:id menus:menu
    pcs:pc pdfs:pdf skus:sku tvs:tv"""
# Without those that are other words as well, such as "left", "saw" and "found".
_IRREGULAR_VERBS = """arise:arose,arisen become:became begin:began,begun bend:bent bite:bitten
    bleed:bled blow:blew,blown break:broke,broken breed:bred bring:brought build:built burn:burnt
    buy:bought catch:caught choose:chose,chosen come:came deal:dealt dig:dug draw:drawn
    drink:drank drive:drove,driven eat:eaten fall:fallen feel:felt fight:fought flee:fled
    fly:flew,flown forbid:forbade,forbidden forget:forgot,forgotten forgive:forgave,forgiven
    freeze:froze,frozen give:gave,given grow:grew,grown hear:heard hide:hid,hidden hold:held
    keep:kept know:knew,known learn:learnt lend:lent lose:lost make:made mean:meant meet:met
    overcome:overcame override:overrode,overridden overwrite:overwrote,overwritten pay:paid
    rebuild:rebuilt repay:repaid rewrite:rewrote,rewritten ride:rode,ridden rise:risen run:ran
    seek:sought sell:sold send:sent shake:shook,shaken show:shown shrink:shrank,shrunk
    sing:sang,sung sink:sank,sunk sleep:slept speak:spoken spend:spent stand:stood
    steal:stole,stolen swim:swam,swum take:took,taken teach:taught tell:told throw:threw,thrown
    undergo:underwent,undergone understand:understood wake:woke,woken wear:wore,worn
    withdraw:withdrew,withdrawn write:wrote,written"""
_BRITISH_WORDS = """acknowledgement:acknowledgment aeroplane:airplane ageing:aging
    aluminium:aluminum artefact:artifact centred:centered centring:centering cosy:cozy
    defence:defense grey:gray greyed:grayed greyscale:grayscale jewellery:jewelry
    judgement:judgment licence:license licenced:licensed manoeuvre:maneuver manoeuvred:maneuvered
    manoeuvring:maneuvering mould:mold moulded:molded moulding:molding moustache:mustache
    odour:odor offence:offense plough:plow practise:practice practised:practiced
    practising:practicing pretence:pretense programme:program pyjama:pajama sceptic:skeptic
    sceptical:skeptical scepticism:skepticism tyre:tire"""
# A pattern and its replacement. Each starts with fixed text and only then looks behind, since the
# search can skip ahead to such text.
_RULES = {
    r"our(?<=\w{6})(?![cgnt]|ag|s\w)": "or",
    r"""is(?=e[dsr]?$|ers$|ing|ation|abl)(?<=\w{5})(?:(?<![aoucvw]is)|(?<=i[cv]is))
        (?<!pris|emis)(?<!ertis)(?<!promis)(?<!paradis)""": "iz",
    r"ses$(?:(?<=lyses)|(?<=theses)|(?<=omoses|enoses|mboses|ycoses|ytoses|eroses))": "sis",
    r"lys(?=e[dr]?$|ers$|ing)": "lyz",
    r"re(?='?s?$)(?:(?<=entre|metre|litre|eatre|ectre|ustre|eptre|oitre)|(?<=[ai]bre))": "er",
    r"logue(?<=[at]alogue|[in]alogue)(?!d)": "log",
    r"ell(?=ing|ed|er)(?<=[aeiou]\well)": "el",
    r"ae(?:(?=mi|sthe|tiol|sarean)|(?<=hae)(?=[mo])|(?<=[fnp]ae)(?=[cd])|(?<=lae)(?=o))": "e",
    r"oe(?:(?<=^oe)(?=dem|soph|str)|(?<=foe)(?=t)|(?<=[hn]oe)(?=a)|(?=liac))": "e",
    r"sulph": "sulf",
    r"men(?='?s?$)(?:(?<=^men)|(?<=women|remen|ermen|lemen|cemen|irmen)|(?<=[hks]men))": "man",
}


def _pairs(table: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in table.split())


_SINGULARS = _pairs(_IRREGULAR_PLURALS) | {
    root + plural: root + singular
    for (singular, plural), roots in _IRREGULAR_NOUNS.items()
    for root in roots.split()
}
_PRESENTS = {
    past: verb for verb, pasts in _pairs(_IRREGULAR_VERBS).items() for past in pasts.split(",")
}
_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξοπρστυφχψω"
}
_WHOLE = _GREEK | {
    word + ending: plain + ("" if word in _SINGULARS else ending)
    for word, plain in (_SINGULARS | _pairs(_BRITISH_WORDS)).items()
    for ending in ("", "s", "'s")
}
_WITH_VERBS = _WHOLE | _PRESENTS
_REWRITES = [(re.compile(rule, re.VERBOSE | re.MULTILINE), new) for rule, new in _RULES.items()]
# Beside Latin letters, as in "TNFα". There a μ stands for micro.
_GREEK_PART = re.compile(r"[α-λν-ω](?:(?<=[a-z0-9].)|(?=[a-z0-9]))")
_UNINFLECTED = frozenset(_SINGULARS.values())
_SIBILANT = ("ses", "xes", "zes", "ches", "shes", "oes")


def respell(words: Sequence[str]) -> list[str]:
    """Return each word in American spelling, and an irregular plural as its singular.

    >>> respell(["colours", "organised", "analyses", "women", "β", "tnfα", "hour"])
    ['colors', 'organized', 'analysis', 'woman', 'beta', 'tnfalpha', 'hour']
    """
    return _rewritten(words, _WHOLE)


def regular(words: Sequence[str]) -> list[str]:
    """Return words from which Snowball gets the same stem as from their other forms."""
    return _rewritten(words, _WITH_VERBS)


def _rewritten(words: Sequence[str], whole: dict[str, str]) -> list[str]:
    if not words:
        return []
    lines = "\n".join(map(whole.get, words, words))
    for pattern, replacement in _REWRITES:
        lines = pattern.sub(replacement, lines)
    if not lines.isascii():
        lines = _GREEK_PART.sub(lambda found: _GREEK.get(found[0], found[0]), lines)
    return lines.split("\n")


def singular(word: str, known: Container[str]) -> str:
    """Take off a regular plural's ending. The `known` words tell "caches" from "churches".

    >>> [singular(word, {"cache", "movie"}) for word in ("caches", "churches", "movies", "cities")]
    ['cache', 'church', 'movie', 'city']
    """
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "sis")) or word in _UNINFLECTED:
        return word
    if word[:-1] in known:
        return word[:-1]
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(_SIBILANT) and (word[:-2] in known or word[-3] not in "sz"):
        return word[:-2]
    return word[:-1]
