"""Quality of the categories on the judged lists, scored by the data's own score.py."""

import random
import runpy
from collections import defaultdict
from statistics import mean

from clustering import ALGORITHMS, Document, Options, cluster
from clustering.metrics import f_measure
from tests.benchmarks.inputs import corpus_path
from tests.benchmarks.measures import table

SETS = {
    "ambient": ("ari", "f", "findable"),
    "semeval": ("ari", "f", "findable"),
    "dmoz": ("ari", "f"),
    "reuters": ("ari", "f"),
    "bbc": ("ari", "f"),
}
PAPER_ORDER = ("cos", "st", "stf", "stfidf", "hybrid")


def documents_of(judged):
    return [Document(result["title"], result["snippet"]) for result in judged["results"]]


def categorise(judged, **options):
    found = cluster(documents_of(judged), judged["query"], options=Options(**options))
    return {"id": judged["id"], "clusters": [category.as_dict() for category in found]}


def f_of(judged, **options):
    classes = defaultdict(set)
    for position, result in enumerate(judged["results"]):
        classes[result["subtopics"][0]].add(position)
    clusters = categorise(judged, **options)["clusters"]
    return f_measure(list(classes.values()), [each["documents"] for each in clusters])


def pooled(lists, count, seed):
    """Join the results of several queries; a result's class is its query."""
    chosen = random.Random(seed).sample(lists, count)
    results = [{**r, "subtopics": [each["id"]]} for each in chosen for r in each["results"]]
    names = {each["id"]: each["query"] for each in chosen}
    return {"id": seed, "query": "", "subtopics": names, "results": results}


def drawn(corpus, topic, seed):
    """Draw 300 sites from each of six categories of one topic of the directory."""
    chance, sites = random.Random(seed), defaultdict(list)
    for site in corpus:
        if site["topic"] == topic:
            sites[site["category"]].append(site["text"])
    names = chance.sample(sorted(sites), 6)
    results = [
        {"title": "", "snippet": text, "subtopics": [name]}
        for name in names
        for text in chance.sample(sites[name], 300)
    ]
    return {"id": topic, "query": topic, "subtopics": {n: n for n in names}, "results": results}


def quality(data, score, lists):
    rows = []
    for name, measures in SETS.items():
        runs = [score["records"](data / f"carrot2/{name}.{a}.jsonl.gz") for a in ("lingo", "stc")]
        runs.append([categorise(judged) for judged in lists[name]])
        *peers, ours = (score["score_lists"](lists[name], each) for each in runs)
        for key in measures:
            figures = [f"{scores[key]:.3f}" for scores in (*peers, ours)]
            ratio = ours[key] / max(scores[key] for scores in peers)
            rows.append([f"{name} {key}", *figures, f"{ratio:.2f}"])
    table(["Measure", "Lingo", "STC", "Termgrove", "Times the better"], rows)


def paper_table(reuters, **options):
    scores = {
        name: [f_of(judged, similarity=name, **options) for judged in reuters]
        for name in PAPER_ORDER
    }
    scores = {name: [*row, mean(row)] for name, row in scores.items()}
    rows = [[name, *(f"{f:.2f}" for f in row)] for name, row in scores.items()]
    gains = (hybrid / cos - 1 for hybrid, cos in zip(scores["hybrid"], scores["cos"], strict=True))
    rows.append(["hybrid over cos", *(f"{gain:+.0%}" for gain in gains)])
    table(["F-measure", *(judged["id"] for judged in reuters), "Average"], rows)


def exact_against_sparse(data, score, lists):
    corpus = score["records"](corpus_path(data, "dmoz"))
    topics = sorted({site["topic"] for site in corpus})
    pools = {
        "10 ambient queries, 5 lists": [pooled(lists["ambient"], 10, seed) for seed in range(5)],
        "25 ambient queries, 3 lists": [pooled(lists["ambient"], 25, seed) for seed in range(3)],
        "All 44 ambient queries": [pooled(lists["ambient"], 44, 0)],
        "1,800 dmoz sites, 4 lists": [drawn(corpus, t, seed) for seed, t in enumerate(topics)],
    }
    rows = []
    for name, pool in pools.items():
        runs = ([categorise(judged, exact=exact) for judged in pool] for exact in (True, False))
        scores = [score["score_lists"](pool, each) for each in runs]
        rows.append([name, *(f"{each['ari']:.3f} / {each['f']:.3f}" for each in scores)])
    table(["ari / f", "Exact", "Sparse"], rows)


def run(data, carrot2):
    score = runpy.run_path(str(data.parent / "score.py"))
    lists = {name: score["records"](data / f"lists/{name}.jsonl.gz") for name in SETS}
    quality(data, score, lists)
    for paper, form in ((True, "the paper's form"), (False, "the default form")):
        for algorithm in ALGORITHMS:
            print(f"\n### {algorithm} on reuters, in {form}\n")
            paper_table(lists["reuters"], algorithm=algorithm, paper=paper)
    print("\n### Long lists\n")
    exact_against_sparse(data, score, lists)
