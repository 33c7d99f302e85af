"""The embedded engine against Whoosh's own searcher, and against crashes and damage."""

import multiprocessing
import os
import random
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import whoosh.index
from whoosh.qparser import QueryParser

from searchui.errors import Unavailable
from searchui.index.batch import Entry
from searchui.index.engine import NoIndexError, Stamp
from searchui.index.fields import Field
from searchui.index.planning import plan
from searchui.index.tree import EVERYTHING, Phrase
from searchui.index.whoosh import WhooshEngine
from searchui.index.whoosh import engine as engine_module
from tests.searchui.index.indexes import Index
from tests.searchui.index.twin import exhaustive_search

WORDS = ["red", "fox", "foxes", "dog", "the", "of", "river", "rival", "W-2", "café", "北京"]
needs_fork = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


@pytest.fixture
def engine(tmp_path):
    return WhooshEngine(tmp_path / "index")


def words(chance, most):
    return " ".join(chance.choices(WORDS, k=chance.randrange(most + 1)))


def random_query(chance, depth=2):
    word, number = chance.choice(WORDS), chance.randrange(9)
    forms = [
        word,
        words(chance, 3),
        f'"{words(chance, 3)}"',
        f"{word[:2]}x*",
        "ri*",
        f"n:>{number}",
    ]
    forms += [f"title:{word}", f"tags:{word}"]
    if depth and chance.random() < 0.7:
        forms = ["{} {}", "{} OR {}", "{} AND {}", "{} -({})", "({}) OR ({})", "NOT {} {}"]
        return chance.choice(forms).format(*(random_query(chance, depth - 1) for _ in "ab"))
    return chance.choice(forms)


@pytest.mark.parametrize("seed", range(4))
def test_the_fast_path_agrees_with_whooshs_exhaustive_search(index, engine, seed):
    chance, matched = random.Random(seed), 0
    index.configure(n="number", tags="keyword")
    for _ in range(9):
        entries = [
            Entry(
                key,
                words(chance, 3),
                words(chance, 12),
                fields={"n": chance.randrange(9), "tags": [words(chance, 2), words(chance, 2)]},
            )
            for key in chance.sample(range(40), chance.randrange(1, 12))
        ]
        index.write(*entries, delete=chance.sample(range(40), 4))
        for _ in range(5):
            reader, text = engine.reader(), random_query(chance).replace("W-x*", "W-2*")
            asked = plan(text, index.profile, reader)
            for query in filter(None, (asked.strict, asked.relaxed)):
                hits, expected = reader.search(query, 99), exhaustive_search(engine.folder, query)
                assert dict(zip(hits.keys, hits.scores, strict=True)) == pytest.approx(expected), (
                    text
                )
                assert hits.scores == sorted(hits.scores, reverse=True)
                assert reader.search(query, 3) == (hits.total, hits.keys[:3], hits.scores[:3])
                matched += bool(expected)
    assert matched > 20

    # The twin reads the same files, so it cannot tell whether merges kept them right.
    queries = [random_query(chance).replace("W-x*", "W-2*") for _ in range(30)]
    before = [(index.search(text), index.facets(text)) for text in queries]
    index.write(*index.entries.values(), clear=True)
    assert [(index.search(text), index.facets(text)) for text in queries] == before


def test_stock_whoosh_opens_and_searches_the_index(index, engine):
    index.write("red fox", "fox red", "red fox", "dog")
    index.write(Entry(7, text="a red fox"), delete=[2])
    opened = whoosh.index.open_dir(str(engine.folder))
    with opened.searcher() as searcher:
        hits = searcher.search(QueryParser("text", opened.schema).parse('"red fox" OR do*'))
        assert sorted(hit["key"] for hit in hits) == [0, 3, 7]
        assert searcher.doc_count() == 4


def test_small_updates_do_not_pile_up(index, engine):
    for number in range(80):
        index.write(Entry(number % 50, text=f"fox {number}"))
        assert len(list(engine.folder.iterdir())) <= 6
    assert index.search("fox").total == 50
    index.write(delete=range(50))
    assert not list(engine.folder.glob("*.seg"))


def test_a_reader_outlives_the_files_it_opened(index, engine):
    index.write("fox")
    reader = engine.reader()
    index.write("dog", clear=True)
    assert reader.search(Phrase(Field.TEXT, ("fox",)), 1).keys == [0]


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 20] ^= 1
    time.sleep(0.02)  # file times are coarse
    path.write_bytes(content)


@pytest.mark.parametrize("pattern", ["*.toc", "*.seg"])
@pytest.mark.parametrize(
    "damage", [os.unlink, lambda p: os.truncate(p, 0), lambda p: os.truncate(p, 99)]
)
def test_damage_is_noticed_while_the_index_is_open(index, engine, pattern, damage):
    index.write("fox")
    assert index.found("fox") == {0}
    damage(next(engine.folder.glob(pattern)))
    with pytest.raises(NoIndexError):
        engine.reader()
    index.write("dog")
    assert index.found("dog") == {0}


def test_a_changed_segment_is_damage_and_a_copied_one_is_not(index, engine, tmp_path):
    index.write("fox")
    shutil.copytree(engine.folder, tmp_path / "copy", copy_function=shutil.copy)
    assert Index(WhooshEngine(tmp_path / "copy")).found("fox") == {0}
    flip_a_byte(next(engine.folder.glob("*.seg")))
    with pytest.raises(NoIndexError):
        engine.reader()


def test_few_indexes_stay_open(tmp_path):
    for number in range(engine_module.MAX_OPEN_INDEXES + 2):
        index = Index(WhooshEngine(tmp_path / str(number)))
        index.write("fox")
        assert index.found("fox") == {0}
    assert len(engine_module._snapshots) == engine_module.MAX_OPEN_INDEXES


def keep_writing(index):
    """At version v the index holds the ten keys from v on."""
    while True:
        with index.engine.writer() as writer:
            version = writer.stamp.version + 1
            writer.delete([version - 1])
            writer.add(index.batch(Entry(version + 9, text="red fox")))
            writer.commit(Stamp(version, "test"))


def check_version(engine):
    reader = engine.reader()
    version = reader.stamp.version
    keys = reader.search(Phrase(Field.TEXT, ("red", "fox")), 99).keys
    assert keys == list(range(version, version + 10))
    return version


@needs_fork
def test_searches_are_right_while_writers_run_and_are_killed(index, engine):
    index.write(*(Entry(key, text="red fox") for key in range(1, 11)))
    chance = random.Random(0)

    def read_past(version):
        while check_version(engine) < version:
            pass

    for _ in range(8):
        fork = multiprocessing.get_context("fork")
        writers = [fork.Process(target=keep_writing, args=[index], daemon=True) for _ in "ab"]
        goal = check_version(engine) + 3
        for writer in writers:
            writer.start()
        try:
            with ThreadPoolExecutor(3) as pool:
                list(pool.map(read_past, [goal] * 3, timeout=60))
            time.sleep(chance.random() / 50)
        finally:
            for writer in writers:
                writer.kill()
                writer.join()
    check_version(engine)
    with engine.writer() as writer:
        assert len(list(engine.folder.iterdir())) == len(writer.committed) + 2


@needs_fork
@pytest.mark.parametrize("room", [0, 300, 5000])
def test_a_write_that_runs_out_of_room_changes_nothing(index, engine, room):
    import resource

    index.write("fox")
    files = set(engine.folder.iterdir())
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(Unavailable, match="cannot be written"):
            index.write(*["dog"] * (500 if room > 300 else 0), delete=[0])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert set(engine.folder.iterdir()) == files
    assert engine.reader().search(EVERYTHING, 9).keys == [0]
