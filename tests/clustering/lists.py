"""Made-up result lists with known subjects."""

import random

from clustering import Document

SUBJECTS = {
    "cat": "jungle prey spotted fur paws hunts rainforest predator cubs habitat",
    "car": "engine sedan dealer luxury gearbox wheels coupe mileage chassis brakes",
    "guitar": "pickups strings fretboard amplifier tremolo chords rosewood tuners riff frets",
}


def results(each=12, subjects=SUBJECTS, seed=0):
    """Return `each` results a subject, subject by subject, all of which mention "jaguar"."""
    chance = random.Random(seed)

    def result(kind, words):
        one, two, three, four, five = chance.sample(words.split(), 5)
        text = f"The jaguar is a {kind} with {two}, {three} and {four}, {five}."
        return Document(f"{one} {chance.randrange(10**6)}", text)

    return [result(kind, words) for kind, words in subjects.items() for _ in range(each)]


def members(categories):
    return sorted(sorted(category.documents) for category in categories)


def blocks(*sizes):
    """Return the members of consecutive subjects of these sizes."""
    starts = [sum(sizes[:at]) for at in range(len(sizes))]
    return [list(range(start, start + size)) for start, size in zip(starts, sizes, strict=True)]


def labels(categories):
    return sorted(category.labels[0] for category in categories)


def phrases(categories):
    """Return every phrase at both levels."""
    return [text for each in categories for text in (*each.labels, *phrases(each.clusters))]
