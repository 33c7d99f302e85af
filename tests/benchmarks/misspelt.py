"""What a misspelt word costs on OpenSearch, at two sizes: its search and its correction.

Times are wall time. They should not grow with the collection.
"""

import statistics
import threading
from pathlib import Path

from tests.benchmarks.inputs import common_words, read_corpus
from tests.benchmarks.measures import table, wall_milliseconds
from tests.scale import servers

SIZES = (10_000, 60_000)
WARM_UP, TIMED, BATCH = 40, 40, 5000


def run(data: Path, carrot2: str | None) -> None:
    if not (tools := servers.find_tools()):
        print(f"Skipped. {servers.ADVICE}")
        return
    from searchui.index.batch import Entry
    from searchui.index.opensearch import Cluster, OpenSearchEngine
    from tests.searchui.index.indexes import Index

    articles = read_corpus(data, "simplewiki")[: SIZES[-1]]
    entries = [Entry(key, each["title"], each["text"]) for key, each in enumerate(articles)]
    words = common_words([each["title"] for each in articles[: SIZES[0]]], 400, seed=3)
    typed, rows = (f"{word[:2]}q{word[2:]}" for word in words), []
    with servers.running(tools, "-Xms1g -Xmx1g") as started:
        cluster = Cluster(started.opensearch.url, "benchmark")
        index = Index(OpenSearchEngine(cluster, "wiki", threading.Lock))
        for size in SIZES:
            for start in range(len(index.entries), size, BATCH):
                index.write(*entries[start : start + BATCH])
            times = [
                wall_milliseconds(index.corrected, next(typed)) for _ in range(WARM_UP + TIMED)
            ]
            rows.append([f"{size:,}", f"{statistics.median(times[WARM_UP:]):.0f}"])
    table(["Documents", "A misspelt word, median ms"], rows)
