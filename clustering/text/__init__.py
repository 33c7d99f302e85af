"""The one analyzer that categories, the term hierarchy and the search index share."""

from clustering.text.analysis import ANALYZER_VERSION, Analysis, Document, analyze
from clustering.text.folding import fold
from clustering.text.languages import LANGUAGES, Language, UnknownLanguageError, get_language
from clustering.text.tokens import Gap, Tokens, hash_words

__all__ = [
    "ANALYZER_VERSION",
    "LANGUAGES",
    "Analysis",
    "Document",
    "Gap",
    "Language",
    "Tokens",
    "UnknownLanguageError",
    "analyze",
    "fold",
    "get_language",
    "hash_words",
]
