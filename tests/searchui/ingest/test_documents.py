"""The formats in which a file is one document."""

import datetime
import json

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from searchui.ingest import limits
from tests.searchui.ingest.files import pdf, word

SENTENCE = "The café on the corner serves crème brûlée – “the best” in town."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_in_each_encoding(records, encoding):
    (record,) = records("Mon résumé.TXT", f"{SENTENCE}\r\nMore.".encode(encoding))
    assert (record.title, record.text) == ("Mon résumé", f"{SENTENCE}\nMore.")
    assert (record.id, record.place) == ("Mon résumé.TXT", "")


def test_a_heading_in_a_text_file_is_its_title(records):
    (record,) = records("001.txt", "Floods close the bridge\n\nThe river rose.\n")
    assert (record.title, record.text) == ("Floods close the bridge", "The river rose.")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", "", "empty"),
        ("a.txt", " \n ", "no text"),
        ("a.png", b"\x89PNG\r\n", ".png is not a format"),
        ("program", bytes(range(256)) * 4, "not text"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        ("a.docx", "not a zip", "damaged"),
        ("a.pdf", b"%PDF-1.4 and then nothing", "damaged"),
        ("a.pdf", pdf([""]), "scan"),
        ("a.pdf", pdf(["Hidden"], password="secret"), "password"),
        ("a.html", b"<div>" * 5000, "nested"),
        ("a.csv", "title,text\n", "no documents"),
        ("a.rtf", b"{\\rtf1" + b"{" * 5000, "nested"),
        ("a.rtf", b"{\\rtf1 Cut", "cut short"),
        ("a.ipynb", "[" * 5000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_an_unreadable_file_is_skipped_with_its_reason(outcome, name, content, reason):
    found, (skip,) = outcome(name, content)
    assert not found
    assert reason in skip.reason


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_a_document_over_the_limit(outcome, monkeypatch, name):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    assert outcome(name, "word " * 300)[1][0].reason == limits.DOCUMENT_TOO_LONG


@pytest.mark.parametrize(
    "matter",
    [
        "---\nTitle: Floods\nid: 007\ndate: 2024-02-01\ntags: [river, no]\n---",
        '+++\ntitle = "Floods"\nid = "007"\ndate = 2024-02-01\ntags = ["river", "no"]\n+++',
    ],
)
def test_markdown_with_front_matter(records, matter):
    (record,) = records("a.md", f"{matter}\n# Floods\nThe **river** [rose](http://example.org).")
    assert (record.id, record.title, record.text) == ("007", "Floods", "The river rose.")
    assert (record.date, record.fields) == (datetime.date(2024, 2, 1), {"tags": ["river", "no"]})


@pytest.mark.parametrize("matter", ["a: [unclosed", "a: &x [unclosed]\nb: *x"])
def test_front_matter_that_is_not_read_stays_in_the_text(records, matter):
    (record,) = records("a.md", f"---\n{matter}\n\n---\n# Floods\nThe river rose.")
    assert record.title == "Floods"
    assert "unclosed" in record.text


def test_html_without_its_furniture(records):
    page = f"""<!doctype html><title>Floods &amp; more</title><style>p {{}}</style>
        <link rel=canonical href=https://example.org/a><meta name=Author content="Ada">
        <nav><a href=/>Home</a></nav><main><p>{SENTENCE}<p>Two<script>alert(1)</script></main>"""
    (record,) = records("saved page", page)
    assert (record.title, record.text) == ("Floods & more", f"{SENTENCE}\n\nTwo")
    assert (record.url, record.fields) == ("https://example.org/a", {"author": ["Ada"]})


@pytest.mark.parametrize("password", [None, ""])
def test_pdf_pages_with_a_nul_even_if_encrypted_for_everyone(records, password):
    (record,) = records("misnamed.txt", pdf(["Café\0 one", "Two"], "Floods", password))
    assert (record.title, record.text.split()) == ("Floods", ["Café", "one", "Two"])


def test_a_pdf_with_a_made_up_title_takes_its_files_name(records):
    assert records("Report.pdf", pdf(["Text"], "Microsoft Word - draft3.doc"))[0].title == "Report"


def test_word_tables_and_tracked_changes(records):
    def edit(document):
        document.add_heading("Floods", 0)
        cells = document.add_table(1, 2).rows[0].cells
        cells[0].text = "outer"
        cells[1].add_table(1, 1).cell(0, 0).text = "inner"
        changes = "<w:ins><w:r><w:t>new</w:t></w:r></w:ins>"
        changes += "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
        document.element.body.append(parse_xml(f"<w:p {nsdecls('w')}>{changes}</w:p>"))

    for name in ("a.docx", "no suffix"):
        (record,) = records(name, word(["First\tline"], edit))
        assert record.title == "Floods"
        assert record.text.split() == ["First", "line", "#", "Floods", "outer", "inner", "new"]


def test_only_an_opening_heading_is_a_word_files_title_in_whichever_language(records):
    def edit(document):
        document.styles["Heading 1"].style_id = "Titre1"
        document.add_heading("Crues", 1)

    assert records("a.docx", word([""], edit))[0].title == "Crues"
    assert records("a.docx", word(["Some text."], edit))[0].title == "a"


@pytest.mark.parametrize("stated", ["", "88300 162..177", "PowerPoint Presentation"])
def test_a_pdfs_large_print_stands_in_for_its_title(records, stated):
    lines = ["Water Letters 12", "Floods in the", "river delta", "Ada Lee", "The river", "rose."]
    content = pdf(["\n".join(lines)], stated, sizes={1: 18, 2: 18})
    assert records("2403.01.pdf", content)[0].title == "Floods in the river delta"


@pytest.mark.parametrize(
    ("head", "title"),
    [
        (
            "<title>Floods in the delta | Daily</title><h1>Floods in the delta</h1>",
            "Floods in the delta",
        ),
        ('<title>Floods - Daily</title><meta property="og:title" content="Floods">', "Floods"),
        ("<title>Daily - Floods in the delta</title><h1>Daily</h1>", "Daily - Floods in the delta"),
    ],
)
def test_a_pages_title_is_without_the_sites_name(records, head, title):
    assert records("a.html", f"{head}<p>Words")[0].title == title


def test_an_article_among_far_more_furniture_with_its_date_in_json_ld(records):
    script = '<script type="application/ld+json">{"datePublished": "2024-02-01"}</script>'
    page = f"{script}<nav>{'<a href=/>Section</a> ' * 900}</nav><article><p>{SENTENCE * 20}"
    (record,) = records("a.html", page)
    assert (record.text, record.date) == (SENTENCE * 20, datetime.date(2024, 2, 1))


def test_html_with_no_title(records):
    assert records("Page.html", "<p>Words")[0].title == "Page"
    assert records("Page.html", "<h1>Floods</h1>Words")[0].title == "Floods"


def test_a_word_file_that_unpacks_past_the_limit(outcome, monkeypatch):
    monkeypatch.setattr(limits, "PACKAGE_TEXT_BYTES", 2_000_000)
    assert "more than 2 MB" in outcome("a.docx", word(["x" * 2_000_000]))[1][0].reason


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark(records, encoding):
    assert records("a.txt", "The valve was replaced.".encode(encoding))[0].text.endswith(
        "replaced."
    )


RTF = rb"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}}
{\info{\title Pumps}}
{\*\generator Writer}{\header Page}\pard\outlinelevel1 Tools\par
\pard{\listtext 1.}Caf\'e9\par{\listtext 2.}{\f1\'e2\'ee\'e4\'e0} \u8364?\par
Shown{\v hidden}{\deleted gone}{\*\footnote A note.} {\field{\*\fldinst LINK}{\fldrslt here}}{\pict
\bin2 }}}.\par}"""


@pytest.mark.parametrize("name", ["a.rtf", "a.doc"])
def test_rich_text(records, name):
    (record,) = records(name, RTF)
    assert record.title == "Pumps"
    assert record.text == "## Tools\n\n- Café\n- вода €\n\nShown here.\n\nA note."


def test_a_notebook_without_its_outputs(records):
    cells = [
        {"cell_type": "markdown", "source": ["# Pumps\n", "They *leak*."]},
        {"cell_type": "code", "source": "# count\nn = 1", "outputs": [{"text": "Done"}]},
    ]
    (record,) = records("a.ipynb", json.dumps({"cells": cells}))
    assert (record.title, record.text) == ("Pumps", "They leak.\n\n    # count\n    n = 1")


SUBTITLES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>The pump</i>\n\n2\n00:00:02,000 --> 00:00:03,000"
    "\n{\\an8}leaks.\n\n3\n00:01:00,000 --> 00:01:01,000\n42\n",
    "a.vtt": "WEBVTT\n\nNOTE Draft\n\n00:01.000 --> 00:02.000 line:0\n \nThe<00:01.500> pump\n\nb\n"
    "00:02.000 --> 00:03.000\nThe pump\nleaks.\n\n01:00.000 --> 01:01.000\n42",
}


@pytest.mark.parametrize("name", SUBTITLES)
def test_subtitles(records, name):
    for given in (name, "a.txt"):
        assert records(given, SUBTITLES[name])[0].text == "The pump leaks.\n\n42"
