import datetime
import random

import numpy as np
import pytest

from searchui.models.topics import TopicSet
from searchui.topics.grouping import PLACE, Grouping, nodes_of

NODES = [
    (0, None, ["New"]),
    (1, None, ["Access", "sign in"]),
    (2, None, ["=Luggage"]),
    (3, None, ["Seats"]),
    (4, 1, ["Password"]),
    (5, 1, ["Fingerprint"]),
]
PLACES = ["Monday", "arrival", "departure", "holiday", "transit", "landing", "return"]
SUBJECTS = {
    4: "forgotten password reset",
    5: "fingerprint scanner broken",
    2: "lost luggage claim",
    3: "window seat upgrade",
}


def give_topics(collection, homes, nodes=NODES):
    """Store topics that the test has chosen: one id for each document, in load order."""
    places = np.zeros(len(homes), PLACE)
    places["key"] = sorted(collection.documents.values_list("key", flat=True))
    places["topic"] = homes
    stored = Grouping(nodes_of(nodes), places).as_fields()
    sizes = {"version": collection.version, "found_size": len(homes), "last_id": len(nodes)}
    TopicSet.objects.create(collection=collection, **sizes, **stored)
    collection.revise()


def ticket_rows(count=160):
    """Over 2023, with some dates that are vague or missing, and a few values in other case."""
    chance, rows = random.Random(0), []
    for number in range(count):
        home = chance.choice(list(SUBJECTS))
        day = str(datetime.date(2023, 1, 1) + datetime.timedelta(chance.randrange(365)))
        row = {
            "id": f"t{count - number}",
            "text": f"Ticket {number}. {SUBJECTS[home]} on {chance.choice(PLACES)}.",
            "date": {0: "2023", 1: "2023-05", 2: ""}.get(number % 40, day),
            "product": "web"
            if home == 2
            else chance.choice(["Phone", "Phone", "phone", "Kiosk", ""]),
            "tags": chance.sample(["a", "b", "c"], 2),
            "minutes": chance.randrange(500),
            "home": home,
        }
        rows.append({name: value for name, value in row.items() if value != ""})
    return rows


@pytest.fixture
def rows():
    return ticket_rows()


@pytest.fixture
def tickets(load, rows):
    collection = load(rows, "tickets")
    give_topics(collection, [row["home"] for row in rows])
    return collection
