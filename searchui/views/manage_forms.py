"""The forms of the staff's pages. Django's admin shares the collection's."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from django import forms

from searchui.models import Collection
from searchui.models.jobs import Upload

if TYPE_CHECKING:
    from searchui.ingest import Columns

TYPES = ("text", "keyword", "number", "date")
_ROLES = {"id": "Id", "title": "Title", "url": "Link", "date": "Date"}
_REFRESHES = {"class": "column"}  # a change to one of these redraws the preview
_DAY_FIRST = {"": None, "day": True, "month": False}


def language_choices() -> list[tuple[str, str]]:
    from clustering.text import LANGUAGES  # NumPy stays out of Django's start-up

    return sorted(LANGUAGES.items(), key=lambda language: language[1])


class NewCollectionForm(forms.ModelForm):
    class Meta:
        model = Collection
        fields = ["name", "title", "description", "access", "groups"]
        widgets = {
            "description": forms.Textarea({"rows": 2}),
            "access": forms.RadioSelect,
            "groups": forms.CheckboxSelectMultiple,
        }
        error_messages = {
            "name": {"invalid": "Leave out spaces, accents and punctuation. A title may have them."}
        }


class SettingsForm(forms.ModelForm):
    language = forms.ChoiceField(
        choices=language_choices,
        initial="en",
        help_text="A change rebuilds the index and the term tree.",
    )
    shown_fields = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple, help_text="Shown with each result."
    )

    class Meta:
        model = Collection
        fields = [
            *NewCollectionForm.Meta.fields,
            *("language", "stop_words", "banned_labels", "synonyms"),
            *("shown_fields", "global_ids", "model"),
        ]
        widgets = NewCollectionForm.Meta.widgets | {
            name: forms.Textarea({"rows": 4})
            for name in ("stop_words", "banned_labels", "synonyms")
        }
        error_messages = NewCollectionForm.Meta.error_messages
        help_texts = {
            "model": "Optional; needs the embeddings extra. A Hugging Face name or a folder on the "
            "server: sentence-transformers/all-MiniLM-L6-v2 for English, "
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 for other languages."
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(shown := self.fields.get("shown_fields"), forms.ChoiceField):
            names = dict.fromkeys([*self.instance.shown_fields, *sorted(self.instance.field_types)])
            shown.choices = [(name, name) for name in names]
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean(self) -> dict[str, Any]:
        """What was left as the form showed it stays as it is now: the form may be an old tab."""
        super().clean()
        if self.instance.pk and self.add_initial_prefix("name") in self.data:
            for name in self.cleaned_data.keys() - self.changed_data:
                self.cleaned_data[name] = self.initial[name]
        return self.cleaned_data

    def clean_synonyms(self) -> str:
        for group in Collection(synonyms=self.cleaned_data["synonyms"]).synonym_groups:
            if len(group) == 1:
                raise forms.ValidationError(
                    f"“{group[0]}” stands alone. Put its synonyms on its line, after commas."
                )
        return self.cleaned_data["synonyms"]


class ColumnsForm(forms.Form):
    """Corrections for uploads that have the same columns. The first one stands for them all."""

    def __init__(self, uploads: Sequence[Upload], data: Any = None) -> None:
        self.uploads, self.preview = uploads, uploads[0].preview
        super().__init__(data, prefix=f"u{uploads[0].pk}", label_suffix="")
        if not self.preview["names"]:
            return
        guessed = self.preview["columns"]
        names = [(name, name) for name in self.preview["names"]]
        for role, label in _ROLES.items():
            self._choose(role, label, [("", "(none)"), *names], guessed[role] or "")
        self.fields["text"] = forms.MultipleChoiceField(
            choices=names,
            initial=guessed["text"],
            required=False,
            widget=forms.CheckboxSelectMultiple(_REFRESHES),
            help_text="Only the title and the text form categories.",
        )
        order = next(key for key, value in _DAY_FIRST.items() if value is guessed["day_first"])
        orders = [("", "(not set)"), ("day", "1 February"), ("month", "January 2")]
        self._choose("day_first", "01/02/2024 means", orders, order)

        used = {*(guessed[role] for role in _ROLES), *(guessed["text"] or ())}
        self._typed = {
            f"type{number}": name
            for number, name in enumerate(self.preview["names"])
            if name not in used
        }
        for key, name in self._typed.items():
            kinds = [("", "(guess)"), *((kind, kind) for kind in TYPES)]
            self._choose(key, name, kinds, guessed["types"].get(name, ""))

    def _choose(self, key: str, label: str, choices: list[tuple[str, str]], initial: str) -> None:
        self.fields[key] = forms.ChoiceField(
            label=label,
            choices=choices,
            initial=initial,
            required=False,
            widget=forms.Select(_REFRESHES),
        )

    def role_fields(self) -> list[forms.BoundField]:
        return [self[role] for role in _ROLES]

    def type_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in self._typed]

    def records(self) -> list[dict[str, str]]:
        """Show a few documents, from as many of the files as possible."""
        in_turn = zip_longest(*(upload.preview["records"] for upload in self.uploads))
        return [record for turn in in_turn for record in turn if record][:5]

    def is_corrected(self) -> bool:
        """Uploads that came after the page was drawn have no part in what it sent."""
        return self.add_prefix("id") in self.data and self.is_valid() and self.has_changed()

    def columns(self) -> "Columns":
        """Return the earlier corrections with the new ones."""
        from searchui.ingest import Columns

        chosen, changed = self.cleaned_data, set(self.changed_data)
        columns = Columns.from_dict(self.uploads[0].columns)
        # One guess depends on another, so a change to any fixes them all as they were shown.
        if changed & {*_ROLES, "text"}:
            roles = {role: chosen[role] for role in _ROLES}
            columns = replace(columns, text=tuple(chosen["text"]), **roles)
        if "day_first" in changed:
            columns = replace(columns, day_first=_DAY_FIRST[chosen["day_first"]])
        retyped = {name: chosen[key] for key, name in self._typed.items() if key in changed}
        types = {name: kind for name, kind in {**columns.types, **retyped}.items() if kind}
        return replace(columns, types=types)


class LoadForm(forms.Form):
    """The language, and "update or add?" for each upload whose name has been seen before."""

    ADD = "/"  # no file has this name

    language = forms.ChoiceField(choices=language_choices)

    def __init__(
        self, earlier_names: dict[Upload, list[str]], data: Any, initial: dict[str, Any]
    ) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self._questions = {f"update{u.pk}": u.pk for u, names in earlier_names.items() if names}
        for upload, names in earlier_names.items():
            if names:
                updates = [(name, f"Update the documents from {name}") for name in names]
                self.fields[f"update{upload.pk}"] = forms.ChoiceField(
                    label=f"The name {upload.name} has been used before. Update or add?",
                    choices=[*updates, (self.ADD, "Add it as a different file")],
                    widget=forms.RadioSelect,
                    error_messages={"required": "Choose one."},
                )

    def updates(self) -> dict[int, str]:
        answers = {pk: self.cleaned_data[key] for key, pk in self._questions.items()}
        return {pk: name for pk, name in answers.items() if name != self.ADD}
