"""The forms of an outside collection: its source, its columns, and the results to keep."""

from typing import Any

from django import forms

from searchui.errors import UserError
from searchui.ingest import Columns
from searchui.models.connections import Connection
from searchui.sources.outside.addresses import Address, read_address
from searchui.views.upload_forms import ROLE_LABELS


def _secret(**options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(required=False, max_length=4000, widget=widget, **options)


class SourceForm(forms.Form):
    """It never shows credentials again, not even those that were typed into the address."""

    kind = forms.ChoiceField(choices=Connection.Kind.choices)
    address = forms.CharField(widget=forms.TextInput({"inputmode": "url", "autocomplete": "off"}))
    user = forms.CharField(label="User name", required=False, max_length=200)
    password = _secret(strip=False)
    key = _secret(label="API key")

    def __init__(self, data: Any, connection: Connection) -> None:
        initial = {"kind": connection.kind, "address": connection.url}
        super().__init__(data and data.copy(), initial=initial, label_suffix="")
        self.fields["user"].widget.attrs["autocomplete"] = "off"

    def clean_address(self) -> Address:
        data: Any = self.data
        typed = self.cleaned_data["address"]
        try:
            address = read_address(typed)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        data["address"] = address.url
        return address

    def clean(self) -> dict[str, Any]:
        data: Any = self.data
        if "address" in self.errors and not {"@", "?"}.isdisjoint(data.get("address", "")):
            data["address"] = ""
        return self.cleaned_data

    def source(self) -> tuple[str, Address]:
        typed = self.cleaned_data
        given = {name: typed[name] for name in ("user", "password", "key") if typed[name]}
        return typed["kind"], typed["address"]._replace(**given)


class RolesForm(forms.Form):
    """Which of an engine's columns hold what."""

    def __init__(self, data: Any, connection: Connection, names: list[str]) -> None:
        super().__init__(data, label_suffix="")
        stored = connection.columns
        used = [*(stored.get(role) for role in ROLE_LABELS), *(stored.get("text") or ())]
        known = dict.fromkeys(filter(None, [*names, *used, *connection.left_out]))
        choices = [(name, name) for name in known]
        for role, label in ROLE_LABELS.items():
            self.fields[role] = forms.ChoiceField(
                label=label, choices=[("", "(none)"), *choices], required=False
            )
        for name, label, about in (
            ("text", "Text", "Only the title and the text form categories."),
            ("left_out", "Leave out", "Readers get every other column, in exports and the API."),
        ):
            self.fields[name] = forms.MultipleChoiceField(
                label=label,
                help_text=about,
                choices=choices,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        self.initial = {**stored, "left_out": connection.left_out}

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        used = {*map(chosen.get, ROLE_LABELS), *chosen.get("text", ())}
        if both := used.intersection(chosen.get("left_out", ())):
            raise forms.ValidationError(f"“{min(map(str, both))}” is both used and left out.")
        if not (chosen.get("title") or chosen.get("text") or self.errors):
            raise forms.ValidationError("Choose a title or a text.")
        return chosen

    def columns(self) -> Columns:
        roles = {role: self.cleaned_data[role] for role in ROLE_LABELS}
        return Columns(**roles, text=tuple(self.cleaned_data["text"]))

    def role_fields(self) -> list[forms.BoundField]:
        return [self[role] for role in ROLE_LABELS]

    def list_fields(self) -> list[forms.BoundField]:
        return [self["text"], self["left_out"]]


class KeepForm(forms.Form):
    q = forms.CharField(label="Query", required=False)
    into = forms.SlugField(
        label="Into the collection",
        max_length=50,
        help_text="A new one gets the same readers. One that exists gains what is new.",
    )
    limit = forms.IntegerField(label="At most", min_value=1)

    def __init__(self, data: Any, most: int, **initial: str) -> None:
        super().__init__(data, initial={**initial, "limit": most}, label_suffix="")
        self.fields["limit"].widget.attrs["max"] = most
        self.fields["limit"].help_text = f"The best matches. This source gives up to {most:,}."
