"""Stored words follow the language and the analyzer."""

from clustering.text import analyze, get_language
from searchui.derived import words
from searchui.loading import collections
from searchui.management.commands.worker import queue_repairs
from searchui.sources import leads
from tests.searchui.loading.helpers import found, work

ROWS = [{"id": "1", "text": "Los niños cantaban"}]


def fresh(document, language):
    return analyze([words.lead_of(document.title, document.text)], get_language(language)).dump()


def test_a_new_language_redoes_the_words_and_the_index(load):
    docs = load(ROWS)
    assert found(docs, "cantar") == []
    collections.update(docs, language="es")
    document = docs.documents.get()
    assert [bytes(document.words)] == fresh(document, "en") != fresh(document, "es")
    assert leads.read_leads(docs, [1]).analysis.dump() == fresh(document, "es")

    work()
    assert [bytes(docs.documents.get().words)] == fresh(document, "es")
    assert found(docs, "cantar") == [1]


def test_the_worker_redoes_the_words_of_an_older_analyzer(load):
    docs = load(ROWS)
    docs.documents.update(analyzer="en/0", words=b"?")
    queue_repairs()
    work()
    document = docs.documents.get()
    assert [bytes(document.words)] == fresh(document, "en")
    assert not words.stale(docs).exists()
