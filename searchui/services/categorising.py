"""Fit `clustering.cluster` to a collection's word lists, or to a wish for how many categories."""

from collections.abc import Sequence
from dataclasses import replace

import clustering
from clustering import GRANULARITIES, MAX_WORDS, Category, Document, Options
from clustering.text import analyze, get_language
from searchui.models import Collection


def with_word_lists(options: Options, collection: Collection) -> Options:
    """Return the options with the collection's stop words, banned labels and synonyms."""
    return replace(
        options,
        stop_words=collection.stop_word_list,
        banned_labels=collection.banned_label_list,
        synonyms=collection.synonym_groups,
    )


def categorise(
    documents: Sequence[Document], query: str, language: str, options: Options, *, lean: int
) -> list[Category]:
    """Return up to `options.max_clusters` categories.

    A `lean` of 1 makes them finer while they are too few, and -1 coarser while they are too many.
    """
    wish = options.max_clusters
    if not (lean and wish):
        return clustering.cluster(documents, query, language, options)
    analysis = analyze(documents, get_language(language), MAX_WORDS)

    def attempt(granularity: int) -> list[Category]:
        unlimited = replace(options, granularity=granularity, max_clusters=None)
        return clustering.cluster(analysis, query, language, unlimited)

    best = attempt(0)
    for steps in range(1, max(GRANULARITIES) + 1):
        if (wish - len(best)) * lean <= 0:
            break
        # Too many can be cut to the wish, but too few cannot be made up.
        if len(found := attempt(lean * steps)) >= min(wish, len(best)):
            best = found
    return best[:wish]
