"""Make API tokens, and find the one that a caller presents."""

import hashlib
import secrets

from django.contrib.auth.models import User

from searchui.models.tokens import Token

PREFIX = "tg_"  # so that people and secret scanners know one when they see it


def create(user: User, name: str, scope: str = Token.Scope.FULL) -> str:
    """Store a new token and return its secret, which cannot be had again."""
    secret = PREFIX + secrets.token_hex(24)
    Token.objects.create(user=user, name=name, scope=scope, digest=_digest(secret))
    return secret


def find(secret: str) -> Token | None:
    """Return the secret's token, unless it was revoked or its user was deactivated."""
    try:
        return Token.objects.select_related("user").get(
            digest=_digest(secret), user__is_active=True
        )
    except Token.DoesNotExist:
        return None


def _digest(secret: str) -> str:
    # Unlike a password, 192 random bits need no salt and no slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()
