from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from searchui.errors import UserError
from searchui.ingest import Columns
from searchui.management import base
from searchui.management.columns import add_column_options, as_options, columns_from
from searchui.models import Collection
from searchui.models.connections import Connection
from searchui.sources.outside import connecting
from searchui.sources.outside.addresses import read_address


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name", metavar="NAME", help="the collection; give it again to change the connection")
        add("kind", metavar="KIND", help=f"one of {', '.join(Connection.Kind.values)}")
        add("address", metavar="URL", help="it may hold USER:PASSWORD@ or ?api_key=KEY")
        add("--public", action="store_true", help="let anyone search it")
        add("--language", metavar="CODE", help="such as en; guessed for an engine")
        add("--ask", action="store_true", help="ask for the key, or for the password of URL's USER")
        add("--no-test", action="store_true", help="save it without a test search")

        about = "For opensearch and solr. Each is guessed, and '' means none."
        add = add_column_options(parser.add_argument_group("columns", about))
        add("--leave-out", metavar="COLUMN", action="append", help="never show or keep this one")

    def handle(self, name: str, kind: str, address: str, **options: Any) -> None:
        found = Collection.objects.filter(name=name).first() if name.isprintable() else None
        if found and not found.is_outside:
            raise UserError(f"{name} is a collection of stored documents. Choose another name.")
        connection, given = found.connection if found else Connection(), read_address(address)
        if options["ask"]:
            secret = "password" if given.user else "key"
            given = given._replace(**{secret: getpass(f"{secret.capitalize()}: ").strip()})
        kind = kind.lower().replace("elasticsearch", Connection.Kind.OPENSEARCH)
        connecting.point(connection, kind, given)
        if options["leave_out"]:
            connection.left_out = list(filter(None, options["leave_out"]))

        sample = [] if options["no_test"] else connecting.take_sample(connection)
        if connecting.fit(connection, sample, columns_from(options)):
            columns = as_options(Columns.from_dict(connection.columns), types=False)
            self.stderr.write(f"Columns: {columns}", style_func=str)
        access = Collection.Access.PUBLIC if options["public"] else None
        settings = {"language": options["language"], "access": access}
        settings = {setting: value for setting, value in settings.items() if value}
        collection = connecting.save(name, connection, sample, **settings)
        about = f"{collection.access}, language {collection.language}"
        self.stdout.write(f"{name} ({about}) sends its queries to {connection}.")
