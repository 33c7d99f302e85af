import pytest

from searchui.ingest import iso_date, read
from searchui.search import ris

CHAPTER = """TY  - CHAP
ID  - lee17
TI  - Floods
T2  - The Book of Rivers
AU  - Lee, B
AU  - Okoro, C
A2  - Núñez, A
PY  - 2017
SP  - 10
EP  - 20
SN  - 9780000000002
CY  - Delta Town
KW  - rain
KW  - weirs
AB  - The river rose.
ER  - """
SAME = {
    "a.ris": CHAPTER,
    "a.bib": r"""@incollection{lee17, title={Floods}, booktitle={The Book of Rivers}, year=2017,
        author={Lee, B and Okoro, C}, editor={N{\'u}{\~n}ez, A}, pages={10--20},
        isbn={9780000000002}, address={Delta Town}, keywords={rain, weirs},
        abstract={The river rose.}}""",
    "a.enw": "%0 Book Section\n%M lee17\n%T Floods\n%B The Book of Rivers\n%A Lee, B\n%A Okoro, C\n"
    "%E Núñez, A\n%D 2017\n%P 10-20\n%@ 9780000000002\n%C Delta Town\n%K rain\nweirs\n"
    "%X The river rose.",
}


def exported(path, content):
    path.write_text(content)
    (r,) = read(path)
    entry = ris.record(r.id, r.title, r.text, r.url, iso_date(r.date, r.date_precision), r.fields)
    return entry.split("\r\n")[:-2]


@pytest.mark.parametrize("name", SAME)
def test_a_citation_comes_out_as_the_same_ris(tmp_path, name):
    lines = exported(tmp_path / name, SAME[name])
    assert sorted(lines) == sorted(CHAPTER.split("\n"))
    assert (lines[0], lines[-1]) == ("TY  - CHAP", "ER  - ")


def test_further_links_and_a_date_of_indexing_survive(tmp_path):
    further = ["UR  - https://example.org/1", "UR  - https://example.org/2", "DA  - 2023/05/02"]
    content = CHAPTER.replace("ER  - ", "\n".join([*further, "ER  - "]))
    assert sorted(exported(tmp_path / "a.ris", content)) == sorted(content.split("\n"))


def test_text_and_fields_cannot_start_a_tag():
    entry = ris.record("1", "A\nER  - ", "", "", None, {"type": "JOUR", "ER": "x", "TY": "y"})
    assert entry == "TY  - JOUR\r\nID  - 1\r\nTI  - A ER -\r\nER  - \r\n\r\n"
