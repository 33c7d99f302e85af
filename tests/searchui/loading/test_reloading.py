"""A file that is loaded again updates its documents, and neither loses nor doubles any."""

import pytest

from searchui.errors import UserError
from searchui.loading import storing
from searchui.models import Collection
from searchui.models.jobs import Upload
from tests.searchui.ingest.files import xlsx, zipped
from tests.searchui.loading.helpers import addresses, fill, work
from tests.searchui.loading.test_uploads import PAGE, load, send, submit

TICKETS = [
    ["Ref", "Subject", "Problem", "Answer"],
    ["T1", "Printer", "The printer jams on every page.", "Clean the rollers with a cloth."],
    ["T2", "Screen", "The screen flickers after lunch.", "Replace the cable to the dock."],
]
STAFF = [["id", "name", "description"], ["T1", "Ada", "She looks after the network."]]
TEXTS = ["The otter swims upstream", "A heron wades at dawn", "Moles dig all night", "Voles hide"]


def csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def table(texts, **columns):
    return csv([["text", *columns], *([text, *columns.values()] for text in texts)])


def texts_of(docs):
    return " ".join(docs.documents.values_list("text", flat=True))


class TestCorrections:
    def test_they_belong_to_one_sheet_now_and_later(self, admin, docs):
        book = xlsx({"Tickets": TICKETS, "Staff": STAFF})
        send(admin, "a.xlsx", book)
        page = admin.get(PAGE).text
        assert "a.xlsx/Tickets" in page and "She looks after the network." in page
        report = submit(admin, **{"0-text": ["Problem", "Answer"]}).url
        work()
        assert "3 added, 0 updated, 0 unchanged, 0 skipped" in admin.get(report).text
        assert "jams" in texts_of(docs)
        report = load(admin, "a.xlsx", book, update="a.xlsx").url
        assert "0 added, 0 updated, 3 unchanged, 0 skipped" in admin.get(report).text

    def test_there_is_a_way_back_to_the_guesses(self, admin, docs):
        load(admin, "a.csv", csv(TICKETS), text=["Problem", "Answer"])
        send(admin, "a.csv", csv(TICKETS))
        [form] = admin.get(PAGE).context["tables"]
        data = {"upload": Upload.objects.get().pk, "guess": form.prefix}
        assert "Back to the guesses" not in admin.post(PAGE, data).text
        submit(admin, update="a.csv")
        work()
        load(admin, "a.csv", csv(TICKETS), update="a.csv")
        assert ("jams" in texts_of(docs), docs.documents.count()) == (False, 2)

    def test_a_later_upload_takes_those_of_one_that_waits(self, admin, docs):
        send(admin, "a.csv", csv(TICKETS[:2]))
        submit(admin, "preview", text=["Problem"])
        load(admin, "b.csv", csv(TICKETS[::2]))
        assert "flickers" in texts_of(docs)

    def test_the_command_keeps_them_with_the_file(self, run, folder):
        fill(folder, {"a.csv": csv(TICKETS)})
        run(folder, "--text", "Problem", "--text", "Answer")
        wider = [[*row, "Note" if row is TICKETS[0] else "x"] for row in TICKETS]
        later = [TICKETS[0], ["T3", "Mouse", "The mouse sticks.", "Turn it over and blow."]]
        fill(folder, {"a.csv": csv(wider), "b.csv": csv(later)})
        assert "Corrected before: --text 'Problem' --text 'Answer'" in run(folder).err
        run(folder, "--title", "")
        docs = Collection.objects.get()
        assert "jams" in texts_of(docs) and "sticks" in texts_of(docs)
        run(folder, "--guess")
        assert ("jams" in texts_of(docs), docs.documents.count()) == (False, 3)

    def test_the_command_corrects_the_tables_that_have_the_columns(self, run, folder):
        fill(folder, {"a.xlsx": xlsx({"Staff": STAFF, "Tickets": TICKETS})})
        with pytest.raises(UserError, match="no column “Problme”"):
            run(folder, "--text", "Problme")
        output, errors = run(folder, "--text", "Problem")
        assert "3 added" in output and "Staff: It has no column “Problem”" in errors

    def test_a_corrected_column_that_has_gone_is_named(self, run, folder):
        fill(folder, {"a.csv": csv(TICKETS)})
        run(folder, "--text", "Problem")
        fill(folder, {"a.csv": csv(TICKETS).replace("Problem", "Fault")})
        output, errors = run(folder)
        assert "2 updated" in output and "no column “Problem”" in errors

    @pytest.mark.parametrize("kind", ["keyword", "text"])
    def test_a_type_is_corrected_on_a_reload(self, admin, docs, kind):
        content = table(TEXTS, room=12)
        load(admin, "a.csv", content)
        load(admin, "a.csv", content, update="a.csv", type=kind)
        docs.refresh_from_db()
        assert docs.field_types == {"room": kind}
        assert [each.fields for each in docs.documents.all()] == [{"room": "12"}] * 4
        load(admin, "a.csv", content, update="a.csv", type="")
        docs.refresh_from_db()
        assert docs.field_types == {"room": "number"}


class TestWithoutIds:
    def reload(self, run, folder, first, second):
        fill(folder, {"a.csv": first})
        run(folder / "a.csv")
        fill(folder, {"a.csv": second})
        return run(folder / "a.csv").out

    def test_a_new_column(self, run, folder):
        self.reload(run, folder, table(TEXTS), table(TEXTS[::-1], stars=5))
        assert addresses() == {text: key for key, text in enumerate(TEXTS, 1)}

    def test_a_column_that_changes_in_every_row(self, run, folder):
        output = self.reload(run, folder, table(TEXTS, run=1), table(TEXTS, run=2))
        assert output.startswith("0 added, 4 updated")

    def test_an_edited_row_beside_a_new_one_and_a_new_column(self, run, folder):
        edited = [TEXTS[0], "Something new", "A heron wades at dusk", *TEXTS[2:]]
        self.reload(run, folder, table(TEXTS), table(edited, stars=5))
        assert list(map(addresses().get, edited)) == [1, 5, 2, 3, 4]

    def test_the_next_month_overwrites_nothing(self, run, folder):
        january, february = ([f"Disk {n} is full in {m}" for n in range(4)] for m in ("Jan", "Feb"))
        output = self.reload(run, folder, table(january), table(february))
        assert output.startswith("4 added, 0 updated, 0 unchanged, 0 skipped, 4 left over")

    def test_the_same_words_on_another_day_are_another_row(self, run, folder):
        kept = [[text, "2024-01-05"] for text in TEXTS]
        first = csv([["text", "date"], ["Great app", "2024-01-01"], *kept])
        second = csv([["text", "date"], *kept, ["Great app", "2024-02-01"]])
        assert self.reload(run, folder, first, second).startswith("1 added, 0 updated")


def test_a_zip_whose_top_folder_was_renamed(admin, docs):
    def pack(top, note, rows):
        files = {"a.txt": "An otter", "b.txt": note, "c.csv": csv([["id", "text"], *rows])}
        return zipped({f"{top}/{name}": content for name, content in files.items()})

    load(admin, "a.zip", pack("v1", "A heron", [[1, "One"], [2, "Two"]]))
    load(admin, "a.zip", pack("v2", "Rewritten", [[2, "Dos"], [1, "Uno"]]), update="a.zip")
    assert addresses() == {"An otter": 1, "Rewritten": 2, "Uno": 3, "Dos": 4}
    assert [each.fields["folder"] for each in docs.documents.all()] == [["v2"]] * 4


@pytest.mark.parametrize("was_named", [True, False])
def test_a_new_first_sheet_takes_no_addresses(admin, docs, was_named):
    old = [["id", "text"], [1, TEXTS[0]], [2, TEXTS[1]]]
    load(admin, "a.xlsx", xlsx({"Old": old}))
    if not was_named:  # as the first release stored it
        docs.sources.update(name="a.xlsx")
    old[1][1] = "Rewritten"
    book = xlsx({"New": [["id", "text"], [1, "First"], [2, "Second"]], "Old": old})
    load(admin, "a.xlsx", book, update="a.xlsx")
    assert addresses() == {"Rewritten": 1, TEXTS[1]: 2, "First": 3, "Second": 4}


@pytest.mark.parametrize(("choice", "last"), [("a.csv", "1 left over"), ("a.csv/", "1 removed")])
def test_the_preview_says_what_the_load_then_does(admin, docs, monkeypatch, choice, last):
    monkeypatch.setattr(storing, "BATCH", 2)
    load(admin, "a.csv", table(TEXTS))
    send(admin, "a.csv", table(["New", TEXTS[0], "A heron wades at dusk", TEXTS[2], "New"]))
    before = addresses()
    assert "1 added, 1 changed, 3 unchanged; remove 1 left over" in admin.get(PAGE).text
    assert addresses() == before
    report = submit(admin, update=choice).url
    work()
    assert f"1 added, 1 updated, 3 unchanged, 0 skipped, {last}." in admin.get(report).text
    assert (TEXTS[3] in addresses()) == (choice == "a.csv")


def test_bytes_that_cannot_be_decoded_are_counted_by_row(run, folder):
    rows = [f"{n},Grüße aus Köln und Zürich".encode() for n in range(3000)]
    rows[2900] += b" \xff\xfe"
    rows[2950] += b" \xe9"
    fill(folder, {"a.csv": b"\n".join([b"id,text", *rows])})
    assert "stand as \ufffd: 3 (line 2902, line 2952)." in run(folder).err


def test_an_issue_id_is_the_id_wherever_it_stands(run, folder):
    for texts in (TEXTS, [text[::-1] for text in TEXTS]):
        rows = ([text, 10_000 + number] for number, text in enumerate(texts))
        fill(folder, {"a.csv": csv([["Description", "Issue id"], *rows])})
        output = run(folder).out
    assert output.startswith("0 added, 4 updated")
