"""A collection that needs no download: the docstrings of the installed libraries."""

import ast
import importlib.util
import re
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from pathlib import Path

from searchui.ingest import Record, record_from_mapping
from searchui.jobs import queue
from searchui.loading import collections
from searchui.models import Collection
from searchui.models.jobs import Job

LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy", "networkx": "networkx", "django": "Django"}
_NO_MANUAL = {"test", "tests", "testing", "_external", "idlelib", "lib2to3", "encodings"}
_SHORTEST = 80

_HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}$", re.MULTILINE)
_CODE = re.compile(r"^(\s|>>>|\.\. |[-=+|]{3}|:\w+.*?:\s)|>>>|%\(\w+\)s")
_LATEX = re.compile(r":math:`[^`]*\\[^`]*`|\$[^$\s][^$\\]*\\[^$]*\$")
_MARKUP = re.compile(r":[\w:]+:(?=`)|`+_*~?|\*\*?(?=\w)|(?<=\w)\*\*?|(?<=:):|\$|\s*\[\w+\]_")


def offer() -> None:
    """Queue the demo's load."""
    collection = collections.create(
        name="demo",
        title="Python library docs",
        description=f"The docstrings of Python, {', '.join(LIBRARIES.values())}.",
        access=Collection.Access.PUBLIC,
        shown_fields=["module", "kind"],
    )
    queue.enqueue(collection, Job.Kind.DEMO)


def records() -> Iterator[Record]:
    """Read the docstrings from source files. Importing the modules would run them."""
    seen: set[str] = set()
    for library, path, module in _modules():
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
        for name, kind, docstring in _docstrings(tree, module, "module"):
            text = _prose(docstring)
            if len(text) >= _SHORTEST and not {name, text} & seen:
                seen |= {name, text}
                public = re.sub(r"\._\w+", "", module)
                title = name.removeprefix(module).lstrip(".") or public
                fields = {"library": library, "kind": kind, "module": public}
                yield record_from_mapping(
                    {"id": name, "title": title, "text": text, **fields}, source="demo"
                )


def _modules() -> Iterator[tuple[str, Path, str]]:
    standard = Path(sysconfig.get_path("stdlib"))
    roots = [("Python", standard / name) for name in sorted(sys.stdlib_module_names)]
    for package, library in LIBRARIES.items():
        if (spec := importlib.util.find_spec(package)) and spec.origin:
            roots.append((library, Path(spec.origin).parent))
    for library, root in roots:
        for path in sorted(root.rglob("*.py")) or [root.with_suffix(".py")]:
            parts = path.relative_to(root.parent).with_suffix("").parts
            if path.exists() and not root.name.startswith("_") and _NO_MANUAL.isdisjoint(parts):
                yield library, path, ".".join(parts).removesuffix(".__init__")


def _docstrings(
    node: ast.Module | ast.ClassDef | ast.FunctionDef, name: str, kind: str
) -> Iterator[tuple[str, str, str]]:
    yield name, kind, ast.get_docstring(node) or ""
    for child in () if isinstance(node, ast.FunctionDef) else node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef) and not child.name.startswith("_"):
            callable_kind = "method" if kind == "class" else "function"
            child_kind = "class" if isinstance(child, ast.ClassDef) else callable_kind
            yield from _docstrings(child, f"{name}.{child.name}", child_kind)


def _prose(docstring: str) -> str:
    """Keep the opening and the notes, without parameter lists, code and markup."""
    opening, *rest = _HEADING.split(docstring)
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    paragraphs = re.split(r"\n\s*\n", f"{opening}\n\n{sections.get('Notes', '')}")
    kept = (_MARKUP.sub("", _LATEX.sub("…", p)) for p in paragraphs if not _CODE.search(p))
    return "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in kept)))
