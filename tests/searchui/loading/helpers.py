from searchui.jobs import queue
from searchui.models import Document
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource


def work():
    """Play the worker until nothing is left that can start."""
    while queue.run_next():
        pass


def found(collection, query=""):
    """Return the keys that the index finds."""
    collection.refresh_from_db()
    return sorted(StoredSource(collection).search(Question(query, 5000)).keys)


def stored(collection, word=""):
    """Return the keys that the database holds."""
    return sorted(collection.documents.filter(text__contains=word).values_list("key", flat=True))


def contents(collection):
    return list(collection.documents.order_by("key").values_list("record_id", "text"))


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def addresses():
    """Return each document's key by its text."""
    rows = list(Document.objects.values_list("text", "key"))
    assert len(dict(rows)) == len(rows), "A document is there twice."
    return dict(rows)
