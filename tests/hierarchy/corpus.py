"""Made-up collections whose hierarchy is known."""

import random

import numpy as np
from scipy import sparse

from clustering.text import Document
from hierarchy.passages import Passages

# Only their company tells that these fall under their subjects: no sentence says so.
SUBJECTS = {
    "golf": ["putter", "caddie", "fairway", "bunker", "birdie"],
    "cigar": ["humidor", "ashtray", "wrapper", "cutter", "tobacco"],
    "clock": ["pendulum", "dial", "chime", "cuckoo", "escapement"],
    "bread": ["yeast", "crust", "dough", "oven", "flour"],
    "piano": ["pedal", "keyboard", "sonata", "octave", "tuner"],
}
# These are defined, each in a document of its own.
KINDS = {
    "river": ["Nile", "Danube", "Volga", "Ganges", "Rhine"],
    "bird": ["Lark", "Heron", "Finch", "Swan", "Wren"],
    "animal": ["Bird", "Horse", "Otter", "Badger", "Camel", "Llama", "Moose"],
}


def documents():
    chance, made = random.Random(3), []
    for _ in range(40):
        for subject, details in SUBJECTS.items():
            made.append(Document("", f"About the {subject}."))
            made.append(Document("", f"The {chance.choice(details)} with the {subject}."))
    for kind, members in KINDS.items():
        for name in members:
            subject = f"The {name}" if kind == "river" else f"A {name.lower()}"
            made.append(Document(name, f"{subject} is a famous {kind}. Nobody owns it."))
    made += [Document("", f"We saw {n} birds, and the animals saw them.") for n in range(4)]
    made += [Document("", f"In the solar system, {n} of them turn.") for n in range(5)]
    made += [Document("", f"This system has {n} of them.") for n in range(9)]
    return made


def records():
    return [{"id": str(n), **document._asdict()} for n, document in enumerate(documents())]


def topical_counts(terms, passages, seed=0):
    """Passages on topics of ten terms each, some terms being far commoner than others."""
    chance = np.random.default_rng(seed)
    topics = terms // 10
    topic = chance.choice(topics, (passages, 1), p=_zipf(topics))
    on_topic = topic * 10 + chance.choice(10, (passages, 6), p=_zipf(10))
    drawn = np.hstack((on_topic, chance.integers(terms, size=(passages, 2))))
    rows = np.repeat(np.arange(passages), drawn.shape[1])
    ones = np.ones(drawn.size, np.float32)
    return sparse.csr_array((ones, (rows, drawn.ravel())), (passages, terms))


def topical_passages(inside, outside, passages, per_section=1):
    counts = topical_counts(inside + outside, passages)
    return Passages(counts[:, :inside], counts[:, inside:], np.arange(passages) // per_section)


def all_pairs(terms):
    return np.argwhere(~np.eye(terms, dtype=bool))


def nonzero(pairs, values):
    return {tuple(pair): value for pair, value in zip(pairs.tolist(), values, strict=True) if value}


def _zipf(size):
    weights = 1 / np.arange(2, size + 2)
    return weights / weights.sum()


def named_links(hierarchy, links=None):
    links = hierarchy.links if links is None else links
    names = hierarchy.names
    return {(names[link["term"]], names[link["concept"]]): link for link in links}
