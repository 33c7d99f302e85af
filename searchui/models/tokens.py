"""Secrets that let a program call the API as the user who made them."""

from django.conf import settings
from django.db import models


class Token(models.Model):
    class Scope(models.TextChoices):
        FULL = "full", "Everything that I may do"
        CARROT2 = "carrot2", "The Carrot2 endpoints only"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, help_text="What will use it, such as “nightly import”.")
    scope = models.CharField("good for", max_length=10, choices=Scope, default=Scope.FULL)
    # The secret itself is shown once and never stored.
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name
