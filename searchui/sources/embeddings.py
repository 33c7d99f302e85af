"""Documents that are alike in meaning."""

import numpy as np

from searchui.derived import vectors
from searchui.models import Collection, Document
from searchui.sources import retrieval

# How many of the documents that share most words with one are compared with it by meaning.
CANDIDATES = 100


def similar(collection: Collection, document: Document, n: int) -> list[int] | None:
    """Return the keys of the `n` documents nearest in meaning, or None without vectors."""
    if vectors.of_documents(collection, [document.key]) is None:
        return None
    keys = retrieval.similar(collection, document, max(n, CANDIDATES))
    found = vectors.of_documents(collection, [document.key, *keys])
    if found is None:
        return None
    nearness = found[1:] @ found[0]
    return [keys[at] for at in np.argsort(-nearness, kind="stable")[:n]]
