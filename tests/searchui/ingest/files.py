"""Writers of the formats that the readers read, for tests and the benchmark."""

import hashlib
import io
import tarfile
import zipfile
from html import escape

import docx


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(members, mode="w"):
    """A member of None is a symbolic link."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=mode) as archive:
        for name, member in members.items():
            info = tarfile.TarInfo(name)
            data = member.encode() if isinstance(member, str) else member or b""
            info.size = len(data)
            if member is None:
                info.type, info.linkname = tarfile.SYMTYPE, "elsewhere.txt"
            archive.addfile(info, io.BytesIO(data))
    return content.getvalue()


def xlsx(sheets, hidden=()):
    """`sheets` maps a name to its rows, or to {row number: row}. A cell of None is left out."""
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    relationships = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    parts, entries, links = {}, "", ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        numbered = rows.items() if isinstance(rows, dict) else enumerate(rows, 1)
        data = "".join(
            f'<row r="{r}">{"".join(_cell(c, r, v) for c, v in enumerate(row))}</row>'
            for r, row in numbered
        )
        parts[f"xl/worksheets/sheet{n}.xml"] = (
            f"<worksheet {main}><sheetData>{data}</sheetData></worksheet>"
        )
        state = "hidden" if name in hidden else "visible"
        entries += f'<sheet name="{name}" state="{state}" sheetId="{n}" r:id="r{n}"/>'
        links += (
            f'<Relationship Id="r{n}" Type="{office}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        )
    parts["xl/workbook.xml"] = (
        f'<workbook {main} xmlns:r="{office}"><sheets>{entries}</sheets></workbook>'
    )
    parts["xl/_rels/workbook.xml.rels"] = relationships.format(links)
    parts["_rels/.rels"] = relationships.format(
        f'<Relationship Id="r0" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
    )
    return zipped(parts)


def _cell(column, row, value):
    where = f"{chr(64 + column // 26) if column > 25 else ''}{chr(65 + column % 26)}{row}"
    if isinstance(value, str):
        return f'<c r="{where}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return "" if value is None else f'<c r="{where}"><v>{value}</v></c>'


def ods(rows):
    def cell(value):
        if isinstance(value, str):
            return f'office:value-type="string"><text:p>{escape(value)}</text:p>'
        if isinstance(value, int | float):
            return f'office:value-type="float" office:value="{value}">'
        return f'office:value-type="date" office:date-value="{value.isoformat()}">'

    table = "".join(
        "<table:table-row>"
        + "".join(f"<table:table-cell {cell(value)}</table:table-cell>" for value in row)
        + "</table:table-row>"
        for row in rows
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="One">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def word(paragraphs, edit=lambda document: None):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    edit(document)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def pdf(pages, title="", password=None, sizes=None):
    """One page for each text. `sizes` maps a line's index to its font size.

    With a `password`, even "", the file is encrypted (RC4, 40 bits).
    """
    key, encryption = (None, b"") if password is None else _encryption(password)

    def secret(number, data):
        return _rc4(_md5(key + number.to_bytes(5, "little"))[:10], data) if key else data

    kids = b" ".join(b"%d 0 R" % (5 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        b"<</Title<%s>>>" % secret(4, title.encode()).hex().encode(),
    ]
    for text in pages:
        number = len(objects) + 2
        lines = [line.encode("cp1252", "replace").hex().encode() for line in text.splitlines()]
        shown = b"".join(
            b"/F %d Tf<%s>'" % ((sizes or {}).get(n, 10), line) for n, line in enumerate(lines)
        )
        stream = secret(number, b"BT 20 TL 40 800 Td %s ET" % shown)
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents %d 0 R"
            b"/Resources<</Font<</F 3 0 R>>>>>>" % number,
            b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream),
        ]
    content, table = bytearray(b"%PDF-1.4\n"), bytearray(b"0000000000 65535 f \n")
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = b"<</Size %d/Root 1 0 R/Info 4 0 R%s>>" % (size, encryption)
    end = b"xref\n0 %d\n%strailer\n%s\nstartxref\n%d\n%%%%EOF" % (
        size,
        table,
        trailer,
        len(content),
    )
    return bytes(content + end)


_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")


def _encryption(password):
    owner, identifier = b"o" * 32, b"i" * 16
    padded = (password.encode() + _PADDING)[:32]
    key = _md5(padded + owner + (-4).to_bytes(4, "little", signed=True) + identifier)[:5]
    entry = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U<%s>>>/ID[(%s)(%s)]"
    return key, entry % (owner, _rc4(key, _PADDING).hex().encode(), identifier, identifier)


def _md5(data):
    return hashlib.md5(data).digest()


def _rc4(key, data):
    state, j = list(range(256)), 0
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    result, j = bytearray(), 0
    for n, byte in enumerate(data, 1):
        i = n % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        result.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(result)
