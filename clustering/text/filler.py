"""Words that come with pages and dates, whatever their subject."""

from clustering.text.folding import fold
from clustering.text.languages import Language

_EVERYWHERE = """www http https com org net edu gov html htm php asp pdf amp nbsp quot
    wikipedia wiki wiktionary wikimedia youtube facebook twitter myspace flickr ebay imdb
    homepage online website faq"""
_FILLER = {
    "en": """official home page pages site sites websites web welcome encyclopedia free information
        info news link links find search include includes including provide provides offer offers
        feature features featuring contains view click contact read see visit latest login copyright
        related available article articles disambiguation refer refers posted ago says said
        january february march april may june july august september october november december
        jan feb mar apr jun jul aug sep sept oct nov dec
        monday tuesday wednesday thursday friday saturday sunday mr mrs ms inc ltd vs etc""",
    "de": """offizielle seite startseite webseite willkommen informationen enzyklopädie januar
        februar märz april mai juni juli august september oktober november dezember""",
    "es": """oficial página sitio web inicio información enciclopedia enero febrero marzo abril
        mayo junio julio agosto septiembre octubre noviembre diciembre""",
    "fr": """officiel page site web accueil informations encyclopédie janvier février avril mai
        juin juillet août septembre octobre novembre décembre""",
    "it": """ufficiale pagina sito web informazioni enciclopedia gennaio febbraio marzo aprile
        maggio giugno luglio agosto settembre ottobre novembre dicembre""",
    "nl": """officiële pagina site welkom informatie encyclopedie januari februari maart april mei
        juni juli augustus september oktober november december""",
    "pt": """oficial página site início informações enciclopédia janeiro fevereiro março abril
        maio junho julho agosto setembro outubro novembro dezembro""",
}
# What a page offers, as against what it is about.
_OFFERS = {
    "en": """review video photo picture image gallery trailer preview download release date
        screenshot ticket rating comment profile overview guide resource detail description
        definition meaning fact answer source product service selection sale price deal shop
        shopping version day week people history biography discography lyric cast species""",
}


def offer_words(language: Language) -> list[str]:
    """Return nouns that say what kind of page a result is, and little of its subject."""
    return _OFFERS.get(language.code, "").split()


def filler_words(language: Language) -> frozenset[str]:
    """Return the folded words that tie no results together by themselves."""
    return frozenset(map(fold, f"{_EVERYWHERE} {_FILLER.get(language.code, '')}".split()))
