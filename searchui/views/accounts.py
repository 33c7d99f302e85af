"""Signing in and out, passwords, and creating the first admin."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse_lazy

from searchui.accounts import links
from searchui.errors import UserError

FORM = "accounts/form.html"
BACKEND = "django.contrib.auth.backends.ModelBackend"


def setup(request: HttpRequest, token: str) -> HttpResponse:
    with transaction.atomic():
        if not links.is_setup_token(token):
            raise UserError(
                "This link is used up or too old. `termgrove recover` prints a new one."
            )
        admin = User(is_staff=True, is_superuser=True)
        form: UserCreationForm = UserCreationForm(request.POST or None, instance=admin)
        if form.is_valid():
            login(request, form.save(), BACKEND)
            messages.success(request, "You are the admin of this site.")
            return redirect("home")
    return render(request, FORM, {"form": form, "heading": "Create the admin"})


class SignIn(auth.LoginView):
    template_name = FORM
    extra_context = {"heading": "Sign in"}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """Lead back to a shared link. Its 404 page cannot say so, being the same for every name."""
        context, came_from = super().get_context_data(**kwargs), self.request.headers.get("Referer")
        if came_from and not context["next"] and "/c/" in came_from:
            context["next"] = came_from  # Django checks its host before it redirects
        return context


class ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):
    template_name = FORM
    extra_context = {"heading": "Change password"}
    success_message = "Your password is changed."
    success_url = reverse_lazy("home")


class Recover(auth.PasswordResetConfirmView):
    template_name = FORM
    extra_context = {"heading": "Set a new password"}
    post_reset_login = True
    post_reset_login_backend = BACKEND
    success_url = reverse_lazy("home")


urlpatterns = [
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("password/", ChangePassword.as_view(), name="password"),
    path("setup/<token>/", setup, name="setup"),
    path("recover/<uidb64>/<token>/", Recover.as_view(), name="recover"),
]
