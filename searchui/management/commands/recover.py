from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from searchui.accounts import links
from searchui.errors import UserError
from searchui.management import base


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", help="default: the first admin")
        parser.add_argument("--port", type=int, default=8000, help="where the site is served")
        parser.add_argument(
            "--reactivate",
            action="store_true",
            help="let a deactivated user back in, ending their old sessions and API tokens",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        user = links.user_to_recover(options["username"])
        if user and not user.is_active:
            if not options["reactivate"]:
                raise UserError(f"{user} is deactivated. Add --reactivate to let them back in.")
            links.reactivate(user)
            self.stdout.write(
                f"{user} is active again. Their old sessions and API tokens are ended."
            )
        path = links.recovery_path(user) if user else links.setup_path()
        link = links.link(path, settings.BIND_HOST, options["port"])
        self.stdout.write(f"Set a password with this one-time link: {link}")
        if not settings.PUBLIC_URL:
            self.stdout.write("If the site is served on another port, change the port in the link.")
        if user and (names := ", ".join(repr(token.name) for token in user.tokens.all())):
            self.stdout.write(
                f"These API tokens of {user} keep working: {names}. "
                "If the account was misused, revoke them under “API tokens” in its menu."
            )
