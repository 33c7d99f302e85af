"""Whole exports of citations and tables, in the layouts that their programs give them."""

import datetime
import json

import pytest

from searchui.ingest import limits

WORKS = [
    ("Floods", "The river rose in the night.", 2019),
    ("Hills", "The hills are green in spring.", 2021),
]


def each(entry, before="", after=""):
    entries = (
        entry.replace("$T", title)
        .replace("$A", text)
        .replace("$Y", str(year))
        .replace("$N", f"{n}")
        for n, (title, text, year) in enumerate(WORKS, 1)
    )
    return before + "".join(entries) + after


def items(make):
    return [make(*work) for work in WORKS]


SHEET = "urn:schemas-microsoft-com:office:spreadsheet"
EXPORTS = {
    "type late.ris": each("DB  - Mine\nTI  - $T\nTY  - JOUR\nAB  - $A\nPY  - $Y\nER  - \n\n"),
    "type late, no gaps.ris": each("N$N  - x\nAB  - $A\nTI  - $T\nPY  - $Y\nTY  - JOUR\nER  - \n"),
    "type late, no ends.ris": each("TI  - $T\nTY  - JOUR\nAB  - $A\nPY  - $Y\n\n"),
    "preamble.txt": each(
        "$N.\nTY  - JOUR\nT1  - $T\nN2  - $A\nY1  - $Y//\nER  - \n\n", "1 rivers.mp. (12)\n" * 400
    ),
    "endnote.enw": each("%0 Book\n%A Lee, Bo\n%T $T\n%R Report\n%D $Y\n%X $A\n\n"),
    "refer.txt": each("%A Lee, Bo\n%T $T\n%D $Y\n%X $A\n\n"),
    "refworks.txt": each(
        "RT Report\nA1 Lee,Bo\nT1 $T\nYR $Y\nAB $A\n\n", "Tag legend\nRT=Type\n\n"
    ),
    "cochrane.txt": each("Record #$N of 2\nID: CN-$N\nTI: $T\nYR: $Y\nAB: $A\n\n\n"),
    "ovid.txt": each("<$N>\nUI  - $N\nTI  - $T\nAB  - $A\nYR  - $Y\n\n", "Database: Ovid\n\n"),
    "ovid in full.txt": each(
        "<$N>\nUnique Identifier\n  $N\nTitle\n  $T\nAbstract\n  $A\nYear of Publication\n  $Y\n\n"
    ),
    "embase.txt": each("RECORD $N\nTITLE\n  $T\nPUBLICATION YEAR\n  $Y\nABSTRACT\n  $A\n\n"),
    "labels.txt": each("Title: $T\nAuthor: Lee\n\nAbstract: $A\nYear: $Y\n\n"),
    "eric.nbib": each("OWN - ERIC\nTI  - $T\nAB  - $A\nOID - EJ$N\nDP  - $Y\n\n"),
    "scopus.txt": each(
        "Lee B.\n$T\n($Y) Letters, 2, pp. 1-2.\nhttps://example.org/$N\n\nABSTRACT: $A\n"
        "SOURCE: Scopus\n\n",
        "Scopus\nEXPORT DATE:1 May 2024\n\n",
    ),
    "pubmed.txt": each(
        "$N. Water Lett. $Y;2(1):3-4. doi:\n10.1000/$N.\n\n$T\n\n[Article in Welsh]\n\n"
        "Lee B(1), Okoro CD.\n\nAuthor information:\n(1)A College.\n\nComment in\n    Lett. 2022"
        "\n\n$A\n\n© $Y Lee.\n\nPMID: $N\n\nConflict of interest statement: None.\n\n\n"
    ),
    "by row.csv": each(
        "TITLE,$T\nAUTHOR NAMES,Lee B.,Okoro C.\nPUBLICATION YEAR,$Y\nABSTRACT,$A\n\n"
    ),
    "qualtrics.csv": each(
        "$Y,$T,$A\n",
        'Year,Title,Q1\nThe year,A title,Why?\n"{""ImportId"":1}","{""ImportId"":2}",\n',
    ),
    "surveymonkey.csv": each("$Y,$T,$A\n", "Year,Title,Why?\n,Response,Open-Ended Response\n"),
    "page.xls": each(
        "<tr><td>$T<td colspan=2>$A<td>$Y",
        "<table><tr><td><table><tr><th>Title<th>Text<th><th>Year",
        "</table></table>",
    ),
    "2003.xml": each(
        '<Row><Cell><Data>$T</Data></Cell><Cell ss:Index="3"><Data>$A</Data></Cell>'
        '<Cell><Data ss:Type="Number">$Y</Data></Cell></Row>',
        f'<Workbook xmlns="{SHEET}" xmlns:ss="{SHEET}"><Worksheet ss:Name="A"><Table><Row>'
        '<Cell ss:MergeAcross="1"><Data>Title</Data></Cell><Cell><Data>Text</Data></Cell>'
        "<Cell><Data>Year</Data></Cell></Row>",
        "</Table></Worksheet></Workbook>",
    ),
    "split.json": json.dumps(
        {"columns": ["title", "text", "year"], "index": [0, 1], "data": WORKS}
    ),
    "lists.json": json.dumps(
        dict(zip(["title", "text", "year"], zip(*WORKS, strict=True), strict=True))
    ),
    "sheets.json": json.dumps({"range": "A:C", "values": [["title", "text", "year"], *WORKS]}),
    "openalex.json": json.dumps(
        items(
            lambda title, text, year: {
                "display_name": title,
                "publication_year": year,
                "abstract_inverted_index": {
                    w: [n] for n, w in reversed([*enumerate(text.split())])
                },
            }
        )
    ),
    "crossref.json": "".join(
        items(
            lambda title, text, year: json.dumps(
                {
                    "status": "ok",
                    "message": {
                        "DOI": f"10.1000/{year}",
                        "title": [f"<i>{title}</i>"],
                        "abstract": f"<jats:title>Abstract</jats:title><jats:p>{text}</jats:p>",
                        "author": [{"given": "Bo", "family": "Lee"}],
                        "created": {"date-time": "2024-01-02T00:00:00Z"},
                        "issued": {"date-parts": [[year, 21]]},
                    },
                },
                indent=1,
            )
        )
    ),
    "named parts.json": json.dumps(
        items(
            lambda title, text, year: {
                "titles": [{"name": "main", "value": title}],
                "descriptions": [{"type": "summary", "text": text}],
                "year": year,
            }
        )
    ),
    "pubmed.xml": each(
        "<PubmedBookArticle><BookDocument><PMID>$N</PMID><Book><BookTitle>Book</BookTitle><PubDate>"
        "<MedlineDate>$Y Winter-2030 Spring</MedlineDate></PubDate></Book><ArticleTitle><i>$T</i>"
        "</ArticleTitle><Abstract><AbstractText>$A</AbstractText></Abstract></BookDocument>"
        "</PubmedBookArticle>",
        "<PubmedArticleSet>",
        "</PubmedArticleSet>",
    ),
    "pmc.nxml": each(
        "<article><front><article-meta><title-group><article-title>$T</article-title></title-group>"
        "<pub-date><year>$Y</year></pub-date><abstract><p>$A</p></abstract></article-meta></front>"
        "<back><ref-list><article-title>Other</article-title></ref-list></back></article>",
        "<pmc-articleset>",
        "</pmc-articleset>",
    ),
    "endnote.xml": each(
        '<record><titles><title><style face="n">$T</style></title></titles><dates><year>$Y</year>'
        '</dates><abstract><style face="n">$A</style></abstract></record>',
        "<xml><records>",
        "</records></xml>",
    ),
    "marc.xml": each(
        '<m:record><m:datafield tag="245"><m:subfield code="a">$T /</m:subfield></m:datafield>'
        '<m:datafield tag="264"><m:subfield code="c">c$Y.</m:subfield></m:datafield>'
        '<m:datafield tag="520"><m:subfield code="a">$A</m:subfield></m:datafield></m:record>',
        "<m:collection>",
        "</m:collection>",
    ),
    "feed.atom": each(
        '<entry><title type="html">&lt;b>$T&lt;/b></title><updated>$Y-05-06</updated>'
        '<summary>Short</summary><content type="xhtml"><div><p>$A</p></div></content></entry>',
        "<feed><title>Mine</title>",
        "</feed>",
    ),
    "feed.rss": each(
        "<item><itunes:title>$T</itunes:title><title>$T</title><dc:date>$Y-05-06</dc:date>"
        "<description>Short</description><excerpt:encoded>Shorter</excerpt:encoded>"
        "<content:encoded><![CDATA[<!-- wp:paragraph --><p>$A</p>]]></content:encoded></item>",
        "<rss><channel>",
        "</channel></rss>",
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_works(records, name):
    assert [(r.title, r.text, r.date.year) for r in records(name, EXPORTS[name])] == WORKS


@pytest.mark.parametrize("name", ["type late.ris", "cochrane.txt", "labels.txt", "scopus.txt"])
def test_an_entry_over_the_limit_is_reported(outcome, monkeypatch, name):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    found, (skip,) = outcome(name, EXPORTS[name].replace("are green", "are\ngreen " * 200))
    assert [record.title for record in found] == ["Floods"]
    assert limits.DOCUMENT_TOO_LONG in skip.reason


def test_a_split_frame_longer_than_any_document(records, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    frame = {"columns": ["title", "text", "year"], "index": [*range(4000)], "data": WORKS * 2000}
    assert [r.title for r in records("a.json", json.dumps(frame, indent=1))] == [
        "Floods",
        "Hills",
    ] * 2000


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.txt", "1: Lee B. Floods. Lett. 2019;1:2.\nPMID: 12.\n\n2: Lee B.", "PubMed format"),
        ("a.xls", "MIME-Version: 1.0\nX-Document-Type: Workbook\n\n", "XLSX"),
    ],
)
def test_a_layout_that_is_refused_says_what_to_export(outcome, name, content, advice):
    found, (skip,) = outcome(name, content)
    assert not found
    assert advice in skip.reason


def test_a_text_that_quotes_an_entry_is_one_document(records):
    text = "On RIS\n\n" + "It is old.\n" * 12 + "TY  - JOUR\nTI  - Floods\nER  - \n\nThat is all."
    assert [record.title for record in records("a.txt", text)] == ["On RIS"]


def test_what_ris_allows(records):
    entry = """TY  - CHAP\nT1  - Floods\nTI  - Rivers\nA1  - Lee\nAU  - Okoro\nAB  - We took
T2 - weighted images.\nDO  - 10.1000/a\nDO  - 10.1000/a\nUR  - //example.org\nER  - """
    (record,) = records("a.ris", entry)
    assert (record.title, record.text) == ("Floods", "We took T2 - weighted images.")
    assert (record.id, record.url) == ("10.1000/a", "https://doi.org/10.1000/a")
    assert record.fields["authors"] == ["Lee", "Okoro"]


def test_what_bibtex_allows(records):
    content = r"""@inproceedings{a, title={See \url{http://a.org/~b} or \href{http://c.org}{this}},
        author={Lee, B AND Okoro, C and others}, file={C:\papers\}, crossref={Book}}
        @proceedings{book, title={On Water}, year=2019}"""
    record, _ = records("a.bib", content)
    assert (record.title, record.date.year) == ("See http://a.org/~b or this", 2019)
    assert (record.fields["authors"], record.fields["booktitle"]) == (
        ["Lee, B", "Okoro, C"],
        "On Water",
    )


def test_tabs_with_quotes_that_mean_nothing(records):
    found = records("a.txt", 'PT\tTI\tAB\nJ\t"Floods\tIt rose.\nJ\tPipes of 3"\tThey leak.\n')
    assert [record.title for record in found] == ['"Floods', 'Pipes of 3"']


def test_an_articles_text_and_link(records):
    article = """<article><front><article-meta><article-id pub-id-type="doi">10.1000/a</article-id>
        <title-group><article-title>Floods</article-title></title-group>
        <permissions><license href="https://example.org/licence"/></permissions>
        <pub-date><month>3</month><year>2019</year></pub-date><abstract><p>It rose.</p></abstract>
        </article-meta></front><body><sec><title>Methods</title><sec><title>Gauges</title>
        <p>Ten<fn><p>One broke.</p></fn> of them.</p></sec></sec></body></article>"""
    (record,) = records("a.xml", article)
    assert record.text == "It rose.\n\n# Methods\n\n## Gauges\n\nTen of them.\n\nOne broke."
    assert (record.url, record.date) == ("https://doi.org/10.1000/a", datetime.date(2019, 3, 1))


def test_an_atom_entrys_link_is_its_alternate(records):
    links = '<link rel="replies" href="https://a.org/replies"/><link href="https://a.org/1"/>'
    feed = f"<feed><entry><title>A</title>{links}</entry></feed>"
    assert records("a.xml", feed)[0].url == "https://a.org/1"


def test_what_wordpress_does_not_show_is_left_out(outcome):
    states = ["status>publish</wp:status", "status>trash</wp:status", "status>private</wp:status"]
    posts = "".join(f"<item><title>{n}</title><wp:{s}></item>" for n, s in enumerate(states))
    (record,), (notice,) = outcome("a.xml", f"<rss><channel>{posts}</channel></rss>")
    assert (record.title, record.fields, notice.warning) == ("0", {}, True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.xml",
            '<?xml version="1.0" encoding="ISO-8859-2"?><r><doc><title>Łąka</title></doc></r>',
        ),
        ("a.html", '<meta charset="iso-8859-2"><title>Łąka</title>'),
    ],
)
@pytest.mark.parametrize("encoding", ["iso-8859-2", "utf-8", "utf-16"])
def test_a_declared_encoding_holds_unless_the_file_was_saved_again(
    records, name, content, encoding
):
    assert records(name, content.encode(encoding))[0].title == "Łąka"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("Citation", "Lee B. On the rising of rivers, part $N"),
        ("Where", "Water Letters of the Delta. 2019 Mar;3($N):1-9."),
        ("Home", "$N Mill Pond Road, Lower Delta Town"),
        ("Correspondence Address", "The Old Mill $N, by the bridge in Delta Town"),
        ("Customer Name", "Ada Lovelace Montgomery Lee$N"),
        ("Posted by", "Ada Lovelace Montgomery Lee$N"),
        ("Who", "Ada Lovelace <ada.lovelace$N@example.org>"),
    ],
)
@pytest.mark.parametrize("other", ["title", "text"])
def test_a_column_that_is_no_prose_is_neither_title_nor_text(records, name, value, other):
    record = records("a.csv", each(f'$T,"{value}"\n', f"{other},{name}\n"))[0]
    assert (record.title + record.text, list(record.fields)) == ("Floods", [name])


def test_beside_a_review_a_name_is_its_writers(records):
    record = records("a.csv", "name,review\nAda Lee,It leaks a lot\nbo_77,It is fine by me")[0]
    assert (record.title, record.fields) == ("", {"name": "Ada Lee"})


def test_a_tickets_own_id_may_stand_anywhere(records):
    found = records("a.csv", each("$T,7$N,$N\n", "Subject,User ID,Ticket ID\n"))
    assert [record.id for record in found] == ["1", "2"]
