"""Writers of office files and e-books, from the markup of their bodies."""

import struct

from tests.searchui.ingest.files import zipped

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def _part(root, body, prefixes):
    spaces = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in prefixes.split())
    return f"<{root} {spaces}>{body}</{root.split()[0]}>"


def _relations(targets):
    links = (
        f'<Relationship Id="{key}" Type="{_OFFICE}/{kind}" Target="{target}"/>'
        for key, (kind, target) in targets.items()
    )
    return f"<Relationships>{''.join(links)}</Relationships>"


def docx(body, styles="", chunks=None):
    """`chunks` maps a file's name, which is also its id, to its content."""
    chunks = chunks or {}
    return zipped(
        {
            "word/document.xml": _part("w:document", f"<w:body>{body}</w:body>", "w r"),
            "word/styles.xml": _part("w:styles", styles, "w"),
            "word/_rels/document.xml.rels": _relations({n: ("aFChunk", n) for n in chunks}),
            **{f"word/{name}": content for name, content in chunks.items()},
        }
    )


def shape(kind, *lines):
    text = "".join(f"<a:p><a:r><a:t>{line}</a:t></a:r></a:p>" for line in lines)
    placeholder = f'<p:nvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr>' if kind else ""
    return f"<p:sp>{placeholder}<p:txBody>{text}</p:txBody></p:sp>"


def pptx(slides, hidden=(), notes=None):
    """The slides' parts are named against their order, as after slides were moved."""
    parts, names = {}, {n: f"slide{len(slides) - n}.xml" for n in range(len(slides))}
    for n, shapes in enumerate(slides):
        root = f'p:sld show="{int(n not in hidden)}"'
        parts[f"ppt/slides/{names[n]}"] = _part(root, f"<p:spTree>{shapes}</p:spTree>", "p a")
    for n, note in (notes or {}).items():
        parts[f"ppt/notes{n}.xml"] = _part("p:notes", shape("body", note), "p a")
        link = {"n": ("notesSlide", f"../notes{n}.xml")}
        parts[f"ppt/slides/_rels/{names[n]}.rels"] = _relations(link)
    listed = "".join(f'<p:sldId id="9{n}" r:id="r{n}"/>' for n in names)
    parts["ppt/presentation.xml"] = _part("p:p", f"<p:sldIdLst>{listed}</p:sldIdLst>", "p r")
    links = {f"r{n}": ("slide", f"slides/{name}") for n, name in names.items()}
    return zipped(parts | {"ppt/_rels/presentation.xml.rels": _relations(links)})


def opendocument(kind, body, styles=""):
    content = f"<o:automatic-styles>{styles}</o:automatic-styles>"
    content += f"<o:body><o:{kind}>{body}</o:{kind}></o:body>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": _part("o:document-content", content, "o t s d p"),
        }
    )


def epub(title, chapters, further=None):
    names = [f"part {9 - n}.xhtml" for n in range(len(chapters))]
    items = "".join(f'<item id="{name}" href="{name.replace(" ", "%20")}"/>' for name in names)
    spine = "".join(f'<itemref idref="{name}"/>' for name in names)
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<c><rootfile full-path="book/all.opf"/></c>',
            "book/all.opf": f"<package><metadata><title>{title}</title></metadata>"
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"book/{name}": page.format(c) for name, c in zip(names, chapters, strict=True)},
            **(further or {}),
        }
    )


def compound(streams):
    """An OLE file, as Outlook's and old Excel's are. `streams` maps "folder/name" to bytes.

    All streams lie in the mini stream, and each entry's right sibling is the next one.
    """
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, mini, mini_table = (
        {"": [5, free, free, 0, 0]},
        b"",
        [],
    )  # type, right, child, start, size
    for path, content in streams.items():
        for name in dict.fromkeys([path.partition("/")[0], path]):
            if name not in entries:
                parent = entries[name.rpartition("/")[0]]
                entries[name] = [1, parent[2], free, 0, 0]
                parent[2] = len(entries) - 1
        count = -(-len(content) // 64)
        entries[path][0], entries[path][3:] = 2, (len(mini_table), len(content))
        mini_table += [*range(len(mini_table) + 1, len(mini_table) + count), end]
        mini += content.ljust(64 * count, b"\0")
    entries[""][3:] = 1, len(mini)
    directory = b""
    for path, (kind, right, child, start, size) in entries.items():
        name = (path.rpartition("/")[2] or "Root Entry").encode("utf-16-le")
        directory += struct.pack(
            "<64sHBB3I36xIQ", name, len(name) + 2, kind, 1, free, right, child, start, size
        )
    table, starts, sectors = [0xFFFFFFFD], [], b""
    for part in (mini, struct.pack(f"<{len(mini_table)}I", *mini_table), directory):
        count = -(-len(part) // 512)
        starts.append(len(table))
        table += [*range(len(table) + 1, len(table) + count), end]
        sectors += part.ljust(512 * count, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9I",
        0x3E,
        3,
        0xFFFE,
        9,
        6,
        1,
        starts[2],
        0,
        4096,
        starts[1],
        starts[2] - starts[1],
        end,
        0,
        0,
    )
    return (
        header.ljust(512, b"\xff")
        + struct.pack(f"<{len(table)}I", *table).ljust(512, b"\xff")
        + sectors
    )


def outlook(strings, binary=None):
    """`strings` maps a property's number, perhaps after a folder, to its text."""
    named = ((*key.rpartition("/"), text) for key, text in strings.items())
    streams = {f"{a}{b}__substg1.0_{c}001F": text.encode("utf-16-le") for a, b, c, text in named}
    return compound(streams | (binary or {}))
