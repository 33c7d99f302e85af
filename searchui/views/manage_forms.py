"""The forms of the staff's pages. Django's admin shares the collection's."""

from typing import Any

from django import forms

from searchui.models import Collection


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
            *("language", "stop_words", "kept_words", "banned_labels", "synonyms"),
            *("shown_fields", "base_url", "downloads", "global_ids", "model"),
        ]
        widgets = NewCollectionForm.Meta.widgets | {
            name: forms.Textarea({"rows": 4})
            for name in ("stop_words", "kept_words", "banned_labels", "synonyms")
        }
        error_messages = NewCollectionForm.Meta.error_messages
        help_texts = {
            "model": "Blank for none. Xenova/all-MiniLM-L6-v2 is built in, for English. Any other "
            "Hugging Face name, or a folder on the server, needs the embeddings extra, as does "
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
