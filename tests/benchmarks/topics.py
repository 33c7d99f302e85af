"""A site's topics, and the library's speed against BERTopic, EVōC and UMAP where installed.

All are warm and have every core. Times are by the clock, and include no download or compiling.
"""

import json
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from clustering import MAX_WORDS, Document
from clustering.embeddings import DEFAULT_MODEL, Model
from clustering.text import analyze, get_language
from clustering.topics import find_topics, lay_out, prepare, topics_of
from clustering.topics.levels import find_levels
from tests.benchmarks.inputs import corpus_path, read_corpus
from tests.benchmarks.measures import table, wall_milliseconds
from tests.running import Site

CORPORA = ("banking", "ohsumed", "newsgroups", "dmoz-sample", "wikipedia-vital")
WARM_UP = 4200  # UMAP compiles its neighbour search only above 4,096 documents
LOADED = ("id", "title", "text")
MEASURES = ("ami", "named", "named_top", "top", "placed")
PEER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"  # BERTopic's default


def seconds(function, *arguments):
    """Return what a call returns, and how long it took."""
    result = []
    taken = wall_milliseconds(lambda: result.append(function(*arguments)))
    return result[0], taken / 1000


def judged(data, name, records, model):
    """Load the records without their subjects, and return the judge's scores of `topics`."""
    with tempfile.TemporaryDirectory() as folder:
        site, path = Site(folder, TERMGROVE_MODEL=model), Path(folder) / "topics.json"
        site.load(name, ({key: r[key] for key in LOADED} for r in records), "--no-terms")
        path.write_text(site.run("topics", name, "--json").stdout)
        judge = [sys.executable, data.parent / "judge.py", "topics", corpus_path(data, name), path]
        scores = json.loads(subprocess.check_output(judge))
    return [str(scores[measure]) for measure in MEASURES]


def shared_subjects(places, records):
    """Return the share of a document's ten nearest on a map that have its subject."""
    subjects = np.array([r.get("subject", "".join(r.get("labels", [])[:1])) for r in records])
    places, subjects = places[subjects != ""], subjects[subjects != ""]
    return (subjects[KDTree(places).query(places, 11)[1][:, 1:]] == subjects[:, None]).mean()


def peers():
    """Return the installed peers' calls, with their default settings."""
    found = {}
    if find_spec("bertopic"):
        from bertopic import BERTopic
        from sentence_transformers import SentenceTransformer

        encoder = SentenceTransformer(PEER_MODEL, device="cpu")
        found["BERTopic"] = lambda texts: BERTopic(embedding_model=encoder).fit(texts)
    if find_spec("evoc"):
        from evoc import EVoC

        found["EVōC"] = lambda vectors: EVoC().fit_predict(vectors)
    if find_spec("umap"):
        from umap import UMAP

        found["UMAP"] = lambda vectors: UMAP(metric="cosine").fit_transform(vectors)
    return found


def measure(records, others):
    """Return the cells of the tables of speed and of the map."""
    documents = [Document(record["title"], record["text"]) for record in records]
    _, whole = seconds(lambda: topics_of(documents, model=DEFAULT_MODEL))
    vectors = Model(DEFAULT_MODEL).encode(documents)
    sample = prepare(analyze(documents, get_language("en"), MAX_WORDS), vectors)
    _, grouping = seconds(find_levels, sample)
    found = find_topics(sample)
    places, mapping = seconds(lay_out, sample, found.leaves, found.topics)

    def against(peer, given, ours):
        if peer not in others:
            return None, [f"{ours:.1f}", "", ""]
        result, theirs = seconds(others[peer], given)
        return result, [f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"]

    texts = [document.whole().strip() for document in documents]
    speed = against("BERTopic", texts, whole)[1] + against("EVōC", vectors, grouping)[1]
    theirs, times = against("UMAP", vectors, mapping)
    shares = ["" if p is None else f"{shared_subjects(p, records):.3f}" for p in (places, theirs)]
    return speed, shares + times[:2]


def run(data, _carrot2):
    names, others = [name for name in CORPORA if corpus_path(data, name).exists()], peers()
    measure(read_corpus(data, names[0])[:WARM_UP], others)
    quality, speeds, maps = [], [], []
    for name in names:
        records = read_corpus(data, name)
        speed, mapped = measure(records, others)
        for way, model in (("the default model", ""), ("words alone", "none")):
            quality.append([name, way, *judged(data, name, records, model)])
        speeds.append([name, *speed])
        maps.append([name, *mapped])
    table(["Corpus", "By", *MEASURES], quality)
    ratio = "Times ours"
    columns = ["Text to topics, s", "BERTopic, s", ratio, "Vectors to groups, s", "EVōC, s", ratio]
    table(["Corpus", *columns], speeds)
    table(["Corpus", "Nearest of the same subject", "UMAP's", "Layout, s", "UMAP, s"], maps)
