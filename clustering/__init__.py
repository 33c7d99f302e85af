"""Sort a list of search results into labelled categories."""

from clustering.category import Category
from clustering.options import ALGORITHMS, GRANULARITIES, SIMILARITIES, Options, Vectors
from clustering.pipeline import MAX_RESULTS, MAX_WORDS, cluster, shared_phrases, warm_up
from clustering.text import Document
from clustering.vocabulary.learning import Vocabulary, learn_vocabulary

__all__ = [
    "ALGORITHMS",
    "GRANULARITIES",
    "MAX_RESULTS",
    "MAX_WORDS",
    "SIMILARITIES",
    "Category",
    "Document",
    "Options",
    "Vectors",
    "Vocabulary",
    "cluster",
    "learn_vocabulary",
    "shared_phrases",
    "warm_up",
]
