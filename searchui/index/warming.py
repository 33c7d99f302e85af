"""Load the compiled loops of a search before the first reader needs them."""

import tempfile
from pathlib import Path

from clustering.text import get_language
from searchui.index.batch import Entry, make_batch
from searchui.index.engine import Stamp
from searchui.index.fields import Field
from searchui.index.passages import read_best
from searchui.index.tree import All, Phrase, exactly
from searchui.index.whoosh import WhooshEngine


def warm_up_search() -> None:
    language, text = get_language("en"), "Red fox.\n\n# Dens\n\nRed fox e-mail."
    targets = {("fox",): 1.0, ("red", "fox"): 1.0}
    read_best([text], targets, language)
    with tempfile.TemporaryDirectory() as folder:
        engine = WhooshEngine(Path(folder, "index"))
        with engine.writer() as writer:
            writer.add(make_batch([Entry(1, text=text)], language))
            writer.commit(Stamp(1, ""))
        engine.reader().search(All((Phrase(Field.TEXT, ("fox",)), exactly(Field.FORMS, "fox"))), 1)
        engine.reader().passages([1], targets, list(targets))
        engine.drop()
