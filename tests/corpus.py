"""A small made-up collection in which "mercury" has four meanings."""

import json
import random

# Each meaning: its kind, some members of that kind, and phrases that go with it.
MEANINGS = {
    "astronomy": (
        "planet",
        ["Venus", "Mars", "Jupiter", "Saturn", "Neptune", "Uranus"],
        "solar system, elliptical orbit, impact crater, space probe, telescope, thin atmosphere, "
        "magnetic field, gravity, comet, eclipse",
    ),
    "chemistry": (
        "metal",
        ["Copper", "Zinc", "Silver", "Nickel", "Cadmium", "Tin"],
        "chemical element, periodic table, toxic vapour, thermometer, alloy, atomic number, "
        "cinnabar ore, laboratory, melting point, isotope",
    ),
    "mythology": (
        "god",
        ["Apollo", "Vulcan", "Janus", "Bacchus", "Pluto", "Cupid"],
        "Roman mythology, winged messenger, marble temple, priest, sacrifice, festival, altar, "
        "legend, oracle, shrine",
    ),
    "music": (
        "singer",
        ["Tenor", "Soprano", "Baritone", "Crooner", "Vocalist", "Chorister"],
        "rock band, studio album, concert tour, piano, guitar, ballad, stadium, chart, drummer, "
        "café concert",
    ),
}
FRAMES = [
    "It is known for the {} and the {}.",
    "There is a {} with each {}.",
    "The {} is not the same as the {}.",
    "Some have a {}, and others a {}.",
]


def records(each=60):
    """Return `each` records a meaning, of which three in four mention mercury."""
    chance, rows = random.Random(7), []
    for number in range(each):
        for subject, (kind, members, listed) in MEANINGS.items():
            phrases, member = listed.split(", "), members[number % len(members)]
            sentences = [f"{member} is a {kind}."]
            sentences += [
                frame.format(*chance.sample(phrases, 2)) for frame in chance.sample(FRAMES, 3)
            ]
            if number % 4:
                sentences.insert(1, f"So is Mercury, with its {chance.choice(phrases)}.")
            rows.append(
                {
                    "id": f"{subject}-{number}",
                    "title": f"{member} and the {chance.choice(phrases)}",
                    "text": " ".join(sentences),
                    "url": f"https://example.org/{subject}/{number}",
                    "date": f"{chance.randrange(2015, 2025)}-{chance.randrange(1, 13):02}-15",
                    "subject": subject,
                    "pages": chance.randrange(1, 400),
                }
            )
    return rows


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def write_jsonl(path, rows):
    path.write_text(json_lines(rows))
    return path
