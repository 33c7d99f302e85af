import gzip
import io
import json

import pytest
from django.core.management import call_command

from clustering import Options, cluster
from searchui.errors import UserError
from tests.clustering.lists import results

RESULTS = [{"title": title, "snippet": text} for title, text in results()]
LINE = json.dumps({"id": "a", "query": "jaguar", "results": RESULTS}).encode()


@pytest.fixture
def run(tmp_path):
    def run(content, *arguments, name="lists.jsonl"):
        (tmp_path / name).write_bytes(content)
        call_command("cluster", str(tmp_path / name), *arguments, stdout=(out := io.StringIO()))
        return [json.loads(line) for line in out.getvalue().splitlines()]

    return run


def expected(**options):
    return [each.as_dict() for each in cluster(results(), "jaguar", options=Options(**options))]


def test_a_line_out_for_each_list_in(run):
    content = gzip.compress(LINE + b'\n\n{"results": ["text", {"title": null}]}')
    assert run(content, name="lists.jsonl.gz") == [
        {"id": "a", "clusters": expected()},
        {"id": 3, "clusters": []},
    ]


def test_the_method_can_be_chosen(run):
    [line] = run(LINE, "--similarity=st", "--algorithm=group-average", "--paper")
    assert line["clusters"] == expected(similarity="st", algorithm="group-average", paper=True)


def test_a_collection_lends_its_settings(run, mercury):
    mercury.banned_labels = "cat"
    mercury.save()
    [line] = run(LINE, "--collection", mercury.name)
    found = {category["labels"][0] for category in line["clusters"]}
    assert "car" in found
    assert "cat" not in found


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (LINE + b"\n{oops", [], "line 2: This is not JSON"),
        (b"[1]", [], 'list of "results"'),
        (b'{"results": [1]}', [], "A result must be"),
        (b'{"results": [{"title": []}]}', [], '"title" must be text'),
        (LINE, ["--language=xx"], "The codes are"),
        (LINE, ["--lambda=3"], "between 0 and 1"),
    ],
)
def test_bad_input_gets_a_plain_message(run, content, arguments, message):
    with pytest.raises(UserError, match=message):
        run(content, *arguments)


def test_a_cut_gzip_file_is_named(run):
    with pytest.raises(UserError, match="not a whole gzip file"):
        run(gzip.compress(LINE)[:-20], name="lists.jsonl.gz")
