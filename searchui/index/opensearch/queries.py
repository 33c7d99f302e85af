"""Our queries in OpenSearch's language."""

from collections.abc import Callable, Iterator
from itertools import count

from searchui.index.opensearch.cluster import Json
from searchui.index.tree import All, AnyOf, Fixed, Keys, Phrase, Query, Range

# Gives a phrase's idf, and the mean length of its field.
Statistics = Callable[[Phrase], tuple[float, float]]


def matching(query: Query) -> Json:
    """Translate a query whose scores nobody needs."""
    match query:
        case Phrase():
            return _phrase(query)
        case Range(field, low, high) if low == high:
            return {"term": {field: low}}
        case Range(field, low, high):
            return {"range": {field: {"gte": low, "lte": high}}}
        case Keys(keys):
            return {"ids": {"values": list(map(str, keys))}}
        case Fixed(inner):
            return matching(inner)
        case AnyOf(options):
            return _either(list(map(matching, options)))
        case All(required, _, excluded):
            return _all(excluded, filter=list(map(matching, required)))


def scoring(query: Query, statistics: Statistics) -> Json:
    # Lucene merges equal clauses by adding up their boosts, which here are lengths. A cap that is
    # never reached, and differs for each, keeps them apart.
    caps = count(1_000_000)

    def translate(part: Query) -> Json:
        match part:
            case Phrase(_, terms, weight):
                idf, mean_length = statistics(part)
                # A scripted similarity runs once for each term of a phrase, and sums the runs.
                factor = {"weight": weight * idf / len(terms), "max_boost": next(caps)}
                return {"function_score": {"query": _phrase(part, mean_length), **factor}}
            case Range() | Keys() | Fixed():
                score = part.score if isinstance(part, Fixed) else 0
                return {"constant_score": {"filter": matching(part), "boost": score}}
            case AnyOf(options):
                return _either(list(map(translate, options)))
            case All(required, optional, excluded):
                must, should = list(map(translate, required)), list(map(translate, optional))
                return _all(excluded, must=must, should=should)

    return translate(query)


def scored_phrases(query: Query) -> Iterator[Phrase]:
    match query:
        case Phrase():
            yield query
        case AnyOf(options):
            for option in options:
                yield from scored_phrases(option)
        case All(required, optional):
            yield from scored_phrases(AnyOf(required + optional))


def _phrase(phrase: Phrase, boost: float = 1.0) -> Json:
    return {"match_phrase": {phrase.field: {"query": " ".join(phrase.terms), "boost": boost}}}


def _either(options: list[Json]) -> Json:
    if len(options) == 1:
        return options[0]
    return {"bool": {"should": options}} if options else {"match_none": {}}


def _all(excluded: tuple[Query, ...], **parts: list[Json]) -> Json:
    """With nothing required, OpenSearch would require an optional part, or score all at 1."""
    if not (parts.get("must") or parts.get("filter")):
        parts["filter"] = [{"match_all": {}}]
    return {"bool": {**parts, "must_not": list(map(matching, excluded))}}
