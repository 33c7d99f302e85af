"""The page that categorises a reader's own list of results."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache

from searchui.accounts.throttle import throttled
from searchui.errors import UserError
from searchui.search import exports, treemap
from searchui.search.answers import ask
from searchui.search.choosing import Choice, choose
from searchui.sources.pasted import PastedSource, read_pasted
from searchui.sources.protocol import Question
from searchui.views.downloads import exported
from searchui.views.manage_forms import language_choices
from searchui.views.panels import draw

# Results listed under each category. An export has them all.
SHOWN = 100


class ListForm(forms.Form):
    pasted = forms.CharField(
        label="Paste results",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 7}),
        help_text="One a line, or rows from a spreadsheet, or JSON, RIS or Carrot2's XML.",
    )
    file = forms.FileField(label="Or choose a file", required=False)
    query = forms.CharField(
        label="The query that found them",
        required=False,
        max_length=1000,
        help_text="Optional. Its words make no label.",
    )
    language = forms.ChoiceField(required=False, choices=[("", "Guess"), *language_choices()])

    def source(self) -> PastedSource:
        file, text = self.cleaned_data["file"], self.cleaned_data["pasted"].encode()
        if not file and not text.strip():
            raise UserError("Paste some results, or choose a file.")
        content, name = (file.chunks(), file.name) if file else ([text], "pasted")
        return read_pasted(content, name, self.cleaned_data["language"])


@throttled
@never_cache
def categorise(request: HttpRequest) -> HttpResponse:
    # Reading files is work that a public site should not do for strangers.
    if not (settings.LOCAL_ONLY or request.user.is_authenticated):
        return redirect_to_login(request.path)
    form = ListForm(request.POST or None, request.FILES or None, label_suffix="")
    context: dict[str, Any] = {"form": form, "formats": exports.FORMATS}
    if form.is_valid():
        try:
            source = form.source()
        except UserError as error:
            form.add_error(None, str(error))
        else:
            selection = choose(ask(source, Question(form.cleaned_data["query"])), Choice())
            entries, folders = exports.entries(selection), selection.folders.top
            if suffix := request.POST.get("export"):
                return exported(entries, "categories", suffix)
            context["source"] = source
            context["treemap"] = draw("treemap.jinja", tiles=treemap.layout(folders))
            context["sections"] = [
                (folder, [entries[position] for position in folder.positions[:SHOWN]])
                for folder in folders
            ]
    return render(request, "search/own_list.html", context)


urlpatterns = [path("categorise/", categorise, name="categorise")]
