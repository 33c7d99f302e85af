import datetime

import pytest

from searchui.ingest import limits

CARROT2 = """
<?xml version="1.0" encoding="UTF-8"?>
<searchresult>
  <query>seattle</query>
  <document id="007">
    <title>City of <b>Seattle</b></title>
    <snippet><![CDATA[Rain & <coffee>]]>&nbsp;caf&eacute;</snippet>
    <url>http://example.org/?a=1&amp;b=2</url>
    <field key="rank"><value type="java.lang.Integer" value="3"/></field>
  </document>
  <group id="0"><title><phrase>City</phrase></title><document refid="007"/></group>
</searchresult>"""


def test_carrot2(records):
    (record,) = records("a.xml", CARROT2)
    assert (record.id, record.title, record.place) == ("007", "City of Seattle", "line 5")
    assert record.text == "Rain & <coffee>\xa0café"
    assert (record.url, record.fields) == ("http://example.org/?a=1&b=2", {"rank": 3})


def test_solr_with_repeated_fields(records):
    fields = '<field name="text">Hi</field><field name="tag">a</field><field name="tag">b</field>'
    (record,) = records("a.xml", f"<add><doc>{fields}</doc></add>")
    assert (record.text, record.fields) == ("Hi", {"tag": ["a", "b"]})


@pytest.mark.parametrize("definition", ['SYSTEM "{}"', '"ha ha"'])
def test_entities_are_neither_fetched_nor_expanded(outcome, write, definition):
    entity = definition.format(write("secret.txt", "secret").as_uri())
    content = f"<!DOCTYPE r [<!ENTITY e {entity}>]><r><document><title>&e;</title></document></r>"
    found, (skip,) = outcome("a.xml", content)
    assert not found
    assert "entity" in skip.reason


def test_an_outside_dtd_is_not_read(records, write):
    dtd = write("a.dtd", '<!ENTITY e "secret">').as_uri()
    content = f'<!DOCTYPE r SYSTEM "{dtd}"><r><document><title>&e;</title></document></r>'
    assert records("a.xml", content)[0].title == "&e;"


def test_a_fault_keeps_what_came_before(outcome):
    found, (skip,) = outcome("a.xml", "<r><doc><title>A</title></doc>\n<doc><title>B</doc></r>")
    assert ([record.title for record in found], skip.place) == (["A"], "line 2")
    assert "mismatched tag" in skip.reason


def test_deep_nesting_and_other_xml_are_refused(outcome):
    assert limits.NESTED_TOO_DEEP in outcome("a.xml", "<a>" * 100_000)[1][0].reason
    assert "list of records" in outcome("a.xml", "<svg/>")[1][0].reason


def book(title, tag="book"):
    return f"<{tag}><title>{title}</title><summary>All about the {title}.</summary></{tag}>"


@pytest.mark.parametrize(
    "layout",
    [
        f"<catalog>{book('otter')}{book('heron')}</catalog>",
        f"<catalog><title>Mine</title>{book('otter')}{book('heron')}</catalog>",
        f"<reply><ok>1</ok><found><books>{book('otter')}{book('heron')}</books></found></reply>",
        f"<rss><channel><title>Mine</title>{book('otter', 'item')}"
        f"{book('heron', 'item')}</channel></rss>",
        f"<r><shelf>{book('otter', 'item')}</shelf><shelf>{book('heron', 'item')}</shelf></r>",
        '<posts><post Title="otter"/><post Title="heron"/></posts>',
        '<r><doc title="otter">It swims.</doc><doc title="heron">It wades.</doc></r>',
        '<r><doc><str name="title">otter</str></doc><doc><str name="title">heron</str></doc></r>',
    ],
)
def test_records_are_found_whatever_they_are_called(records, layout):
    assert [record.title for record in records("a.xml", layout)] == ["otter", "heron"]


def test_records_of_several_kinds(records):
    content = f"<works>{book('otter') * 3}{book('heron', 'thesis')}</works>"
    assert records("a.xml", content)[-1].title == "heron"


@pytest.mark.parametrize("count", [1, 2])
def test_pubmeds_layout_with_one_article_or_more(records, count):
    article = (
        "<PubmedArticle><MedlineCitation Status='x'><PMID Version='1'>{}</PMID>"
        "<DateRevised><Year>2024</Year><Month>02</Month></DateRevised><Article><Journal>"
        "<PubDate><Year>2020</Year><Month>Mar</Month></PubDate><Title>Letters</Title></Journal>"
        "<ArticleTitle>Floods in the delta {}</ArticleTitle></Article></MedlineCitation>"
        f"<References>{'<Reference><Citation>Lee 2001</Citation></Reference>' * 50}</References>"
        "</PubmedArticle>"
    )
    found = records("a.xml", f"<Set>{''.join(article.format(n, n) for n in range(count))}</Set>")
    assert [(r.id, r.title) for r in found] == [
        (f"{n}", f"Floods in the delta {n}") for n in range(count)
    ]
    assert found[0].date == datetime.date(2020, 3, 1)


def test_an_article_with_a_table_is_one_document(records):
    table = "<table><row><entry>1</entry></row><row><entry>2</entry></row></table>"
    sections = f"<sec><title>Cause</title><p>It rained.</p></sec><sec><p>Depths:</p>{table}</sec>"
    (record,) = records("a.xml", f"<article><title>Floods</title><body>{sections}</body></article>")
    assert (record.title, record.text.split()[:4]) == (
        "Floods",
        ["Cause", "It", "rained.", "Depths:"],
    )
