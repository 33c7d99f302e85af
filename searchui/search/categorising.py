"""Fit `clustering.cluster` to a wish for how many categories."""

import math
from collections.abc import Sequence
from dataclasses import replace

import clustering
from clustering import GRANULARITIES, MAX_WORDS, Category, Document, Options
from clustering.graph.splitting import STEP
from clustering.text import analyze, get_language


def granularity_for(factor: float) -> int:
    """Return the granularity that gives about `factor` times the usual number of categories."""
    return min(GRANULARITIES, key=lambda steps: abs(steps - math.log(factor, STEP)))


def categorise_into(
    count: int, documents: Sequence[Document], query: str, language: str, options: Options
) -> list[Category]:
    """Return `count` categories, as coarse as they can be, or else as many as there are."""
    analysis = analyze(documents, get_language(language), MAX_WORDS)
    for granularity in GRANULARITIES:
        fitted = replace(options, granularity=granularity, max_clusters=count)
        if len(found := clustering.cluster(analysis, query, language, fitted)) == count:
            break
    return found
