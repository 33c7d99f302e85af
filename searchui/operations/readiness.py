"""Get a web process ready before its first request, so that no reader waits for the compiler."""

import gc
import threading
from contextlib import closing, suppress

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.urls import get_resolver
from filelock import FileLock

from clustering.meaning import minilm
from hierarchy.warming import warm_up
from searchui.index.warming import warm_up_search
from searchui.models import Collection

_warming: list[threading.Thread] = []


def start_warming() -> None:
    thread = threading.Thread(target=_warm_with_model, name="warm-up", daemon=True)
    _warming.append(thread)
    thread.start()


def wait_until_warm() -> None:
    for thread in _warming:
        thread.join()


def _warm_with_model() -> None:
    warm()
    with suppress(DatabaseError, InterfaceError), closing(connection):  # a search will then load it
        if Collection.objects.filter(model=minilm.NAME).exists():
            minilm.preload()


def warm() -> None:
    """Do what is safe before a fork."""
    # On a first start one process compiles, and the others read what it saved.
    with FileLock(settings.DATA_DIR / "compile.lock"):
        warm_up()
        warm_up_search()
    get_resolver().check()
    gc.set_threshold(20_000)  # a request makes thousands of objects and hardly a cycle
    gc.freeze()  # full collections would otherwise walk every word list
