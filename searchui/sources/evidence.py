"""What a stored collection knows that helps to categorise a list."""

from collections.abc import Sequence
from dataclasses import replace

from clustering import Options
from clustering.text import Analysis
from searchui import terms
from searchui.models import Collection
from searchui.sources import embeddings
from searchui.sources.protocol import Evidence


def evidence_of(
    collection: Collection, analysis: Analysis, options: Options, keys: Sequence[int] = ()
) -> Evidence:
    """Gather the collection's word lists and vectors. A caller's own list has no `keys`."""
    found = embeddings.vectors(collection, keys) or terms.concept_vectors(collection, analysis)
    with_word_lists = replace(
        options,
        stop_words=collection.stop_word_list,
        banned_labels=collection.banned_label_list,
        synonyms=collection.synonym_groups,
    )
    return {"options": with_word_lists, "vectors": [found] if found else []}
