"""The page where users make and revoke their own API tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from searchui.accounts import tokens
from searchui.models.tokens import Token


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name", "scope"]


@never_cache
@login_required
def token_list(request: HttpRequest) -> HttpResponse:
    user: Any = request.user
    form, made = TokenForm(request.POST or None), {}
    if form.is_valid():
        # No redirect: the secret would have to wait in the session or a cookie.
        made["secret"] = tokens.create(user, **form.cleaned_data)
        if form.cleaned_data["scope"] == Token.Scope.CARROT2:
            listing = reverse("carrot2-list", kwargs={"secret": made["secret"]})
            made["base_url"] = request.build_absolute_uri(listing.removesuffix("/service/list"))
        form = TokenForm()
    return render(
        request, "accounts/tokens.html", {"form": form, "tokens": user.tokens.all(), **made}
    )


@require_POST
@login_required
def revoke(request: HttpRequest, number: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=number, user=request.user)
    token.delete()
    messages.success(request, f"“{token}” is revoked.")
    return redirect("tokens")


urlpatterns = [
    path("tokens/", token_list, name="tokens"),
    path("tokens/<int:number>/revoke/", revoke, name="revoke-token"),
]
