"""What `searchui.index.engine` promises, checked on each engine."""

import math
import threading
from datetime import date

import numpy as np
import pytest

from searchui.index.batch import Entry, spread
from searchui.index.engine import NoIndexError, Order, Stamp
from searchui.index.fields import Field, number_term, tag
from searchui.index.tree import (
    EVERYTHING,
    NOTHING,
    All,
    AnyOf,
    Fixed,
    Keys,
    Phrase,
    Range,
    exactly,
    starting_with,
)
from tests.searchui.index.indexes import STAMP


def text(words, weight=1.0):
    return Phrase(Field.TEXT, tuple(words.split()), weight)


def found(engine, query):
    hits = engine.reader().search(query, 1000)
    assert hits.total == len(hits.keys)
    return sorted(hits.keys)


def scores(engine, query):
    hits = engine.reader().search(query, 1000)
    return dict(zip(hits.keys, hits.scores, strict=True))


def test_there_is_no_index_before_the_first_commit(engine):
    with pytest.raises(NoIndexError):
        engine.reader()
    with engine.writer() as writer:
        assert writer.stamp is None
        writer.clear()
    with pytest.raises(NoIndexError):
        engine.reader()


def test_an_empty_index_answers(index, engine):
    index.write()
    reader = engine.reader()
    assert reader.stamp == STAMP
    assert reader.search(EVERYTHING, 10) == (0, [], [])
    assert reader.search(text("red fox"), 10).total == 0
    assert reader.tally(EVERYTHING, Field.FORMS, ["r"], 5) == [[]]
    assert reader.frequencies(Field.TEXT, ["red"]) == [0]


def test_drop_removes_the_index_and_can_be_repeated(index, engine):
    index.write("fox")
    engine.drop()
    engine.drop()
    with pytest.raises(NoIndexError):
        engine.reader()


def test_the_stamp_moves_only_with_a_commit(index, engine):
    index.write("fox")
    with pytest.raises(KeyboardInterrupt), engine.writer() as writer:
        writer.add(index.batch(Entry(5, text="dog")))
        raise KeyboardInterrupt
    assert engine.reader().stamp == STAMP
    with engine.writer() as writer:
        assert writer.stamp == STAMP
        writer.commit(Stamp(2, "other"))
    assert engine.reader().stamp == Stamp(2, "other")


def test_readers_keep_the_old_index_during_a_rebuild(index, engine):
    index.write("fox")
    for commit in (False, True):
        with engine.writer() as writer:
            writer.clear()
            writer.add(index.batch(Entry(5, text="dog")))
            assert found(engine, EVERYTHING) == [0]
            if commit:
                writer.commit(STAMP)
        assert found(engine, EVERYTHING) == ([5] if commit else [0])


def test_writers_take_turns(index, engine):
    index.write()

    def count_up():
        for _ in range(3):
            with engine.writer() as writer:
                writer.commit(Stamp(writer.stamp.version + 1, "test"))

    threads = [threading.Thread(target=count_up) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert engine.reader().stamp.version == 10


def test_a_key_is_replaced_and_deleted(index, engine):
    index.write("fox", "fox", "fox")
    index.write(Entry(1, text="dog"), delete=[2, 99])
    assert found(engine, text("fox")) == [0]
    assert found(engine, EVERYTHING) == [0, 1]
    with engine.writer() as writer:
        writer.add(index.batch(Entry(7, text="cat"), Entry(8, text="cat")))
        writer.add(index.batch(Entry(7, text="owl")))
        writer.delete([8])
        writer.commit(STAMP)
    assert (found(engine, text("cat")), found(engine, text("owl"))) == ([], [7])


def test_boolean_queries(index, engine):
    index.write("red fox", "red dog", "blue fox", "")
    red, fox = text("red"), text("fox")
    assert found(engine, EVERYTHING) == [0, 1, 2, 3]
    assert found(engine, NOTHING) == []
    assert found(engine, All((red, fox))) == [0]
    assert found(engine, AnyOf((red, fox))) == [0, 1, 2]
    assert found(engine, All((red,), excluded=(fox,))) == [1]
    assert found(engine, All(excluded=(fox,))) == [1, 3]
    assert found(engine, All(optional=(fox,))) == [0, 1, 2, 3]
    assert found(engine, All((red, NOTHING))) == []
    assert found(engine, AnyOf((All((red, fox)), All(excluded=(red, fox))))) == [0, 3]


def test_a_phrase_stays_within_a_document_and_a_value(index, engine):
    index.write("big red", "fox red", "red, fox", "red red fox", Entry(4, fields={"k": ["a", "b"]}))
    assert found(engine, text("red fox")) == [2, 3]
    assert found(engine, text("red red")) == [3]
    assert found(engine, Phrase(Field.REST, ("a",))) == [4]
    assert found(engine, Phrase(Field.REST, ("a", "b"))) == []


def test_scores_are_bm25(index, engine):
    index.write("red fox red fox", "fox", "red dog cat", Entry(3, title="fox"))
    idf = math.log(1 + (3 - 2 + 0.5) / (2 + 0.5))

    def saturated(count, length):
        return count / (count + 1.2 * (0.25 + 0.75 * length / (8 / 3)))

    expected = {0: 3 * idf * saturated(2, 4), 1: 3 * idf * saturated(1, 1)}
    assert scores(engine, text("fox", 3)) == pytest.approx(expected, 1e-4)
    assert scores(engine, text("red fox")) == pytest.approx({0: 2 * idf * saturated(2, 4)}, 1e-4)


def test_a_part_scores_only_where_its_conjunction_matches(index, engine):
    index.write("red fox", "red dog", "fox dog")
    red, fox = Fixed(text("red"), 1), Fixed(text("fox"), 2)
    assert scores(engine, AnyOf((All((red, fox)), Fixed(text("dog"), 4)))) == {0: 3, 1: 4, 2: 4}
    assert scores(engine, All((red,), (fox, exactly(Field.FORMS, "dog")))) == {0: 3, 1: 1}


def test_ranges_include_both_ends(index, engine):
    numbers = [-1e9, -2.5, 0, 3, 20, 1e300]
    index.write(*(Entry(key, fields={"n": n}) for key, n in enumerate(numbers)))
    between = Range(Field.ORDERED, number_term("n", -2.5), number_term("n", 20))
    assert found(engine, between) == [1, 2, 3, 4]
    assert found(engine, Range(Field.ORDERED, between.high, between.low)) == []


def test_keys_match_but_score_nothing(index, engine):
    index.write(*(Entry(key, text="fox") for key in (3, 5, 8)))
    assert scores(engine, All((Fixed(text("fox"), 2), Keys((8, 3, 99))))) == {3: 2, 8: 2}
    assert found(engine, Keys(())) == []


def test_prefixes_and_terms_longer_than_any_held(index, engine):
    index.write("cat", "cats", "catя", "cap", "cat𠀀")
    assert found(engine, starting_with(Field.FORMS, "cat")) == [0, 1, 2, 4]
    assert found(engine, exactly(Field.FORMS, "catяяяяя")) == []
    assert found(engine, starting_with(Field.FORMS, "catяяяяя")) == []
    assert found(engine, text("catяяяяя")) == []


def test_orders_break_ties_by_key(index, engine):
    days = {9: date(2020, 1, 1), 3: None, 7: date(1066, 10, 14), 5: date(2020, 1, 1), 1: None}
    for key, day in days.items():
        index.write(Entry(key, text="fox", date=day))
    reader = engine.reader()
    assert reader.search(text("fox"), 3)[:2] == (5, [1, 3, 5])
    assert reader.counts([text("fox"), text("dog")]) == [5, 0]
    assert reader.search(text("fox"), 5, Order.NEWEST) == (5, [5, 9, 7, 1, 3], [0] * 5)
    assert reader.search(text("fox"), 4, Order.OLDEST).keys == [7, 5, 9, 1]
    assert reader.search(EVERYTHING, 5, Order.SPREAD).keys == sorted(days, key=spread)


def test_totals_are_exact_beyond_the_limit(index, engine):
    index.write(*["fox"] * 10_500)
    hits = engine.reader().search(text("fox"), 5000)
    assert (hits.total, hits.keys) == (10_500, list(range(5000)))
    sample = engine.reader().search(EVERYTHING, 100, Order.SPREAD).keys
    assert np.diff(sorted(sample)).max() < 300


def test_a_rough_tally_finds_the_common_terms_and_counts_rare_ones_exactly(index, engine):
    index.write(*["fox", "fox fog"] * 2000, "owl")
    reader = engine.reader()
    [common] = reader.tally(EVERYTHING, Field.FORMS, ["fo"], 5, rough=True)
    assert [term for term, _ in common] == ["fox", "fog"]
    assert reader.tally(EVERYTHING, Field.FORMS, ["ow"], 5, rough=True) == [[("owl", 1)]]


def test_tallies_count_matching_documents(index, engine):
    tags = [["b", "b", "a (x)"], ["b"], ["c"], ["a (x)", "d"], ["b"]]
    for key, values in enumerate(tags):
        index.write(Entry(key, text="fox" if key < 4 else "dog", fields={"k": values, "j": "z"}))
    k, j = tag("k"), tag("j")
    assert engine.reader().tally(text("fox"), Field.VALUES, [k, j, k + "a (", "none"], 3) == [
        [(k + "a (x)", 2), (k + "b", 2), (k + "c", 1)],
        [(j + "z", 4)],
        [(k + "a (x)", 2)],
        [],
    ]


def test_deleted_documents_leave_no_trace(index, engine):
    def answers():
        reader = engine.reader()
        return (
            reader.search(AnyOf((text("red"), text("red fox"))), 10),
            reader.tally(EVERYTHING, Field.FORMS, ["r", "s"], 10),
            reader.frequencies(Field.TEXT, ["red", "secret"]),
            reader.frequencies(Field.FORMS, ["red", "secrets"]),
        )

    index.write("red fox", "red red dog", "red secrets of some length", "blue", "owl", "red cat")
    index.write(Entry(3, text="red hen"), delete=[2])
    after_changes = answers()
    assert after_changes[1:] == ([[("red", 4)], []], [4, 0], [4, 0])
    index.write(*reversed(index.entries.values()), clear=True)
    assert answers() == after_changes
