"""Made-up support tickets on four troubles, in a template and with a signature."""

import random

TROUBLES = {
    "declined": [
        "My payment was declined at the {place}",
        "Why was my payment declined at a {place}",
        "The {place} says that my payment is declined",
    ],
    "password": [
        "I forgot my password at the {place}",
        "How do I reset my password from a {place}",
        "My password expired while I was at the {place}",
    ],
    "parcel": [
        "My parcel never arrived at the {place}",
        "The courier left my parcel at the wrong {place}",
        "Where is the parcel that I sent to a {place}",
    ],
    "invoice": [
        "My invoice lacks the tax for the {place}",
        "Please send an invoice with tax to the {place}",
        "The invoice of the {place} has the wrong total",
    ],
}
PLACES = "shop hotel airport station office garage market clinic school library harbour bakery"
WHEN = "today yesterday tonight twice again lately suddenly finally"


def tickets(each=40):
    """Return rows, trouble by trouble."""
    chance = random.Random(0)

    def text(frames):
        said = chance.choice(frames).format(place=chance.choice(PLACES.split()))
        details = " ".join(f"{chance.choice(WHEN.split())} {chance.randrange(999)}" for _ in "abc")
        return f"Observed behaviour: {said}, {details}.\n\nSent from Zorbmail"

    return [
        {"id": f"{trouble}{number}", "text": text(frames)}
        for trouble, frames in TROUBLES.items()
        for number in range(each)
    ]
