"""Fit the weights of hierarchy/weights.tsv, and write that file.

term_links.tsv holds model-labelled links of the FITTED collections. They give the weights of a
right link, and WordNet those of a kind. ohsumed and MeSH play no part: `terms` checks them there.
"""

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from scipy.stats import mannwhitneyu

import hierarchy
from clustering.embeddings import DEFAULT_MODEL, Model
from clustering.text import get_language
from hierarchy.features import swept
from hierarchy.meanings import ModelEvidence
from hierarchy.pipeline import gather_evidence, run_bootstrap
from hierarchy.ranking import is_possible
from hierarchy.text import read_text
from tests.benchmarks.inputs import read_documents, read_lines
from tests.benchmarks.measures import table

FITTED = ("wikipedia-vital", "newsgroups", "vis-papers", "app-reviews", "banking", "cranfield")
ROUNDS = 3  # of the bootstrap
RIDGE = 0.2


class Examples(NamedTuple):
    """Rows of features, with whether each is labelled right, or whether WordNet has it."""

    labelled: np.ndarray
    is_right: np.ndarray
    looked_up: np.ndarray
    is_hypernym: np.ndarray


def run(data, carrot2):
    model, rows = Model(DEFAULT_MODEL), [("evidence", "feature", "right", "kind")]
    for name in ("model", "words"):
        found = {}
        for collection in FITTED:
            documents = read_documents(data, collection)
            text = read_text(documents, get_language("en"))
            embedding = (
                ModelEvidence(model.encode_phrases, model.encode(documents))
                if name == "model"
                else None
            )
            evidence = gather_evidence(text, embedding=embedding)
            rounds = run_bootstrap(evidence, ROUNDS)
            features, found[collection] = examples(data, collection, evidence, rounds)
        rows += weight_rows(name, features, found)
    write(rows)


def examples(data, collection, evidence, rounds):
    """Return the features' names, and the Examples of one collection."""
    links, names = rounds.measure(evidence.links), evidence.terms.names
    features = evidence.features | swept(links, is_tested=True)
    possible = is_possible(links, evidence.terms, evidence.meanings)
    values = np.column_stack(list(features.values()))[possible]
    pairs = links[["term", "concept"]][possible].tolist()

    find = {name: term for term, name in enumerate(names)}.get
    with Path(__file__).with_name("term_links.tsv").open(encoding="utf-8") as file:
        given = [r for r in csv.DictReader(file, delimiter="\t") if r["collection"] == collection]
    labels = {(find(r["term"]), find(r["concept"])): r["label"] == "right" for r in given}
    labelled = [row for row, pair in enumerate(pairs) if pair in labels]

    known = {
        tuple(line.split()) for line in read_lines(data / "judgments/wordnet-hypernyms.tsv.gz")
    }
    nouns = {word for pair in known for word in pair}
    spelt = [(names[term].lower(), names[concept].lower()) for term, concept in pairs]
    looked_up = [row for row, pair in enumerate(spelt) if nouns.issuperset(pair)]
    return list(features), Examples(
        values[labelled],
        np.array([labels[pairs[row]] for row in labelled], bool),
        values[looked_up],
        np.array([spelt[row] in known for row in looked_up], bool),
    )


def weight_rows(evidence, features, found):
    """Fit to all collections, and print how each is told by weights fitted to the others."""
    areas = []
    for collection, own in found.items():
        others = _joined(each for name, each in found.items() if name != collection)
        odds = own.labelled @ fit(others.labelled, others.is_right)
        right, wrong = odds[own.is_right], odds[~own.is_right]
        area = mannwhitneyu(right, wrong).statistic / len(right) / len(wrong)
        areas.append(f"{area:.2f} ({len(odds)})")
    table(["AUC when left out (links)", *found], [[evidence, *areas]])
    every = _joined(found.values())
    columns = fit(every.labelled, every.is_right), fit(every.looked_up, every.is_hypernym)
    rows = zip(features, *columns, strict=True)
    return [(evidence, name, f"{right:.2f}", f"{kind:.2f}") for name, right, kind in rows]


def fit(values, truths):
    """Logistic regression with a ridge, by Newton's method."""
    weights, ridge = np.zeros(values.shape[1]), RIDGE * np.eye(values.shape[1])
    for _ in range(12):
        chances = expit(values @ weights)
        curvature = values.T * (chances * (1 - chances)) @ values + ridge
        weights -= np.linalg.solve(curvature, (chances - truths) @ values + RIDGE * weights)
    return weights


def write(rows):
    path = Path(hierarchy.__file__).with_name("weights.tsv")
    path.write_text("".join("\t".join(row) + "\n" for row in rows))


def _joined(collections):
    return Examples(*map(np.concatenate, zip(*collections, strict=True)))
