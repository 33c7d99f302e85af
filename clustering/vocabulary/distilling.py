"""Word vectors that imitate a model, for a collection too large to run it on every document."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from clustering.text import Analysis
from clustering.vocabulary.word_vectors import WordVectors, count_words, idf

RIDGE = 0.5  # beside documents of length 1: a word seen a few times keeps a short vector
_ITERATIONS = 25  # of conjugate gradients; more change no neighbour


def distil(sample: Analysis, vectors: np.ndarray) -> WordVectors:
    """Fit the model's `vectors` of a sample by ridge regression on its tf-idf vectors."""
    stems, counts = count_words(sample)
    rarity = idf(counts)
    features = csr_array(counts * rarity)
    lengths = np.sqrt(features.power(2).sum(axis=1)).clip(1e-9)
    features = csr_array(features / lengths[:, None], dtype=np.float32)
    transposed, shape = csr_array(features.T), (len(stems), vectors.shape[1])

    def normal_equations(flat: np.ndarray) -> np.ndarray:
        return (transposed @ (features @ flat.reshape(shape))).ravel() + RIDGE * flat

    size = shape[0] * shape[1]
    system = LinearOperator((size, size), normal_equations, dtype=np.float32)
    solution, _ = cg(system, (transposed @ vectors).ravel(), maxiter=_ITERATIONS)
    return WordVectors(stems, solution.reshape(shape) * rarity[:, None])
