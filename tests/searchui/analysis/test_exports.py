import csv
import io
import json
import tracemalloc

import pytest
from django.core.management import call_command
from python_calamine import CalamineWorkbook

from searchui.analysis import documents
from searchui.errors import UserError
from searchui.search import exports, spreadsheets

PAGE, API = "/c/tickets/documents.json", "/api/collections/tickets/export"


def ids(response):
    return [entry["id"] for entry in json.loads(response.getvalue())]


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def sheets(data):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return [
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    ]


def test_the_command_writes_every_document_in_load_order_with_its_topic(
    tickets, rows, tmp_path, monkeypatch
):
    monkeypatch.setattr(documents, "BATCH_DOCUMENTS", 50)
    monkeypatch.setattr(documents, "BATCH_CHARACTERS", 700)
    call_command("export", "tickets", tmp_path / "all.CSV", stdout=(said := io.StringIO()))
    written = csv_rows((tmp_path / "all.CSV").read_bytes())
    names = {4: "Access/Password", 5: "Access/Fingerprint", 2: "'=Luggage/", 3: "Seats/"}
    assert [
        (w["id"], w["text"], w["date"], w["tags"], f"{w['topic']}/{w['subtopic']}") for w in written
    ] == [
        (r["id"], r["text"], r.get("date", ""), "; ".join(r["tags"]), names[r["home"]])
        for r in rows
    ]
    assert said.getvalue().startswith("Wrote 160 documents")


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("kept.txt", [], "one of .csv"),
        ("none/kept.csv", [], "no folder"),
        ("kept.csv", ["--topic", "1"], "no topics"),
    ],
)
def test_a_refused_command_leaves_the_file(load, tmp_path, file, options, message):
    load([{"text": "one"}])
    (kept := tmp_path / file.rpartition("/")[2]).write_text("mine")
    with pytest.raises(UserError, match=message):
        call_command("export", "docs", tmp_path / file, *options)
    assert (list(tmp_path.glob("kept*")), kept.read_text()) == ([kept], "mine")


def test_a_topic_all_matches_and_ticked_results(client, tickets, rows, staff):
    def having(*homes):
        return [row["id"] for row in rows if row["home"] in homes]

    for address in (PAGE, API):
        assert ids(client.get(address)) == having(2, 3, 4, 5)
        assert ids(client.get(address, {"topic": 1})) == having(4, 5)
        assert ids(client.get(address, {"q": "luggage OR seat", "limit": 5})) == having(2, 3)
        assert ids(client.get(address, {"q": "luggage OR password", "topic": 1})) == having(4)
        assert ids(client.get(address, {"q": "zebra"})) == []
        assert ids(client.get(address, {"key": [9, 2, 9, 10**6]})) == ["t159", "t152"]
    assert ids(client.get(PAGE, {"f": "product=web"})) == having(2)
    assert ids(client.get(API, {"filter": "product:web"})) == having(2)
    assert ids(client.post(PAGE, {"key": [2]})) == ["t159"]
    assert client.post(PAGE).status_code == client.get(PAGE, {"key": "x"}).status_code == 400


def test_chosen_results_come_with_their_category(client, mercury):
    found = client.get("/api/collections/mercury/search", {"q": "mercury"}).json()
    label, members = found["clusters"][0]["labels"][0], found["clusters"][0]["documents"]
    wanted = sorted((found["results"][at] for at in members), key=lambda result: result["key"])
    page = client.get("/c/mercury/documents.csv", {"q": "mercury", "cat": label}).getvalue()
    assert [(r["id"], r["category"]) for r in csv_rows(page)] == [(r["id"], label) for r in wanted]
    api = "/api/collections/mercury/export"
    assert ids(client.get(api, {"q": "mercury", "category": label})) == [r["id"] for r in wanted]
    assert client.get(api, {"q": "mercury", "category": "gone"}).json()["field"] == "category"


def test_text_is_whole_and_stays_text(client, load):
    text = "=1+1, “so”\n\n" + "long " * 8000 + "end"
    fields = {"topic": "<r>own</r>", "topic (field)": "@x", "serial": 10**17 + 1, "loss": -3}
    load([{"id": "1", "title": "+T", "text": text, **fields}])

    def export(suffix):
        return client.get(f"/c/docs/documents.{suffix}").getvalue()

    [row] = csv_rows(export("csv"))
    assert (row["title"], row["text"], row["topic"], row["loss"]) == ("'+T", f"'{text}", "", "-3")
    assert (row["topic (field) (field)"], row["topic (field)"]) == ("<r>own</r>", "'@x")
    assert json.loads(export("jsonl"))["text"] == text
    cells = dict(zip(*sheets(export("xlsx"))[0], strict=True))
    assert (cells["title"], cells["topic (field) (field)"]) == ("+T", "<r>own</r>")
    assert (cells["serial"], cells["loss"]) == (str(10**17 + 1), -3)
    assert client.get("/c/docs/documents.exe").status_code == 404


def test_a_citation_comes_out_as_it_went_in(db, tmp_path):
    entry = "TY  - CHAP|TI  - Wasps|T2  - Stings|A2  - Roe, B|AU  - Poe, C|PY  - 2011|SP  - 3"
    lines = f"{entry}|EP  - 9|KW  - nests|AB  - What wasps build.|ER  - ".split("|")
    (source := tmp_path / "in.ris").write_text("\n".join(lines))
    call_command("load", "cited", source, "--no-terms")
    call_command("export", "cited", tmp_path / "out.ris")
    written = (tmp_path / "out.ris").read_text().splitlines()
    assert sorted(line for line in written if line and line[:2] != "ID") == sorted(lines)
    with pytest.raises(UserError, match="was loaded from"):
        call_command("export", "cited", source)


@pytest.mark.parametrize("count", [0, 2, 3, 4])
def test_rows_beyond_a_sheet_go_on_in_another(monkeypatch, count):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 3)
    book = sheets(b"".join(spreadsheets.to_xlsx([["n"], *([n] for n in range(count))])))
    assert [sheet[0] for sheet in book] == [["n"]] * (1 + (count > 2))
    assert [row for sheet in book for row in sheet[1:]] == [[n] for n in range(count)]


@pytest.mark.parametrize("suffix", exports.FORMATS)
def test_no_format_holds_what_it_has_written(suffix):
    def write(count):
        blank = {"id": "", "title": "", "url": "", "date": "", "fields": {}}
        entries = (blank | {"text": f"{number}{'x' * 15_000}"} for number in range(count))
        for _ in exports.FORMATS[suffix].write(exports.Export(["text"], [], entries)):
            pass

    write(1)  # its imports
    tracemalloc.start()
    write(300)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 300 * 15_000 / 2
