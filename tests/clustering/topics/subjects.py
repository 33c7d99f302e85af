"""Made-up collections whose subjects are known."""

import random

import numpy as np

from clustering.text import Document, analyze, get_language
from clustering.topics import prepare

SUBJECTS = {
    "bird": "sparrow eagle falcon nest feather beak owl pigeon heron swan",
    "music": "violin piano melody guitar choir opera flute rhythm drum sonata",
    "kitchen": "oven recipe butter flour onion soup pepper garlic noodle spoon",
    "planet": "orbit comet galaxy telescope asteroid moon nebula star crater eclipse",
    "bank": "loan mortgage deposit credit savings cheque debt wallet coin pension",
    "football": "goalkeeper referee penalty stadium striker coach league trophy pitch whistle",
    "hospital": "nurse surgeon fever vaccine bandage clinic wound therapy pill ambulance",
    "ship": "harbour anchor sailor mast deck captain cargo ferry rudder voyage",
    "garden": "tulip rose shovel hedge lawn compost daisy seed weed orchid",
    "computer": "keyboard processor monitor software laptop printer modem server mouse cable",
}
VOLCANO = {"volcano": "lava magma eruption ash basalt geyser caldera tremor sulphur pumice"}


def texts(each, subjects=SUBJECTS, seed=0):
    """Return `each` texts of every subject, and the number of each text's subject."""
    chance = random.Random(seed)
    made = [
        f"The {name} and the " + ", the ".join(chance.sample(words.split(), 5)) + "."
        for name, words in subjects.items()
        for _ in range(each)
    ]
    return made, np.repeat(np.arange(len(subjects)), each)


def analysed(made):
    return analyze([Document("", text) for text in made], get_language("en"))


def sample_of(made):
    return prepare(analysed(made))
