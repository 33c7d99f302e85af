"""How well clusters match known classes."""

from collections.abc import Collection, Iterable, Sequence


def f_measure(classes: Sequence[Collection[int]], clusters: Iterable[Collection[int]]) -> float:
    """Return each class's best F1 with any cluster, averaged by the classes' sizes.

    This is the measure of the suffix tree paper: 1 for a perfect match, 0 for none.

    >>> f_measure([{0, 1}, {2, 3}], [{0, 1}, {2}, {3}])
    0.8333333333333333
    """
    groups = [set(members) for members in clusters if members]

    def best(members: Collection[int]) -> float:
        scores = (2 * len(g.intersection(members)) / (len(g) + len(members)) for g in groups)
        return max(scores, default=0.0)

    return sum(len(members) * best(members) for members in classes) / (sum(map(len, classes)) or 1)
