"""Categories of searches in tickets, abstracts and posts, after a default `load`."""

import json
import runpy
import statistics
import sys
import tempfile
import time
from urllib.parse import urlencode

from tests.benchmarks.categories import categorise
from tests.benchmarks.inputs import corpus_path, read_records
from tests.benchmarks.measures import table
from tests.running import Site

SETS = ("banking", "ohsumed", "newsgroups")


def by_command(site, data, name, collection):
    run = site.run("cluster", data / "lists" / f"{name}.jsonl.gz", "--collection", collection)
    return list(map(json.loads, run.stdout.splitlines()))


def by_api(site, name, lists, subjects):
    """Return the lists that the site's own search gives, with their subjects, and their run."""
    found, run = [], []
    for each in lists:
        query = urlencode({"q": each["query"]})
        answer = json.loads(site.get(f"/api/collections/{name}/search?{query}"))
        known = [subjects[result["id"]] for result in answer["results"]]
        results = [{"subtopics": [subject] if subject else []} for subject in known]
        found.append(each | {"results": results, "subtopics": {s: s for s in known if s}})
        run.append({"id": each["id"], "clusters": answer["clusters"]})
    return found, run


def page_times(site, names, lists):
    """Return the median milliseconds of a page that is not cached, for each collection."""
    times = {name: [] for name in names}
    for turn, each in enumerate(lists):
        for name in names[:: 1 if turn % 2 else -1]:
            start = time.perf_counter()
            site.get(f"/c/{name}/?{urlencode({'q': each['query']})}")
            times[name].append((time.perf_counter() - start) * 1000)
    return [statistics.median(each) for each in times.values()]


def run(data, carrot2):
    sys.path.insert(0, str(data.parent))  # the judge imports the scorer
    score, judge = (runpy.run_path(str(data.parent / f)) for f in ("score.py", "judge.py"))

    def figures(lists, found):
        ari, named = score["score_lists"](lists, found), judge["judge_lists"](lists, found)
        return f"{ari['ari']:.3f} / {named['named']:.3f}"

    quality, costs = [], []
    for name in SETS:
        records = list(read_records(corpus_path(data, name)))
        subjects = {record["id"]: record.pop("subject") for record in records}
        lists = list(read_records(data / "lists" / f"{name}.jsonl.gz"))
        peers = [read_records(data / f"carrot2/{name}.{a}.jsonl.gz") for a in ("lingo", "stc")]
        with tempfile.TemporaryDirectory() as folder:
            site, seconds = Site(folder, TERMGROVE_MODEL="", TERMGROVE_RATE_LIMIT="0"), []
            for collection, *options in (("words", "--model", ""), (name,)):
                start = time.perf_counter()
                site.load(collection, records, "--public", *options)
                seconds.append(time.perf_counter() - start)
            runs = [*peers, map(categorise, lists), by_command(site, data, name, "words")]
            runs.append(default := by_command(site, data, name, name))
            with site.serving():
                pages = page_times(site, ["words", name], lists)  # first, or they would be cached
                searched = by_api(site, name, lists, subjects)
        words = statistics.mean(len(c["labels"][0].split()) for r in default for c in r["clusters"])
        scores = [figures(lists, list(each)) for each in runs]
        quality.append([name, *scores, figures(*searched), f"{words:.1f}"])
        costs.append([name, *(f"{figure:.0f}" for figure in (*seconds, *pages))])
    ways = ["Lingo", "STC", "The bare list", "With no model", "Default", "Its own search"]
    table(["ari / named", *ways, "Words a label"], quality)
    table(["", "Load with no model, s", "Default", "Page with no model, ms", "Default"], costs)
