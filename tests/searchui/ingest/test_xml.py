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
    assert "<document>" in outcome("a.xml", "<svg/>")[1][0].reason
