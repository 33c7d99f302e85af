"""Find documents that are like given ones, by the words that tell those from the rest."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from searchui.index.clauses import phrase_in
from searchui.index.engine import Reader
from searchui.index.fields import Field
from searchui.index.profile import Profile
from searchui.index.tree import EVERYTHING, AnyOf

# How much of a document is read, and how many of its words stand for it.
SAMPLE_LENGTH = 3000
CANDIDATE_WORDS = 100
TELLING_WORDS = 25


def resembling(
    texts: Sequence[str], profile: Profile, reader: Reader, weight: float = 1.0
) -> AnyOf:
    """Return a query for the words that most set the texts apart.

    Earlier texts count for more, and the words' weights sum to `weight`.
    """
    shares: dict[str, float] = defaultdict(float)
    for rank, text in enumerate(texts, 1):
        words = profile.words(text[:SAMPLE_LENGTH])
        stems = [word.stem for word in words if word.form not in profile.stop_words]
        for stem, count in Counter(stems).items():
            shares[stem] += count / len(stems) / rank
    candidates = sorted(shares, key=lambda stem: -shares[stem])[:CANDIDATE_WORDS]
    frequencies = np.array(reader.frequencies(Field.TEXT, candidates))
    share = np.array([shares[stem] for stem in candidates])
    [size] = reader.counts([EVERYTHING])
    # A word of a single document leads to no other.
    telling = share * np.log((size + 1) / (frequencies + 0.5)) * (frequencies > 1)
    best = [row for row in np.argsort(-telling, kind="stable")[:TELLING_WORDS] if telling[row] > 0]
    scale = weight / share[best].sum() if best else 0.0
    return AnyOf(tuple(phrase_in(None, (candidates[r],), scale * share[r]) for r in best))
