"""The term hierarchy: quality of the links, speed against the literal method, and memory."""

import json
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from threadpoolctl import threadpool_limits

from clustering.text import Document, get_language
from hierarchy.components import Components
from hierarchy.concepts import decompose
from hierarchy.correlation import pearson
from hierarchy.passages import Passages
from hierarchy.scores import MIN_SCORE
from hierarchy.stability import bootstrap, choose_guide
from hierarchy.terms import choose_terms
from hierarchy.text import read_text
from hierarchy.words import read_words
from tests.benchmarks.inputs import corpus_path, read_documents, read_records
from tests.benchmarks.measures import command_scores, table, timed
from tests.hierarchy.twin import approximations
from tests.running import Site

TERMS, ROUNDS, TIMED_RANKS = 5000, 10, 100


def run(data, carrot2):
    with tempfile.TemporaryDirectory() as folder:
        quality(data, Path(folder))
        concepts(data, Site(folder))
    speed(data)


def quality(data, folder):
    """Score the links of an encyclopedia by WordNet, and those of abstracts by MeSH."""
    rows = []
    for name, model in (("With the model", ""), ("Without", "none")):
        site, scores = Site(folder / name, TERMGROVE_MODEL=model), {}
        for corpus, key in (("wikipedia-vital", "links"), ("ohsumed", "mesh")):
            site.load(corpus, (each._asdict() for each in read_documents(data, corpus)))
            links = site.folder / f"{key}.jsonl"
            links.write_text(site.run("terms", corpus, "--json").stdout)
            scorer = [sys.executable, data.parent / "score.py", key, links]
            scores |= json.loads(subprocess.check_output(scorer))
        vital = read_links(site.folder / "links.jsonl")
        shown = [link["coverage"] > 0 for link in vital if link["score"] >= MIN_SCORE]
        figures = [scores["p@500"], round(sum(shown) / len(shown), 2)]
        figures += [scores[key] for key in ("p@300", "confirmed", "under30")]
        rows.append([name, *map(str, figures)])
    table(["Tree", "WordNet p@500", "With coverage", "MeSH p@300", "confirmed", "under30"], rows)


def read_links(path):
    return map(json.loads, path.read_text().splitlines())


def concepts(data, site):
    records = read_records(corpus_path(data, "dmoz"))
    site.load("dmoz", ({"id": record["id"], "text": record["text"]} for record in records))
    runs = [(), ("--collection", "dmoz")]
    scores = [f"{command_scores(site, data, 'dmoz', *options)['ari']:.3f}" for options in runs]
    print()
    table(["dmoz lists", "Words alone", "With the collection's concepts"], [["ari", *scores]])


def passages_of(data, terms):
    records = read_records(corpus_path(data, "wikipedia-vital"))
    text = read_text((Document(r["title"], r["text"]) for r in records), get_language("en"))
    return Passages.of(text, choose_terms(read_words(text)), terms)


def stable_links(passages, truncate=True):
    components = Components(passages)
    guide = choose_guide(components) if truncate else None
    held = bootstrap(components, components.links(), ROUNDS, guide).held
    size = components.size
    return set(zip(*(held[:size, :size] == ROUNDS).nonzero(), strict=True))


def literal_ranks(coordinates):
    """The least that a literal sweep does at a rank: update S(k), find each row's largest."""
    for _, matrix in islice(approximations(coordinates), TIMED_RANKS):
        matrix.argmax(axis=1)


@threadpool_limits.wrap(limits=1)
def speed(data):
    stable_links(passages_of(data, 50))  # compiles
    passages = passages_of(data, TERMS)
    fast = timed(stable_links, passages)
    start = time.process_time()
    coordinates = decompose(pearson(passages.inside))
    decomposing = time.process_time() - start
    some_ranks = timed(literal_ranks, coordinates)
    literal = (ROUNDS + 1) * (decomposing + some_ranks * coordinates.shape[1] / TIMED_RANKS)
    print(f"\n| {TERMS:,} terms and {ROUNDS} rounds, one thread | Seconds |\n|---|---|")
    print(f"| Termgrove | {fast:.1f} |")
    print(
        f"| Eleven literal runs, from one decomposition and {TIMED_RANKS} ranks | {literal:.0f} |"
    )
    print(f"| Ratio | {literal / fast:.1f} |", flush=True)

    passages = passages_of(data, 2000)
    truncated, exact = stable_links(passages), stable_links(passages, truncate=False)
    print(
        f"\nOf 2,000 terms, full rounds find {len(exact):,} stable links and truncated rounds "
        f"{len(truncated):,}; {len(exact & truncated):,} are in both."
    )
