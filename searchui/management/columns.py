"""The options of `load` that correct columns, and what it says of the columns that it will use."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from django.db.models import Q

from searchui import ingest
from searchui.errors import UserError
from searchui.ingest import Columns, Corrections, FieldType, Preview
from searchui.ingest.previews import lacking_column
from searchui.ingest.walking import spelling
from searchui.loading import remembering
from searchui.loading.options import LoadOptions
from searchui.models import Collection
from searchui.models.files import LoadedFile
from searchui.models.jobs import Note

FILES_SEEN = 200  # of a folder
TABLES_SHOWN = 5


def add_column_options(group: Any) -> Callable[..., Any]:
    """Fill a group of arguments, and return its `add_argument` for more."""
    add = group.add_argument
    for role in ("id", "title", "url", "date"):
        add(f"--{role}", metavar="COLUMN", help=f"the column that holds the {role}")
    add("--text", metavar="COLUMN", action="append", help="a column of text; may be repeated")
    types = ", ".join(get_args(FieldType))
    add("--type", metavar="COLUMN=TYPE", action="append", default=[], help=f"one of {types}")
    order: dict[str, Any] = {"dest": "day_first", "action": "store_const"}
    add("--day-first", const=True, help="01/02/2024 is in February", **order)
    add("--month-first", const=False, help="01/02/2024 is in January", **order)
    return add


def columns_from(options: dict[str, Any]) -> Columns:
    types = {}
    for pair in options["type"]:
        column, _, kind = pair.rpartition("=")
        if not column or kind not in get_args(FieldType):
            kinds = ", ".join(get_args(FieldType))
            raise UserError(f"--type takes COLUMN=TYPE, where the type is one of {kinds}.")
        types[column] = kind
    text = options["text"] and tuple(filter(None, options["text"]))
    roles = {role: options[role] for role in ("id", "title", "url", "date", "day_first")}
    return Columns(text=text, types=types, **roles)


def first_look(
    collection: Collection | None,
    paths: list[Path],
    exclude: list[str],
    options: LoadOptions,
    say: Callable[[str], None],
) -> Preview | None:
    """Say which columns will be used, and refuse a correction that fits no table.

    If the first path was loaded in the same way before, no file is opened.
    """
    name = spelling(os.path.realpath(paths[0]))
    files = collection.files.all() if collection else LoadedFile.objects.none()
    files = files.filter(Q(name=name) | Q(name__startswith=f"{name}/"))
    kept = [] if options.guess else remembering.corrections_of(files)
    if (files.filter(options=options.digest) if options.digest else files).exists():
        lines = dict.fromkeys(as_options(each.columns) for each in remembering.made(kept))
        for line in list(lines)[:TABLES_SHOWN]:
            say(f"Corrected before: {line} (--guess forgets this)")
        return None
    listings = [ingest.list_files(path, exclude=exclude) for path in paths]
    if lacking := lacking_column(listings, options.given):
        note = Note(source=lacking.source, reason=lacking.reason)
        raise UserError(f"Nothing could be loaded. {note}")
    corrections = Corrections(kept, options.given)
    previews = (ingest.preview(listing, corrections, FILES_SEEN) for listing in listings)
    preview = next((preview for preview in previews if preview.records), None)
    tables = [sample for names, sample in preview.samples.items() if names] if preview else []
    for sample in tables[:TABLES_SHOWN]:
        of = f" of {sample.sources[0].rpartition('/')[2]!r}" if len(tables) > 1 else ""
        say(f"Columns{of}: {as_options(sample.columns, types=False)}")
    return preview


def as_options(columns: Columns, types: bool = True) -> str:
    """Give columns as the options that would ask for them."""
    texts = () if columns.text is None else columns.text or ("",)
    pairs = [("id", columns.id), ("title", columns.title), *(("text", name) for name in texts)]
    pairs += [("url", columns.url), ("date", columns.date)]
    pairs += [("type", f"{name}={kind}") for name, kind in columns.types.items() if types]
    words = [f"--{option} {value!r}" for option, value in pairs if value is not None]
    if columns.day_first is not None:
        words.append("--day-first" if columns.day_first else "--month-first")
    return " ".join(words)
