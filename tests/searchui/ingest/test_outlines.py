"""Documents keep their headings, lists, paragraphs and pages, and lose what no reader sees."""

import datetime

import pytest

from searchui.ingest import limits
from tests.searchui.ingest.files import pdf, word
from tests.searchui.ingest.packages import docx, epub, opendocument, pptx, shape

OUTLINE = "Check the pump.\n\n## Tools\n\n- A wrench\n- Some tape\n\nThen rest."
HTML = """<h1>Pumps</h1><p>Check
    the <b>pump</b>.</p><h2><a id="t">Tools</a></h2>
    <ul><li>A wrench</li><li><p>Some tape</p></li></ul><div>Then rest.</div>"""


def styled(document):
    document.add_heading("Pumps", 0)
    document.add_paragraph("Check the pump.")
    document.add_heading("Tools", 2)
    document.add_paragraph("A wrench", "List Bullet")
    document.add_paragraph("Some tape", "List Number")
    document.add_paragraph("Then rest.")


MANUALS = {
    "a.html": HTML,
    "a.epub": epub("Pumps", HTML.split("</p>", 1)),
    "a.md": "# Pumps\nCheck\nthe **pump**.\n## Tools\n* A wrench\n* Some tape\n\nThen rest.",
    "a.rst": ".. _top:\n\n=====\nPumps\n=====\n\nCheck\nthe :ref:`pump <p>`.\n\n.. A remark\n\n"
    "   of two parts\n\nTools\n-----\n\n* A ``wrench``\n* Some\n  *tape*\n\n"
    ".. hint::\n   :class: x\n\n   Then rest.\n",
    "a.docx": word([], styled),
    "a.odt": opendocument(
        "text",
        '<t:h>Pumps</t:h><t:p>Check<t:s/>the <t:span>pump</t:span>.</t:p><t:h t:outline-level="2">'
        "Tools</t:h><t:list><t:list-item><t:p>A wrench</t:p></t:list-item><t:list-item>"
        "<t:p>Some tape</t:p></t:list-item></t:list><t:p>Then rest.</t:p>",
    ),
    "a.pdf": pdf(
        ["Pumps\nCheck the pump.\nTools\n• A wrench\n• Some tape\n \nThen rest."],
        "Pumps",
        sizes={0: 20, 2: 14},
    ),
}


@pytest.mark.parametrize("name", MANUALS)
def test_each_format_gives_the_same_outline(records, name):
    (record,) = records(name, MANUALS[name])
    assert (record.title, record.text) == ("Pumps", OUTLINE)


@pytest.mark.parametrize("name", ["a.epub", "a.docx", "a.odt"])
def test_a_package_is_told_by_its_content(records, name):
    assert records("upload.docx", MANUALS[name])[0].text == OUTLINE


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>Run:<pre># as root<br>  make</pre>"),
        ("a.md", "Run:\n```sh\n# as root\n  make\n```"),
        ("a.rst", "Run::\n\n   # as root\n     make\n"),
        ("a.rst", "Run:\n\n.. code-block:: sh\n\n   # as root\n     make\n"),
    ],
)
def test_a_comment_in_code_is_no_heading(records, name, content):
    (record,) = records(name, content)
    assert (record.title, record.text) == ("a", "Run:\n\n    # as root\n      make")


def test_a_tables_row_is_a_line(records):
    table = "Before<table><tr><th>Part<th>Price<tr><td><p>Valve</p><td>3</table>After"
    assert records("a.html", table)[0].text == "Before\n\nPart\tPrice\nValve\t3\n\nAfter"


@pytest.mark.parametrize("name", ["a.rst", "a.txt", "a.md"])
def test_a_header_gives_the_title_and_fields(records, name):
    header = "RFC: 12\nTitle: Pumps and\n  valves\nStatus: Draft\nCreated: 05-Jul-2001\n"
    (record,) = records(name, f"{header}\nCheck the pump.")
    assert (record.id, record.title) == (name, "Pumps and valves")
    assert (record.text, record.fields) == ("RFC: 12\n\nCheck the pump.", {"status": "Draft"})
    assert record.date == datetime.date(2001, 7, 5)


FILLER = "<p>" + "The pump moves water from the cellar to the street. " * 5


@pytest.mark.parametrize(
    "content",
    [
        "<button aria-controls=a>Why?</button><div id=a hidden>gasket</div>",
        "<div class=faq><h3>Why?</h3><div style='display: none'>gasket</div></div>",
        "<div class=card-header><a href=#a>Which gasket</a></div>",
        "<details><summary>More</summary>gasket</details>",
        "<figure><img src=a><figcaption>gasket</figcaption></figure>",
        "<section id=navigation><h2>Navigation</h2>gasket</section>",
        "<article><aside>gasket</aside></article>",
        "<main>Body</main><footer class=footnotes>gasket</footer>",
    ],
)
def test_a_pages_content_is_kept_wherever_it_stands(records, content):
    assert "gasket" in records("a.html", FILLER + "</p>" + content)[0].text


@pytest.mark.parametrize(
    "furniture",
    [
        "<div class=navheader><table><tr><th>Chapter 2<td><a href=a>Prev</a></table></div>",
        "<div><p>Next: <a href=b rel=next>Valves</a>, Up: <a href=c rel=up>Top</a></div>",
        "<div role=navigation>Up</div>",
        "<div class=left-sidebar><a href=a>Home</a> <a href=b>Shop</a></div>",
        "<footer>All rights reserved</footer>",
        "<span hidden>Draft price</span>",
        "<button>Copy</button>",
    ],
)
def test_a_pages_furniture_is_not(records, furniture):
    assert records("a.html", f"{FILLER}</p>{furniture}")[0].text == FILLER[3:].strip()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (run("a ") + run("b", "<w:vanish/>") + run("c", '<w:vanish w:val="0"/>'), "a c"),
        (run("a") + run("b", '<w:rStyle w:val="Quiet"/>'), "a"),
        (
            f"{run('大')}<w:ruby><w:rt>{run('さか')}</w:rt><w:rubyBase>{run('阪')}</w:rubyBase></w:ruby>",
            "大阪\n\nさか",
        ),
        (f"{run('a')}<w:txbxContent><w:p>{run('b')}</w:p></w:txbxContent>{run('c')}", "a c\n\nb"),
        (run("IL-1") + '<w:r><w:sym w:font="Symbol" w:char="F062"/></w:r>', "IL-1β"),
    ],
)
def test_what_word_shows(records, body, text):
    styles = """<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="Quiet"><w:basedOn w:val="Secret"/></w:style>"""
    assert records("a.docx", docx(f"<w:p>{body}</w:p>", styles))[0].text == text


def test_files_embedded_in_a_word_file(records):
    chunks = {"a.htm": "<h2>One</h2>", "b.docx": docx(f"<w:p>{run('Two')}</w:p>")}
    body = f"<w:p>{run('Start')}</w:p>" + "".join(f'<w:altChunk r:id="{n}"/>' for n in chunks)
    assert records("a.docx", docx(body, chunks=chunks))[0].text == "Start\n\n## One\n\nTwo"


def test_what_opendocument_shows(records):
    body = """<t:tracked-changes><t:p>Deleted</t:p></t:tracked-changes>
        <t:section t:display="none"><t:p>Hidden</t:p></t:section>
        <t:p>Pumps<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>Most</t:p>
        </t:note-body></t:note> leak<o:annotation><t:p>Do they?</t:p></o:annotation>
        <t:span t:style-name="T1">Secret</t:span></t:p>"""
    styles = '<s:style s:name="T1"><s:text-properties t:display="none"/></s:style>'
    assert records("a.odt", opendocument("text", body, styles))[0].text == "Pumps leak\n\nMost"


def frame(kind, text):
    return f'<d:frame p:class="{kind}"><d:text-box>{text}</d:text-box></d:frame>'


DECKS = {
    "a.pptx": pptx(
        [
            shape("", "By Ada") + shape("ctrTitle", "Pumps"),
            shape("title", "Prices"),
            shape("title", "Tools") + shape("body", "Tape") + shape("sldNum", "3"),
        ],
        hidden=[1],
        notes={2: "Smile"},
    ),
    "a.odp": opendocument(
        "presentation",
        f"<d:page>{frame('title', '<t:p>Pumps</t:p>')}{frame('subtitle', '<t:p>By Ada</t:p>')}"
        f'</d:page><d:page d:style-name="off">{frame("title", "<t:p>Prices</t:p>")}</d:page>'
        f"<d:page>{frame('title', '<t:p>Tools</t:p>')}{frame('page-number', '<t:p>3</t:p>')}"
        f"{frame('outline', '<t:list-item><t:p>Tape</t:p></t:list-item>')}"
        f"<p:notes>{frame('notes', '<t:p>Smile</t:p>')}</p:notes></d:page>",
        '<s:style s:name="off"><s:drawing-page-properties p:visibility="hidden"/></s:style>',
    ),
}


@pytest.mark.parametrize("name", DECKS)
def test_slides_are_pages_and_a_hidden_one_is_blank(outcome, name):
    (record,), (notice,) = outcome(name, DECKS[name])
    pages = [page.strip() for page in record.text.split("\f")]
    assert (record.title, pages) == ("Pumps", ["By Ada", "", "## Tools\n\n- Tape\n\nSmile"])
    assert (notice.place, notice.warning) == ("slide 2", True)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.docx", docx("<w:tbl>" * 2000 + "</w:tbl>" * 2000), limits.MARKUP_TOO_DEEP),
        ("a.odt", opendocument("text", "<t:p>" * 2000 + "</t:p>" * 2000), limits.MARKUP_TOO_DEEP),
        ("a.pptx", pptx(["<a:p>" * 2000 + "</a:p>" * 2000]), limits.MARKUP_TOO_DEEP),
        ("a.epub", epub("A", ["<div>" * 2000]), limits.MARKUP_TOO_DEEP),
        ("a.epub", epub("A", ["x" * 600_000] * 2), "more than 1 MB"),
        ("a.fodt", '<!DOCTYPE a [<!ENTITY e "e">]><a/>', "entities"),
        (
            "a.epub",
            epub(
                "A",
                ["x"],
                {"META-INF/encryption.xml": '<e><CipherReference URI="book/part 9.xhtml"/></e>'},
            ),
            "protected",
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_package_that_is_refused(outcome, monkeypatch, name, content, reason):
    monkeypatch.setattr(limits, "PACKAGE_TEXT_BYTES", 1_000_000)
    found, (skip,) = outcome(name, content)
    assert not found
    assert reason in skip.reason
