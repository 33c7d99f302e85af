"""Get a web process ready in the background, so that no reader waits for the compiler."""

import gc
import threading

from django.conf import settings
from django.urls import get_resolver
from filelock import FileLock

from hierarchy.warming import warm_up

_warming: list[threading.Thread] = []


def start_warming() -> None:
    thread = threading.Thread(target=_warm, name="warm-up", daemon=True)
    _warming.append(thread)
    thread.start()


def wait_until_warm() -> None:
    for thread in _warming:
        thread.join()


def _warm() -> None:
    # On a first start one process compiles, and the others read what it saved.
    with FileLock(settings.DATA_DIR / "compile.lock"):
        warm_up()
    get_resolver().check()
    gc.set_threshold(20_000)  # a request makes thousands of objects and hardly a cycle
    gc.freeze()  # full collections would otherwise walk every word list
