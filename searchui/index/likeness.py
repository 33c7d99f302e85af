"""Find documents that are like given ones, by the words that tell those from the rest."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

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
        stems = _stems(text, profile)
        for stem, count in Counter(stems).items():
            shares[stem] += count / len(stems) / rank
    return _telling(shares, reader, weight)


def in_common(
    texts: Sequence[str], ignored: Collection[str], profile: Profile, reader: Reader
) -> AnyOf:
    """Return a query for the telling words that several texts share, without `ignored` stems."""
    holders = Counter(stem for text in texts for stem in dict.fromkeys(_stems(text, profile)))
    return _telling({s: n - 1 for s, n in holders.items() if s not in ignored}, reader, 1.0)


def _stems(text: str, profile: Profile) -> list[str]:
    words = profile.words(text[:SAMPLE_LENGTH])
    return [word.stem for word in words if word.form not in profile.stop_words]


def _telling(shares: Mapping[str, float], reader: Reader, weight: float) -> AnyOf:
    candidates = sorted(shares, key=lambda stem: -shares[stem])[:CANDIDATE_WORDS]
    frequencies = np.max([reader.frequencies(f, candidates) for f in (Field.TITLE, Field.TEXT)], 0)
    share = np.array([shares[stem] for stem in candidates])
    [size] = reader.counts([EVERYTHING])
    # A word of a single document leads to no other.
    telling = share * np.log((size + 1) / (frequencies + 0.5)) * (frequencies > 1)
    best = [row for row in np.argsort(-telling, kind="stable")[:TELLING_WORDS] if telling[row] > 0]
    scale = weight / share[best].sum() if best else 0.0
    return AnyOf(tuple(phrase_in(None, (candidates[r],), scale * share[r]) for r in best))
