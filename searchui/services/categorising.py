"""Categorise a list that the caller brings, with a wish for how many categories."""

from collections.abc import Sequence
from dataclasses import replace

import clustering
from clustering import GRANULARITIES, Category, Document, Options
from clustering.text import analyze, get_language


def categorise(
    documents: Sequence[Document], query: str, language: str, options: Options, *, fill: bool
) -> list[Category]:
    """With `fill`, choose the granularity that comes nearest to `options.max_clusters`."""
    wish = options.max_clusters
    if not (fill and wish):
        return clustering.cluster(documents, query, language, options)
    analysis = analyze(documents, get_language(language))

    def attempt(granularity: int) -> list[Category]:
        unlimited = replace(options, granularity=granularity, max_clusters=None)
        return clustering.cluster(analysis, query, language, unlimited)

    best = attempt(0)
    step = 1 if len(best) < wish else -1
    for granularity in range(step, step * (max(GRANULARITIES) + 1), step):
        if (wish - len(best)) * step <= 0:
            break
        # Too many can be cut to the wish, but too few cannot be made up.
        if len(found := attempt(granularity)) < wish and step < 0:
            break
        best = found
    return best[:wish]
