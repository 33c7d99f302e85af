"""One-time links that create the first admin or let a locked-out one back in."""

from urllib.parse import urljoin

from axes.utils import reset as lift_lockouts
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.db import transaction
from django.db.models import Max
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from searchui.errors import UserError

_SALT = "first admin"


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def setup_path() -> str:
    return reverse("setup", args=[signing.dumps(_newest_user(), salt=_SALT)])


def is_setup_token(token: str) -> bool:
    """A token lasts a day, and only until somebody is added."""
    try:
        newest = signing.loads(token, salt=_SALT, max_age=settings.PASSWORD_RESET_TIMEOUT)
    except signing.BadSignature:
        return False
    return newest == _newest_user() and not has_admin()


def user_to_recover(username: str | None) -> User | None:
    """Return the named user, or else the first admin, if there is one."""
    users = User.objects.filter(**{"username": username} if username else {"is_superuser": True})
    user = users.order_by("-is_active", "pk").first()
    if username and user is None:
        raise UserError(f"There is no user {username!r}.")
    return user


def reactivate(user: User) -> None:
    """Let a user back in, without their old password, sessions and tokens."""
    with transaction.atomic():
        user.tokens.all().delete()
        user.set_unusable_password()  # a session holds a hash of the password
        user.is_active = True
        user.save(update_fields=["password", "is_active"])


def recovery_path(user: User) -> str:
    """Lift a user's lockouts and return where to choose a new password."""
    lift_lockouts(username=user.username)
    identity = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("recover", args=[identity, default_token_generator.make_token(user)])


def link(path: str, host: str, port: int) -> str:
    """Return a path's full address on a site that listens at the host and port."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    local = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    return urljoin(settings.PUBLIC_URL or local, path)


def _newest_user() -> int | None:
    return User.objects.aggregate(newest=Max("pk"))["newest"]
