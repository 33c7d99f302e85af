"""Writers of office files and e-books, from the markup of their bodies."""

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
