"""A map of a sample, on which alike documents lie together."""

import numpy as np

from clustering.topics.assigning import Located
from clustering.topics.sample import Sample


def lay_out(sample: Sample, leaves: np.ndarray) -> np.ndarray:
    """Return (documents, 2) coordinates from 0 to 1. `leaves` are as for `assign`."""
    axes = np.linalg.eigh(sample.points.T @ sample.points)[1][:, -2:]
    places = sample.points @ axes
    places -= places.min(axis=0, initial=0)
    return places / max(places.max(initial=0), 1e-9)


def place(
    places: np.ndarray, leaves: np.ndarray, located: Located, chosen: np.ndarray
) -> np.ndarray:
    """Return the coordinates of located documents, each beside its nearest in its `chosen` topic.

    `places` and `leaves` are those of the sample's documents.
    """
    index = located.neighbours.index
    first = (np.asarray(leaves)[index] == chosen[:, None]).argmax(axis=1)
    return 0.9 * places[index[np.arange(len(index)), first]] + 0.1 * places[index].mean(axis=1)
