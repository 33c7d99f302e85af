from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from searchui.accounts import links
from searchui.management import base


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", help="default: the first admin")
        parser.add_argument("--port", type=int, default=8000, help="where the site is served")

    def handle(self, *args: Any, **options: Any) -> None:
        path = links.recovery_path(options["username"])
        link = links.link(path, settings.BIND_HOST, options["port"])
        self.stdout.write(f"Set a password with this one-time link: {link}")
        if not settings.PUBLIC_URL:
            self.stdout.write("If the site is served on another port, change the port in the link.")
