"""The `termgrove` command. It imports next to nothing until it knows what was asked."""

import atexit
import gc
import os
import sys

from searchui import __version__

COMMANDS = {
    "serve": "Start the site and its job worker.",
    "load": "Create or update a collection from files and folders.",
    "connect": "Make a collection whose results come from another search engine.",
    "keep": "Load the results of such a search into an ordinary collection.",
    "search": "Search a collection and print the categories and results.",
    "cluster": "Sort result lists of your own into categories.",
    "topics": "Print the topics of a whole collection.",
    "export": "Write a collection's documents, whole and with their topics, to a file.",
    "terms": "Print a collection's broader and narrower terms.",
    "reindex": "Rebuild a collection's index from the database.",
    "backup": "Write everything stored to one zip file.",
    "restore": "Fill an empty site from a backup.",
    "recover": "Print a link that lets a locked-out admin back in.",
    "worker": "Run jobs without serving pages.",
}


def usage() -> str:
    rows = "\n".join(f"  {name:<9}{summary}" for name, summary in COMMANDS.items())
    return f"usage: termgrove COMMAND [options]\n\n{rows}\n\n`termgrove COMMAND --help` tells more."


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(usage())
        return

    if arguments == ["--version"]:
        print(__version__)
        return

    # Collecting garbage among a million imported objects would be a third of a search's time.
    atexit.register(gc.freeze)
    if arguments[0] == "search":
        gc.disable()

    os.environ["DJANGO_SETTINGS_MODULE"] = "searchui.settings"
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        django.setup()
        execute_from_command_line(["termgrove", *arguments])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
