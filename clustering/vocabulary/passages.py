"""Vectors for passages that the model has not read, from those of the collection's words."""

import numpy as np

from clustering.embeddings import unit
from clustering.graph.similarity import directions
from clustering.text import Analysis
from clustering.vocabulary.phrasebook import Phrasebook

OPENING_WEIGHT = 0.5  # against 1 for the passage's words: the page that it is on says something
LEAST_KNOWN = 0.2  # of its words but for stop words; with fewer, their sum would be chance


def move_to_passages(
    book: Phrasebook, passages: Analysis, openings: np.ndarray, is_far: np.ndarray
) -> np.ndarray:
    """Return a unit vector for each passage, or zeros where the book knows too few of its words.

    `openings` are the model's vectors of the documents, which serve for all but the far passages.
    Sums of words lie apart from a model's vectors, so they are moved to the same mean and spread.
    """
    mean = openings.mean(axis=0)
    spread = np.linalg.norm(openings - mean, axis=1).mean()
    words = book.word_vectors
    apart = unit(directions(words.place(passages)) + OPENING_WEIGHT * directions(openings))
    moved = unit(mean + spread * apart) * (words.known_shares(passages) >= LEAST_KNOWN)[:, None]
    return np.where(is_far[:, None], moved, openings)
