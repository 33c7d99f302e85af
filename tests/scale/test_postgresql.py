"""What PostgreSQL needs beyond the tests that run on both databases."""

import threading

import pytest
from django.db import connection

from searchui.operations.locks import exclusive
from searchui.operations.outages import ANSWER_SECONDS


def test_a_new_collection_is_not_read_whole_for_each_lookup(load):
    load([{"text": f"old {number}"} for number in range(3000)], "old")
    connection.cursor().execute("ANALYZE searchui_document")
    new = load([{"text": f"new {number}"} for number in range(1500)], "new")
    assert "document_key" in new.documents.filter(key__in=range(0, 1500, 50)).explain()


def test_a_long_query_is_left_alone_while_the_server_answers(db):
    with connection.cursor() as cursor:
        cursor.execute("SELECT 'awake', pg_sleep(%s)", [ANSWER_SECONDS + 1])
        assert cursor.fetchone()[0] == "awake"


def test_a_lock_keeps_out_only_its_rivals_and_outlives_no_error(db):
    entered = threading.Event()

    def rival():
        with exclusive("ours"):
            entered.set()

    with pytest.raises(KeyError), exclusive("ours"), exclusive("another"):
        threading.Thread(target=rival).start()
        assert not entered.wait(0.5)
        raise KeyError
    assert entered.wait(60)
