"""What a model gives and what it costs. Needs the embeddings extra; times are processor time."""

import os
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import django

from tests.benchmarks.inputs import read_corpus
from tests.benchmarks.measures import command_scores, table, timed
from tests.running import Site

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
LISTS = ("ambient", "semeval", "dmoz", "reuters", "bbc")
# How many documents of each corpus are loaded.
CORPORA = {"dmoz": 8000, "wikipedia-vital": 2000}
SIMILAR = 8


def run(data: Path, carrot2: str | None) -> None:
    if not find_spec("sentence_transformers"):
        print("The embeddings extra is not installed.")
        return
    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # a scratch data folder
    django.setup()
    costs(data)
    categories(data)


def categories(data):
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder)
        for name in LISTS:
            row = [name]
            for options in ([], ["--model", MODEL]):
                scores = command_scores(site, data, name, *options)
                row.append(f"{scores['f']:.3f} / {scores['ari']:.3f} / {scores['findable']:.3f}")
            rows.append(row)
    table(["f / ari / findable", "Without a model", "With it"], rows)


def costs(data):
    from clustering import Document, warm_up
    from clustering.embeddings import embed
    from searchui import ingest
    from searchui.jobs import queue
    from searchui.loading import collections, storing
    from searchui.management.base import prepare_database

    prepare_database()
    warm_up()
    embed([Document("Loading the model is not timed")], MODEL)
    rows, loaded = [], {}
    for name, size in CORPORA.items():
        records = random.Random(1).sample(read_corpus(data, name), size)
        collection = loaded[name] = collections.create(name, access="public")
        storing.store(collection, map(ingest.record_from_mapping, records))
        queue.run_now(collection, "terms")
        collections.update(collection, model=MODEL)
        before = database_bytes()
        seconds = timed(queue.run_next)
        stored = (database_bytes() - before) / size
        plain, embedded = page_times(collection, records)
        length = statistics.mean(len(record["text"]) for record in records)
        figures = [f"{figure:,.0f}" for figure in (length, size / seconds, stored)]
        rows.append([name, *figures, f"{plain:.1f}", f"{embedded:.1f}", f"{embedded / plain:.2f}"])
    header = ["Corpus", "Characters each", "Embedded a second", "Bytes each"]
    table([*header, "New search page, ms", "With vectors", "Ratio"], rows)
    similar_documents(loaded["dmoz"])


def database_bytes():
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        return cursor.fetchone()[0]


def page_times(collection, records):
    """Return the median milliseconds of an uncached page without the vectors, and with them."""
    from django.core.cache import cache
    from django.test import Client

    from searchui.models import Collection

    counts = Counter(w for r in records for w in set(re.findall("[a-z]{6,}", r["text"].lower())))
    client, times = Client(SERVER_NAME="localhost"), {"": [], MODEL: []}
    for turn, (word, _) in enumerate(counts.most_common(30) * 4):
        for model in sorted(times, reverse=turn % 2):  # neither side always finds things warm
            Collection.objects.filter(pk=collection.pk).update(model=model)
            cache.clear()
            start = time.process_time()
            response = client.get(collection.get_absolute_url(), {"q": word})
            times[model].append((time.process_time() - start) * 1000)
            assert response.status_code == 200
    Collection.objects.filter(pk=collection.pk).update(model=MODEL)
    return map(statistics.median, times.values())


def similar_documents(collection):
    from searchui.sources import embeddings, retrieval

    documents = list(collection.documents.all())
    category = {document.key: document.fields["category"] for document in documents}
    asked, rows = random.Random(2).sample(documents, 500), []
    for name, similar in (("By words", retrieval.similar), ("By meaning", embeddings.similar)):
        start = time.process_time()
        found = {document.key: similar(collection, document, SIMILAR) or [] for document in asked}
        milliseconds = (time.process_time() - start) * 1000 / len(asked)
        right = sum(category[other] == category[key] for key in found for other in found[key])
        rows.append([name, f"{right / SIMILAR / len(asked):.3f}", f"{milliseconds:.1f}"])
    table([f"{SIMILAR} similar documents, dmoz", "Share in the same category", "ms"], rows)
