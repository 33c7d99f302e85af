"""Short forms for looking at a collection's topics, and a subject that the corpus lacks."""

import random

from searchui.topics import stage
from searchui.topics.reading import topics_of
from tests.corpus import records

LAVA = "lava flow, magma chamber, ash cloud, eruption, caldera, basalt, geyser, fumarole, pumice"


def volcanoes(count, start=0):
    chance = random.Random(start)
    return [
        {
            "id": f"volcano-{number}",
            "text": "A volcano has {}, {} and {}.".format(*chance.sample(LAVA.split(", "), 3)),
        }
        for number in range(start, start + count)
    ]


def later(each):
    """Return further records of the corpus's four meanings."""
    return records(60 + each)[240:]


def updated(collection):
    stage.update(collection)
    assert stage.is_current(collection)
    return seen(collection)


def seen(collection):
    collection.refresh_from_db()
    return topics_of(collection)


def homes(collection):
    """Return the ids and names of each document's topics from the top down, by its own id."""
    ids = dict(collection.documents.values_list("key", "record_id"))
    paths = (
        [(t.id, t.name) for t in home.path] if home else []
        for home in seen(collection).of(list(ids))
    )
    return dict(zip(ids.values(), paths, strict=True))


def keys_of(collection, *ids):
    return list(collection.documents.filter(record_id__in=ids).values_list("key", flat=True))


def members(collection, topic_id):
    return {id_ for id_, path in homes(collection).items() if topic_id in dict(path)}


def subjects(ids):
    return {id_.partition("-")[0] for id_ in ids}


def top_of(collection, id_):
    return homes(collection)[id_][0][0]
