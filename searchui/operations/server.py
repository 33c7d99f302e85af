"""Run the web processes and the job worker, restart any that dies, and stop them together."""

import multiprocessing
import os
import socket
import sys
import threading
from collections.abc import Callable
from typing import Any

from django.conf import settings
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from searchui import cli
from searchui.errors import UserError

STOP_SECONDS = 10


def free_address(host: str, port: int) -> str:
    """Return the host's IP address. Granian would share a taken port, so find out first."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[0]
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise UserError(f"Cannot listen on {host}, port {port}: {reason}.") from error


def run(address: str, port: int, processes: int) -> None:
    """Serve until a signal says stop."""
    multiprocessing.set_start_method("spawn")  # each child reads the settings afresh
    os.environ["TERMGROVE_HOST"] = address
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep_worker, args=[stopping])
    keeper.start()
    try:
        Granian(
            "searchui.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            http=HTTPModes.http1,
            websockets=False,
            workers=processes,
            blocking_threads=settings.THREADS_A_PROCESS,
            backpressure=512,
            respawn_failed_workers=True,
            workers_kill_timeout=STOP_SECONDS,
            log_level=LogLevels.error,
        ).serve(target_loader=_load_site, wrap_loader=False)
    finally:
        stopping.set()
        keeper.join()


def _keep_worker(stopping: threading.Event) -> None:
    while not stopping.is_set():
        worker = multiprocessing.Process(target=_work, name="termgrove-worker")
        worker.start()
        while not stopping.wait(1) and worker.is_alive():
            pass
        worker.terminate()
        worker.join(STOP_SECONDS)
        worker.kill()


def _work() -> None:
    _exit_with_parent()
    sys.argv[1:] = ["worker"]
    cli.main()


def _load_site() -> Callable[..., Any]:
    _exit_with_parent()
    from searchui.wsgi import application

    return application


def _exit_with_parent() -> None:
    """A child that outlived a killed server would keep its port or its job."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
