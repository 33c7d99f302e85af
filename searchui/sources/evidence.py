"""What a stored collection knows that helps to categorise a list."""

from collections.abc import Sequence
from dataclasses import replace

from clustering import Options
from clustering.text import Analysis
from searchui.derived import vectors
from searchui.derived.vocabulary import vocabulary_of
from searchui.models import Collection
from searchui.sources.protocol import Evidence


def evidence_of(
    collection: Collection, leads: Analysis, options: Options, keys: Sequence[int] | None = None
) -> Evidence:
    """Gather the collection's word lists, vocabulary and vectors. Other texts have no `keys`."""
    if keys is None:
        found = vectors.of_texts(collection, leads)
    else:
        found = vectors.of_documents(collection, keys)
    return {
        "options": with_word_lists(collection, options),
        "vocabulary": vocabulary_of(collection),
        "embeddings": found,
    }


def with_word_lists(collection: Collection, options: Options) -> Options:
    return replace(
        options,
        stop_words=collection.stop_word_list,
        banned_labels=collection.banned_label_list,
        synonyms=collection.synonym_groups,
    )
