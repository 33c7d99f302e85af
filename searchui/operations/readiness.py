"""Get a web process ready before its first request, so that no reader waits for the compiler."""

import gc
import sys
import threading

from django.conf import settings
from django.urls import get_resolver
from filelock import FileLock

from hierarchy.warming import warm_up
from searchui.index.warming import warm_up_search

# A search lets go of the GIL at each query and kernel, hundreds of times. Beside a busy thread it
# would wait Python's usual 5 ms to get it back, each time.
SWITCH_SECONDS = 0.0003

_warming: list[threading.Thread] = []


def start_warming() -> None:
    thread = threading.Thread(target=warm, name="warm-up", daemon=True)
    _warming.append(thread)
    thread.start()


def wait_until_warm() -> None:
    for thread in _warming:
        thread.join()


def warm() -> None:
    # On a first start one process compiles, and the others read what it saved.
    with FileLock(settings.DATA_DIR / "compile.lock"):
        warm_up()
        warm_up_search()
    get_resolver().check()
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(20_000)  # a request makes thousands of objects and hardly a cycle
    gc.freeze()  # full collections would otherwise walk every word list
