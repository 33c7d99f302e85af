"""Nouns that say what kind of page a result is, or when it was written, and little of its subject.

They make poor labels and weak ties, but are not muted. A list by itself cannot show that. A
collection can, and its own evidence then overrules this.
"""

from clustering.text.languages import Language

_WEAK = {
    "en": """review video photo picture image gallery trailer preview release date screenshot rating
        comment profile overview guide resource detail description definition meaning fact answer
        source product service selection sale price deal shop shopping version day week people
        history biography discography lyric cast species official home homepage page site welcome
        encyclopedia information info news link feature article january february march april june
        july august september october november december monday tuesday wednesday thursday friday
        saturday sunday mr inc ltd""",
}


def weak_labels(language: Language) -> list[str]:
    """Return the words, in the singular."""
    return _WEAK.get(language.code, "").split()
