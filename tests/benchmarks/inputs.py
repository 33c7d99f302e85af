"""What the benchmarks read from the data folder, and the queries that they draw from it."""

import csv
import gzip
import json
import random
import re
from collections import Counter
from itertools import pairwise

QUERIES_OF_A_KIND = 20


def read_lines(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from file


def read_records(path):
    return map(json.loads, read_lines(path))


def corpus_path(data, name):
    return data / "corpora" / f"{name}.jsonl.gz"


def read_corpus(data, name):
    """Return the records that are not blank, each with a title."""
    records = ({"title": "", **record} for record in read_records(corpus_path(data, name)))
    return [record for record in records if record["title"].strip() or record["text"].strip()]


def read_documents(data, name):
    """Return the titles and texts of a corpus, without its answer key."""
    from clustering.text import Document

    columns = {"vis-papers": ("Title", "Abstract"), "app-reviews": ("title", "review")}
    if name in columns:
        rows = csv.DictReader(read_lines(data / "corpora" / f"{name}.csv.gz"))
        return [Document(*(row[column] for column in columns[name])) for row in rows]
    records = read_records(corpus_path(data, name))
    return [Document(record.get("title", ""), record["text"]) for record in records]


def cranfield_topics(data):
    return list(read_records(data / "judgments" / "cranfield-queries.jsonl.gz"))


def draw_queries(records):
    """Draw queries from the corpus by how common their words are, none of them twice."""
    from clustering.text import get_language

    chance, stop_words = random.Random(5), get_language("en").stop_words
    texts = [re.findall(r"\w+", record["text"].lower()) for record in records[::10]]
    counts = Counter(word for words in texts for word in set(words))
    words = [w for w, _ in counts.most_common() if re.fullmatch("[a-z]{3,}", w)]
    words = [word for word in words if word not in stop_words]
    known = set(words)
    pairs = Counter(pair for text in texts for pair in pairwise(text) if set(pair) <= known)
    pairs = [" ".join(pair) for pair, _ in pairs.most_common(3000)]
    pools = {
        "Common words": words[:300],
        "Middling words": words[1000:3000],
        "Rare words": words[10_000:20_000],
        "Two words": pairs[300:1500],
        "Common phrases": [f'"{pair}"' for pair in pairs[:300]],
        "Rare phrases": [f'"{pair}"' for pair in pairs[1500:]],
    }
    return {kind: chance.sample(pool, QUERIES_OF_A_KIND) for kind, pool in pools.items()}


def common_words(titles, count, seed):
    words = [word for title in titles for word in re.findall("[a-z]{5,}", title.lower())]
    return list(dict.fromkeys(random.Random(seed).sample(words, 3 * count)))[:count]
