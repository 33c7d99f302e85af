"""The forms under an upload's preview: its tables' columns, and what it is to update."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple, get_args

from django import forms

from searchui.ingest import Columns, Correction, FieldType
from searchui.ingest.previews import SHOWN
from searchui.loading import uploads
from searchui.loading.report import Report
from searchui.models.jobs import Upload
from searchui.views.manage_forms import language_choices

ROLE_LABELS = {"id": "Id", "title": "Title", "url": "Link", "date": "Date"}
_REFRESHES = {"class": "column"}  # a change to one of these redraws the preview
_DAY_FIRST = {"": None, "day": True, "month": False}


class UploadedTable(NamedTuple):
    upload: Upload
    number: int
    correction: Correction
    preview: dict[str, Any]


def column_forms(waiting: Sequence[Upload], data: Any = None) -> list["ColumnsForm"]:
    """Return a form for each set of tables that have the same columns and corrections."""
    alike: dict[str, list[UploadedTable]] = {}
    for upload in waiting:
        tables = zip(uploads.corrections_of(upload), upload.preview["tables"], strict=True)
        for number, (correction, preview) in enumerate(tables):
            table = UploadedTable(upload, number, correction, preview)
            alike.setdefault(repr(correction), []).append(table)
    return [ColumnsForm(tables, data) for tables in alike.values()]


class ColumnsForm(forms.Form):
    """Corrections for tables that are alike. The first one stands for them all."""

    def __init__(self, tables: Sequence[UploadedTable], data: Any = None) -> None:
        first = tables[0]
        super().__init__(data, prefix=f"u{first.upload.pk}-{first.number}", label_suffix="")
        self.tables, (self.names, self._corrected) = tables, first.correction
        self.ambiguous_date = max(table.preview["ambiguous_date"] for table in tables)
        shown = Columns.from_dict(first.preview["columns"])
        if (self.names and shown.date) or self.ambiguous_date or shown.day_first is not None:
            order = next(key for key, value in _DAY_FIRST.items() if value is shown.day_first)
            orders = [("", "(not set)"), ("day", "1 February"), ("month", "January 2")]
            self._choose("day_first", "01/02/2024 means", orders, order)
        self._typed: dict[str, str] = {}
        if self.names:
            self._add_columns(shown, uploads.settled_types(first.upload))

    def _add_columns(self, shown: Columns, settled: Mapping[str, str]) -> None:
        roles = {role: getattr(shown, role) or "" for role in ROLE_LABELS}
        used = [*roles.values(), *(shown.text or ())]
        # A key that is first met late in a file may have a role too.
        names = [(name, name) for name in dict.fromkeys([*self.names, *filter(None, used)])]
        for role, label in ROLE_LABELS.items():
            self._choose(role, label, [("", "(none)"), *names], roles[role])
        self.fields["text"] = forms.MultipleChoiceField(
            choices=names,
            initial=list(shown.text or ()),
            required=False,
            widget=forms.CheckboxSelectMultiple(_REFRESHES),
            help_text="Only the title and the text form categories.",
        )
        self._typed = {f"type{n}": name for n, name in enumerate(self.names) if name not in used}
        # A field that the collection has keeps its type, whatever is guessed, unless corrected.
        types = {**shown.types, **settled, **self._corrected.types}
        kinds = [("", "(guess)"), *((kind, kind) for kind in get_args(FieldType))]
        for key, name in self._typed.items():
            self._choose(key, name, kinds, types.get(name, ""))

    def _choose(self, key: str, label: str, choices: list[tuple[str, str]], initial: str) -> None:
        self.fields[key] = forms.ChoiceField(
            label=label,
            choices=choices,
            initial=initial,
            required=False,
            widget=forms.Select(_REFRESHES),
        )

    @property
    def has_corrections(self) -> bool:
        return self._corrected != Columns()

    @property
    def has_corrected_types(self) -> bool:
        return bool(self._corrected.types)

    def role_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in (*ROLE_LABELS, "day_first") if key in self.fields]

    def type_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in self._typed]

    def heading(self) -> str:
        """Name the files and sheets."""
        sources = [source for table in self.tables for source in table.preview["sources"]]
        more = len(sources[SHOWN:]) + sum(table.preview["more_sources"] for table in self.tables)
        return ", ".join(sources[:SHOWN]) + (" and more" if more else "")

    def records(self) -> list[dict[str, str]]:
        """Show a few documents, from as many of the files as possible."""
        in_turn = zip_longest(*(table.preview["records"] for table in self.tables))
        return [record for turn in in_turn for record in turn if record][:SHOWN]

    def correction(self) -> Correction | None:
        """Return the earlier corrections with the new ones, if anything was changed."""
        if self.data.get("guess") == self.prefix:
            return Correction(self.names, Columns())
        # Uploads that came after the page was drawn have no part in what it sent.
        was_shown = any(self.add_prefix(key) in self.data for key in ("id", "day_first"))
        if not (was_shown and self.is_valid() and self.has_changed()):
            return None
        chosen, changed, columns = self.cleaned_data, set(self.changed_data), self._corrected
        # One guess depends on another, so a change to any fixes them all as they were shown.
        if changed & {*ROLE_LABELS, "text"}:
            roles = {role: chosen[role] for role in ROLE_LABELS}
            columns = replace(columns, text=tuple(chosen["text"]), **roles)
        if "day_first" in changed:
            columns = replace(columns, day_first=_DAY_FIRST[chosen["day_first"]])
        retyped = {name: chosen[key] for key, name in self._typed.items() if key in changed}
        types = {name: kind for name, kind in {**columns.types, **retyped}.items() if kind}
        return Correction(self.names, replace(columns, types=types))


class LoadForm(forms.Form):
    """The language, and "update or add?" for each upload whose name has been seen before.

    `earlier` gives for each upload the files that it may update, with a forecast of that.
    """

    ADD = REPLACE = "/"  # no file's name holds this: alone it adds, and after a name it replaces

    language = forms.ChoiceField(choices=language_choices)

    def __init__(
        self, earlier: Mapping[Upload, Mapping[str, Report | None]], data: Any, initial: dict
    ) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self._questions = {f"update{u.pk}": u.pk for u, names in earlier.items() if names}
        for upload, forecasts in earlier.items():
            if forecasts:
                updates = [c for pair in forecasts.items() for c in self._ways_to_update(*pair)]
                self.fields[f"update{upload.pk}"] = forms.ChoiceField(
                    label=f"The name {upload.name} has been used before. Update or add?",
                    choices=[*updates, (self.ADD, "Add it as a different file")],
                    widget=forms.RadioSelect,
                    error_messages={"required": "Choose one."},
                )

    def _ways_to_update(self, name: str, counts: Report | None) -> list[tuple[str, str]]:
        changes, left_over = "", "any that it no longer has"
        if counts:
            changes = (
                f"{counts.added:,} added, {counts.updated:,} changed, "
                f"{counts.unchanged:,} unchanged; "
            )
            left_over = f"{counts.left_over:,} left over"
        return [
            (name, f"Update the documents from {name}: {changes}keep {left_over}"),
            (
                name + self.REPLACE,
                f"Replace the documents from {name}: {changes}remove {left_over}",
            ),
        ]

    def updates(self) -> dict[int, uploads.Update]:
        answers = {pk: self.cleaned_data[key] for key, pk in self._questions.items()}
        return {
            pk: uploads.Update(name.removesuffix(self.REPLACE), name.endswith(self.REPLACE))
            for pk, name in answers.items()
            if name != self.ADD
        }
