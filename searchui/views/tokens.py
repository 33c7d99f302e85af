"""The page where users make and revoke their own API tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from searchui.accounts import access, tokens
from searchui.models.tokens import Token


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name", "scope"]

    def clean_name(self) -> str:
        """This is what keeps a reload of the page from making a second token."""
        name = self.cleaned_data["name"]
        if self.instance.user.tokens.filter(name=name).exists():
            raise forms.ValidationError(
                "You have a token of this name, whose secret cannot be shown again. "
                "Revoke it, or choose another name."
            )
        return name


@never_cache
@access.signed_in
def token_list(request: HttpRequest) -> HttpResponse:
    user: Any = request.user
    form, made = TokenForm(request.POST or None, instance=Token(user=user)), {}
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
@access.signed_in
def revoke(request: HttpRequest, number: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=number, user=request.user)
    token.delete()
    messages.success(request, f"“{token}” is revoked.")
    return redirect("tokens")


urlpatterns = [
    path("tokens/", token_list, name="tokens"),
    path("tokens/<int:number>/revoke/", revoke, name="revoke-token"),
]
