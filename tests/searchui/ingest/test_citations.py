"""Made-up entries, laid out as the reference managers and databases export them."""

import datetime

import pytest

RIS = """\
Provider: A library

TY  - JOUR
AU  - Núñez, A.
AU  - Lee, B.
TI  - Floods in
the delta
T2  - Water Letters
AB  - The river rose.
KW  - rivers
floods
PY  - 2020
DA  - 2020/03/04/
DO  - 10.1000/xyz
SP  - 12
ER  -

TY  - BOOK
T1  - No end tag
Y1  - 2019///Spring
"""
NBIB = """\

PMID- 31000001
DP  - 2020 Mar-Apr
TI  - Floods in
      the delta.
LID - 10.1000/xyz [doi]
AB  - The river rose. Levels of
      PM  - a pollutant - fell.
FAU - Lee, Bo
AU  - Lee B
MH  - *Rivers/chemistry
MH  - Humans

PMID- 31000002
DP  - 2021 Jan 5
TI  - No abstract.
"""
WEB_OF_SCIENCE = """\
FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Lee, B
   Okoro, C
TI Floods in
   the delta
DE rivers; floods
AB The river rose.
PD MAR 15
PY 2020
UT WOS:000100
ER

EF
"""


@pytest.mark.parametrize("name", ["a.ris", "a.txt", "pasted"])
def test_ris(records, name):
    first, second = records(name, "\ufeff" + RIS.replace("\n", "\r\n"))
    assert (first.title, first.text) == ("Floods in the delta", "The river rose.")
    assert (first.id, first.url) == ("10.1000/xyz", "https://doi.org/10.1000/xyz")
    assert (first.place, first.date) == ("line 3", datetime.date(2020, 3, 4))
    assert first.fields == {
        "year": 2020,
        "authors": ["Núñez, A.", "Lee, B."],
        "keywords": ["rivers", "floods"],
        "journal": "Water Letters",
        "doi": "10.1000/xyz",
        "type": "JOUR",
        "SP": 12,
    }
    assert (second.title, second.fields["year"]) == ("No end tag", 2019)


@pytest.mark.parametrize("name", ["a.nbib", "pubmed-floods-set.txt"])
def test_pubmed(records, name):
    first, second = records(name, NBIB)
    assert (first.id, first.url) == ("31000001", "https://pubmed.ncbi.nlm.nih.gov/31000001/")
    assert first.text == "The river rose. Levels of PM  - a pollutant - fell."
    assert first.fields["mesh"] == ["*Rivers/chemistry", "Humans"]
    assert (first.fields["authors"], first.fields["doi"]) == (["Lee, Bo"], "10.1000/xyz")
    assert (first.date, second.date) == (datetime.date(2020, 3, 1), datetime.date(2021, 1, 5))


def test_web_of_science(records):
    (record,) = records("savedrecs.txt", WEB_OF_SCIENCE)
    assert (record.id, record.title) == ("WOS:000100", "Floods in the delta")
    assert record.date == datetime.date(2020, 3, 15)
    assert record.fields["authors"] == ["Lee, B", "Okoro, C"]
    assert record.fields["keywords"] == ["rivers", "floods"]


@pytest.mark.parametrize(
    "header",
    [
        "Authors,Title,Year,Source title,Link,Abstract,Author Keywords,EID",
        "Author,Title,Publication Year,Publication Title,Url,Abstract Note,Manual Tags,Key",
        "Authors,Article Title,Publication Year,Source Title,DOI Link,Abstract,Keywords,UT",
        "AU,TI,PY,SO,DL,AB,DE,UT",
    ],
)
def test_the_tables_of_scopus_zotero_and_web_of_science(records, header):
    row = '"Lee, B.; Okoro, C.",Floods,2020,Water Letters,https://example.org/1,It rose.,a; b,X1'
    (record,) = records("a.csv", f"{header}\n{row}")
    assert (record.id, record.title, record.text) == ("X1", "Floods", "It rose.")
    assert (record.url, record.date.year) == ("https://example.org/1", 2020)
    others = [2020, ["Lee, B.", "Okoro, C."], "Water Letters", ["a", "b"]]
    assert list(record.fields.values()) == others


BIBTEX = r"""
% A comment
@string{wl = "Water Letters"}
@comment{jabref-meta: x;}
@Article{lee:2020,
  author = {N{\'u}{\~n}ez, Ana and {Food and Drug Office}},
  title = "Floods in the {"}{Delta}{"}",
  journal = wl # { B},
  year = 2020, month = mar,
  url = {https://example.org/~lee/a\_b%20c},
  abstract = {It rose by 5%
     and fell.},
}
@book{broken, title = {Unclosed,
@misc(last, title = {Last}, date = {2021-05-06})
"""


def test_bibtex(outcome):
    (first, last), (skip,) = outcome("a.bib", BIBTEX)
    assert (first.id, first.title) == ("lee:2020", 'Floods in the "Delta"')
    assert (first.text, first.date) == ("It rose by 5% and fell.", datetime.date(2020, 3, 1))
    assert first.url == "https://example.org/~lee/a_b%20c"
    assert first.fields["authors"] == ["Núñez, Ana", "Food and Drug Office"]
    assert first.fields["journal"] == "Water Letters B"
    assert (skip.place, last.date) == ("line 14", datetime.date(2021, 5, 6))


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"G\"odel, Erd\H{o}s, Fran\c cois, {\v S}koda", "Gödel, Erdős, François, Škoda"),
        (
            r"Mart\'{\i}n, Garc{\'\i}a, {\L}\'od\'z, Stra{\ss}e, \o{}l",
            "Martín, García, Łódź, Straße, øl",
        ),
        (r"\emph{In vivo} \textbf{R\&D} at 5\% -- Dr.~Lee", "In vivo R&D at 5% – Dr. Lee"),
        (r"$\alpha$-helix in $n$ steps", "α-helix in n steps"),
        (r"From $5 to $10, or ~20", "From $5 to $10, or ~20"),
        (r"The \LaTeX{} book", "The LaTeX book"),
    ],
)
def test_latex_becomes_text(records, latex, text):
    assert records("a.bib", f"@misc{{a, title = {{{latex}}}}}")[0].title == text


def test_strings_that_double_are_refused(outcome):
    content = '@string{a = "ha"}\n' + "@string{a = a # a}\n" * 60 + "@misc{k, title = {Fine}}"
    found, skipped = outcome("a.bib", content)
    assert found[0].title == "Fine"
    assert "expand too far" in skipped[0].reason


def test_scopus_rows_with_more_funding_texts_than_the_header(records):
    header = "Title,Source title,Abstract,Funding Text 1,EID"
    rows = "Floods,Letters,[No abstract available],One.,Two.,e1\nHills,Letters,Green.,,e2"
    record, _ = records("a.csv", f"{header}\n{rows}")
    assert (record.id, record.text, record.fields["Funding Text 1"]) == ("e1", "", "One. Two.")


def test_what_ovid_writes_between_entries(records):
    entry = "1.\nTY  - JOUR\nT1  - Floods\nER  -\nNL  - Letters\n\nLink to the full text\n\n"
    assert [r.fields for r in records("a.ris", entry * 2)] == [
        {"type": "JOUR", "NL": "Letters"}
    ] * 2


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('<jats:p xml:lang="en">CO<sub>2</sub> &amp; ice.</jats:p><p>Two.</p>', "CO2 & ice. Two."),
        ("For p<0.05 and a<b or c>d, R&D&copy", "For p<0.05 and a<b or c>d, R&D&copy"),
        ("NA", ""),
    ],
)
def test_publishers_markup_and_placeholders_are_not_text(records, written, text):
    entry = f"TY  - JOUR\nTI  - On <i>Lutra</i>\nAB  - {written}\nPY  - 2016/12//\nER  - "
    (record,) = records("a.ris", entry)
    assert (record.title, record.text) == ("On Lutra", text)
    assert (record.date, record.fields["year"]) == (datetime.date(2016, 12, 1), 2016)
