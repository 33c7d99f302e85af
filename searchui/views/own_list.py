"""The page that categorises a reader's own list of results."""

from typing import Any, NamedTuple

from django import forms
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from searchui.accounts import shares
from searchui.errors import UserError
from searchui.search import exports, treemap
from searchui.search.answers import ask
from searchui.search.choosing import Choice, choose
from searchui.search.downloads import exported
from searchui.search.folders import Folder
from searchui.sources.pasted import PastedSource, read_file, read_paste
from searchui.sources.protocol import Question
from searchui.views.manage_forms import language_choices
from searchui.views.panels import draw

# Results listed under each category. An export has them all.
SHOWN = 100


class Section(NamedTuple):
    """A category with its subcategories, and the results that are in none of those."""

    folder: Folder
    parts: list["Section"]
    entries: list[exports.Entry]
    is_cut: bool


def _section(folder: Folder, entries: list[exports.Entry]) -> Section:
    below = {position for child in folder.children for position in child.positions}
    own = [entries[position] for position in folder.positions if position not in below]
    parts = [_section(child, entries) for child in folder.children]
    return Section(folder, parts, own[:SHOWN], len(own) > SHOWN)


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
        file, text, language = (self.cleaned_data[name] for name in ("file", "pasted", "language"))
        if not file and not text.strip():
            raise UserError("Paste some results, or choose a file.")
        if file and text.strip():
            raise UserError("There is both a paste and a file. Give only one of them.")
        return read_file(file.chunks(), file.name, language) if file else read_paste(text, language)


@never_cache
def categorise(request: HttpRequest) -> HttpResponse:
    # Reading files is work that a public site should not do for strangers.
    if not (settings.LOCAL_ONLY or request.user.is_authenticated):
        response = redirect_to_login(request.path)
        # htmx would follow a redirect unseen, and find no outcome in the sign-in page.
        return (
            HttpResponseClientRedirect(response.url)
            if "HX-Request" in request.headers
            else response
        )
    form = ListForm(request.POST or None, request.FILES or None, label_suffix="")
    context: dict[str, Any] = {"form": form, "formats": exports.FORMATS}
    if form.is_valid():
        shares.reserve_for(int(request.headers.get("Content-Length") or 0))
        try:
            source = form.source()
        except UserError as error:
            form.add_error(None, str(error))
        else:
            selection = choose(ask(source, Question(form.cleaned_data["query"])), Choice())
            suffix = request.POST.get("export", "")
            entries, folders = exports.entries(selection, suffix), selection.folders.top
            if suffix:
                return exported(entries, "categories", suffix)
            context["source"] = source
            context["skipped"] = [each for each in source.skipped if not each.warning]
            context["warnings"] = [each for each in source.skipped if each.warning]
            context["treemap"] = draw("treemap.jinja", tiles=treemap.layout(folders))
            context["sections"] = [_section(folder, entries) for folder in folders]
    return render(request, "search/own_list.html", context)


urlpatterns = [path("categorise/", categorise, name="categorise")]
