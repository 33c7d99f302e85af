import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import reverse

from searchui.accounts import links
from searchui.errors import UserError
from searchui.loading import demo
from searchui.management import base
from searchui.models import Collection
from searchui.operations import server, stores


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=settings.BIND_HOST, help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument(
            "--processes",
            type=int,
            default=min(os.cpu_count() or 1, 4),
            help="web processes; default: one a core, up to 4",
        )
        parser.add_argument("--no-demo", action="store_true", help="start with no collection")

    def handle(self, *args: Any, **options: Any) -> None:
        host, port = options["host"], options["port"]
        if options["processes"] < 1 or port < 1:
            raise UserError("--port and --processes must be 1 or more.")
        address = server.free_address(host, port)
        server.restart_for(address)
        stores.check_settings()
        server.prepare()
        if not options["no_demo"] and not Collection.objects.exists() and not links.has_admin():
            demo.offer()
        self.stdout.write(f"Termgrove is at {links.link(reverse('home'), host, port)}")
        if not links.has_admin():
            link = links.link(links.setup_path(), host, port)
            self.stdout.write(f"Create the admin with this one-time link: {link}")
        self.stdout.flush()
        connection.close()
        server.run(address, port, options["processes"])
