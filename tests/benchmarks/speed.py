"""`clustering.cluster` against Carrot2: warm, one thread each, from raw text to labels."""

import random
import resource
import statistics
from contextlib import nullcontext
from functools import partial

from threadpoolctl import threadpool_limits

from clustering import Document, cluster, warm_up
from tests.benchmarks.carrot2 import Carrot2
from tests.benchmarks.categories import documents_of
from tests.benchmarks.inputs import corpus_path, read_records
from tests.benchmarks.measures import table, wall_milliseconds, warm_median

ROUNDS, ROUND_SECONDS = 7, 0.4


def ours(documents):
    return lambda: warm_median(lambda: wall_milliseconds(cluster, documents), ROUND_SECONDS)


def in_turns(*measures):
    """Return each measure's median. By taking turns, all meet the machine's slow spells."""
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


def compare(lists, peer):
    algorithms = ("Lingo", "STC") if peer else ()
    for algorithm in algorithms:  # for Java's compiler
        peer.milliseconds(algorithm, lists["snip500"], seconds=8)
    rows = []
    for name, documents in lists.items():
        peers = [partial(peer.milliseconds, a, documents, "", ROUND_SECONDS) for a in algorithms]
        mine, *theirs = in_turns(ours(documents), *peers)
        figures = [text for ms in theirs for text in (f"{ms:,.1f}", f"{ms / mine:.1f}")]
        rows.append([name, f"{mine:.2f}", *figures])
    headings = [text for name in algorithms for text in (f"{name}, ms", "Times ours")]
    table(["List", "Termgrove, ms", *headings], rows)


def run(data, carrot2):
    lists = {each["id"]: documents_of(each) for each in read_records(data / "lists/speed.jsonl.gz")}
    articles = read_records(corpus_path(data, "simplewiki"))
    snippets = [Document(article["title"], article["text"][:160]) for article in articles]
    random.Random(0).shuffle(snippets)
    lists |= {f"simplewiki{size}": snippets[:size] for size in (200, 2000)}

    warm_up()
    with threadpool_limits(1), Carrot2(carrot2) if carrot2 else nullcontext() as peer:
        compare(lists, peer)
        small, large = in_turns(ours(snippets[:5000]), ours(snippets[:50_000]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    row = [f"{small:.0f}", f"{large:.0f}", f"{large / small:.1f}", f"{peak:.0f}"]
    table(["5,000 snippets, ms", "50,000, ms", "Ratio", "Peak of the process, MB"], [row])
