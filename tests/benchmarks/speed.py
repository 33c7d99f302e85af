"""`clustering.cluster` against Carrot2: warm, one thread each, from raw text to labels."""

import random
import resource
from contextlib import nullcontext

from threadpoolctl import threadpool_limits

from clustering import Document, cluster, warm_up
from tests.benchmarks.carrot2 import Carrot2
from tests.benchmarks.categories import documents_of
from tests.benchmarks.inputs import corpus_path, read_records
from tests.benchmarks.measures import table, wall_milliseconds, warm_median


def milliseconds(documents):
    return warm_median(lambda: wall_milliseconds(cluster, documents), 2)


def compare(lists, peer):
    if peer:
        for algorithm in ("Lingo", "STC"):  # for Java's compiler
            peer.milliseconds(algorithm, lists["snip500"], seconds=8)
    rows = []
    for name, documents in lists.items():
        ours = milliseconds(documents)
        theirs = [peer.milliseconds(a, documents, seconds=2) for a in ("Lingo", "STC") if peer]
        figures = [text for ms in theirs for text in (f"{ms:,.1f}", f"{ms / ours:.1f}")]
        rows.append([name, f"{ours:.2f}", *figures])
    peers = ["Lingo, ms", "Times ours", "STC, ms", "Times ours"] if peer else []
    table(["List", "Termgrove, ms", *peers], rows)


def run(data, carrot2):
    lists = {each["id"]: documents_of(each) for each in read_records(data / "lists/speed.jsonl.gz")}
    articles = read_records(corpus_path(data, "simplewiki"))
    snippets = [Document(article["title"], article["text"][:160]) for article in articles]
    random.Random(0).shuffle(snippets)
    lists |= {f"simplewiki{size}": snippets[:size] for size in (200, 2000)}

    warm_up()
    with threadpool_limits(1), Carrot2(carrot2) if carrot2 else nullcontext() as peer:
        compare(lists, peer)
        small, large = milliseconds(snippets[:5000]), milliseconds(snippets[:50_000])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    row = [f"{small:.0f}", f"{large:.0f}", f"{large / small:.1f}", f"{peak:.0f}"]
    table(["5,000 snippets, ms", "50,000, ms", "Ratio", "Peak of the process, MB"], [row])
