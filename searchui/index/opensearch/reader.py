"""Answer queries from the cluster."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from searchui.index.engine import Hits, NoIndexError, Order, Tally, TermOrder
from searchui.index.fields import Field
from searchui.index.kept import BestPassage
from searchui.index.opensearch.cluster import (
    SEARCH_SECONDS,
    Cluster,
    Json,
    check_shards,
    failure,
    line,
)
from searchui.index.opensearch.queries import matching, scored_phrases, scoring
from searchui.index.opensearch.schema import CommitRecord
from searchui.index.passages import Targets
from searchui.index.profile import Stems
from searchui.index.tree import All, AnyOf, Phrase, Query, idf, starting_with
from searchui.operations.outages import StoreDown

WINDOW = 10_000  # the most hits that OpenSearch gives in one answer
FREQUENCIES_KEPT = 50_000
# A tally reads every term of each document that it counts.
ROUGH_SAMPLE = 3000
# Most of a long list of terms are spellings that nobody used, and a group rules many out at once.
LONG_LIST, GROUP = 150, 20
# Every term within reach, whatever its frequency or the word's.
_SUGGESTER: Json = {
    "suggest_mode": "always",
    "size": 300,
    "accuracy": 0,
    "min_word_length": 1,
    "max_term_freq": 2**30,
}

_SORTS: dict[Order, Json] = {
    Order.RELEVANCE: {"_score": "desc"},
    Order.NEWEST: {"day": "desc"},
    Order.OLDEST: {"day": "asc"},
    Order.SPREAD: {"spread": "asc"},
}

# A document's terms are in order. One with none comes last, whichever the direction.
_TERM_TO_SORT_BY = """
    String found = params.descending ? '' : '~';
    for (String term : doc[params.field]) {
        if (term.startsWith(params.prefix)) {
            found = term;
            if (!params.descending) break;
        }
    }
    return found;
"""

Term = tuple[Field, str]


@lru_cache(maxsize=16)
def _known_frequencies(commit_id: str) -> dict[Term, int]:
    """Return what this process has counted so far in one commit."""
    return {}


class ClusterReader:
    def __init__(self, cluster: Cluster, alias: str, commit: CommitRecord) -> None:
        self._cluster, self._alias, self._commit = cluster, alias, commit
        self.stamp = commit.stamp

    def search(self, query: Query, limit: int, order: Order | TermOrder = Order.RELEVANCE) -> Hits:
        ranked = order == Order.RELEVANCE
        asked = {
            "query": self._scoring(query) if ranked else matching(query),
            "size": min(limit, WINDOW),
            "sort": [_sort(order), {"key": "asc"}],
            "track_total_hits": True,
            "stored_fields": "_none_",  # the sort values say all
        }
        [answer] = self._search([asked], "hits.total", "hits.hits.sort")
        rows = [hit["sort"] for hit in answer["hits"].get("hits", ())]
        total = answer["hits"]["total"]["value"]
        while WINDOW <= len(rows) < min(limit, total) and answer["hits"].get("hits"):
            asked |= {"size": min(limit - len(rows), WINDOW), "search_after": rows[-1]}
            [answer] = self._search([asked], "hits.total", "hits.hits.sort")
            rows += [hit["sort"] for hit in answer["hits"].get("hits", ())]
        scores = [score if ranked else 0.0 for score, _ in rows]
        return Hits(total, [key for _, key in rows], scores)

    def counts(self, queries: Sequence[Query]) -> list[int]:
        distinct = list(dict.fromkeys(queries))
        totals = dict(zip(distinct, self._totals(list(map(matching, distinct))), strict=True))
        return [totals[query] for query in queries]

    def tally(
        self, query: Query, field: Field, prefixes: Sequence[str], limit: int, rough: bool = False
    ) -> list[Tally]:
        if not prefixes:
            return []
        holders = AnyOf(tuple(starting_with(field, prefix) for prefix in prefixes))
        counted = {
            str(row): {"terms": {"field": field, "include": _pattern(prefix), "size": limit}}
            for row, prefix in enumerate(prefixes)
        }
        asked = {"query": matching(All((query, holders))), "size": 0, "aggs": counted}
        if rough:
            asked["terminate_after"] = ROUGH_SAMPLE
        [answer] = self._search([asked], "aggregations")
        return [
            [
                (bucket["key"], bucket["doc_count"])
                for bucket in answer["aggregations"][row]["buckets"]
            ]
            for row in counted
        ]

    def frequencies(self, field: Field, terms: Sequence[str]) -> list[int]:
        likely = list(terms)
        if len(terms) > LONG_LIST:
            groups = [likely[at : at + GROUP] for at in range(0, len(terms), GROUP)]
            totals = self._totals([{"terms": {field: group}} for group in groups], exact=False)
            held = (group for group, total in zip(groups, totals, strict=True) if total)
            likely = [term for group in held for term in group]
        counts = self._frequencies((field, term) for term in likely)
        return [counts.get((field, term), 0) for term in terms]

    def terms_like(self, field: Field, word: str, start: str = "") -> set[str]:
        """The suggester walks the dictionary with an automaton, and reads no document."""
        reaches = {1: 0, 2: len(start)} if start else {1: 0}
        suggesters = {
            str(slips): {
                "term": {**_SUGGESTER, "field": field, "max_edits": slips, "prefix_length": kept}
            }
            for slips, kept in reaches.items()
        }
        [answer] = self._search([{"size": 0, "suggest": {"text": word, **suggesters}}], "suggest")
        entries = (entry for found in answer["suggest"].values() for entry in found)
        return {option["text"] for entry in entries for option in entry["options"]}

    def passages(
        self, keys: Sequence[int], targets: Targets, marked: Sequence[Stems] | None = None
    ) -> dict[int, BestPassage]:
        """OpenSearch does not tell where a document's matches stand, so none are kept."""
        return {}

    def _scoring(self, query: Query) -> Json:
        terms = ((p.field, term) for p in scored_phrases(query) for term in p.terms)
        counts = self._frequencies(terms)

        def statistics(phrase: Phrase) -> tuple[float, float]:
            holders, mean_length = self._commit.lengths[phrase.field]
            # Counts may be of a commit that was made after this reader opened.
            found = (min(counts[phrase.field, term], holders) for term in phrase.terms)
            return sum(idf(count, holders) for count in found), mean_length

        return scoring(query, statistics)

    def _frequencies(self, terms: Iterable[Term]) -> dict[Term, int]:
        """Count by searching, since the index's own figures include deleted documents."""
        known = _known_frequencies(self._commit.id)
        counts = {term: known.get(term, -1) for term in terms}
        missing = [term for term, count in counts.items() if count < 0]
        totals = self._totals([{"term": {field: term}} for field, term in missing])
        counts.update(zip(missing, totals, strict=True))
        if len(known) > FREQUENCIES_KEPT:
            known.clear()
        known.update(counts)
        return counts

    def _totals(self, queries: list[Json], exact: bool = True) -> list[int]:
        extent = {"track_total_hits": True} if exact else {"terminate_after": 1}
        answers = self._search([{"query": q, "size": 0, **extent} for q in queries], "hits.total")
        return [answer["hits"]["total"]["value"] for answer in answers]

    def _search(self, searches: list[Json], *wanted: str) -> list[Json]:
        """Run searches in one request, and return the wanted parts of each answer."""
        if not searches:
            return []
        header = line({"allow_partial_search_results": False})
        body = b"".join(header + line(search) for search in searches)
        parts = ",".join(f"responses.{p}" for p in (*wanted, "status", "error", "_shards.failed"))
        # A rebuild may delete the old index under a search. The next try finds the new one.
        for _ in range(2):
            answers = self._cluster.request(
                "POST", f"/{self._alias}/_msearch", body, seconds=SEARCH_SECONDS, filter_path=parts
            )["responses"]
            if not any("error" in answer for answer in answers):
                break
        for answer in answers:
            if "error" in answer:
                error = failure(answer["status"], answer["error"])
                if isinstance(error, NoIndexError):
                    raise StoreDown("The search index is being replaced. Try again.") from error
                raise error
            check_shards(answer)
        return answers


def _sort(order: Order | TermOrder) -> Json:
    if isinstance(order, Order):
        return _SORTS[order]
    script = {"source": _TERM_TO_SORT_BY, "params": order._asdict()}
    direction = "desc" if order.descending else "asc"
    return {"_script": {"type": "string", "script": script, "order": direction}}


def _pattern(prefix: str) -> str:
    """Return Lucene's regular expression for what starts with the prefix."""
    return "".join(c if c.isalnum() else f"\\{c}" for c in prefix) + ".*"
