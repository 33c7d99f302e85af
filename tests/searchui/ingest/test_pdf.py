import pytest

from tests.searchui.ingest.files import pdf


def page(shown, font="/Encoding/WinAnsiEncoding", notes=(), letters=""):
    """One page from its operators. It has no table of places, which PDFium then makes itself."""
    listed = " ".join(f"{number} 0 R" for number in range(6, 6 + len(notes)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{listed}]>>>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Annots[{listed}]"
        f"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica{font}>>>>>>>>",
        f"<<>>stream\nBT /F 10 Tf 50 700 Td {shown} ET\nendstream",
        f"<<>>stream\n{letters}\nendstream",
        *(f"<</Type/Annot/Rect[0 0 99 20]{note}>>" for note in notes),
    ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def test_blank_pages_count(records):
    text = records("a.pdf", pdf(["", "", "Three", "", "Five"]))[0].text
    assert [page.strip() for page in text.split("\f")] == ["", "", "Three", "", "Five"]


@pytest.mark.parametrize(
    ("written", "word"),
    [
        ("main-\ntenance", "maintenance"),
        ("net-\nwork", "network"),
        ("water-\nbased", "water-based"),
        ("non-\nEuropean", "non-European"),
        ("name-\nspace namespace", "namespace"),
        ("zorp-\nblat zorp-blat", "zorp-blat"),
    ],
)
def test_a_hyphen_at_a_lines_end(records, written, word):
    text = records("a.pdf", pdf([f"We had a long talk with all of them about the {written}"]))[
        0
    ].text
    assert text.split()[11] == word


def test_an_accent_set_over_its_letter_but_not_one_beside_it(records):
    content = page("[(G)(¨)445(odel said it´s caf)(´)445(e time)] TJ")
    assert records("a.pdf", content)[0].text == "Gödel said it´s café time"


@pytest.mark.parametrize("lam_alef", ["06440627", "FEFB"])
def test_a_ligature_in_arabic(records, lam_alef):
    letters = f"3 beginbfchar <61> <0633> <62> <{lam_alef}> <63> <0645> endbfchar"
    assert records("a.pdf", page("(cba) Tj", "/ToUnicode 5 0 R", (), letters))[0].text == "سلام"


def test_a_filled_form(records):
    notes = [
        "/Subtype/Widget/FT/Tx/T(f1[0])/TU(Fault)/V(It leaks)",
        "/Subtype/Widget/FT/Tx/T(f2[0])/V(Since May)",
        "/Subtype/Widget/FT/Tx/T(Code)/Ff 8192/V(password)",
        "/Subtype/Widget/FT/Tx/T(Price)/F 2/V(hidden)",
        "/Subtype/Widget/FT/Btn/T(Urgent)/V/Off/AS/Off",
        "/Subtype/FreeText/Contents(Typed on)",
    ]
    text = records("a.pdf", page("(Claim) Tj", notes=notes))[0].text
    assert text == "Claim\n\nFault: It leaks\nSince May\nTyped on"


@pytest.mark.parametrize("stated", ["(anonymous)", "unspecified", "Document1"])
def test_a_placeholder_is_no_title(records, stated):
    content = pdf(["Pump log\nIt ran.\nIt stopped."], stated, sizes={0: 18})
    assert records("a.pdf", content)[0].title == "Pump log"
