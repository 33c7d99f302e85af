"""Run the web processes and the job worker, restart any that dies, and stop them together."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from django.conf import settings
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from searchui import cli
from searchui.errors import UserError
from searchui.operations import readiness

STOP_SECONDS = 10
RETIRED = 75  # the exit status of a worker that makes room for a new one


def free_address(host: str, port: int) -> str:
    """Return the host's IP address. Granian would share a taken port, so find out first."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[0]
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise UserError(f"Cannot listen on {host}, port {port}: {reason}.") from error


def restart_for(address: str) -> None:
    """Start this command anew if the settings, which have been read, are for another address."""
    if address != settings.BIND_HOST:
        command = [sys.executable, *sys.orig_argv[1:]]
        os.execve(sys.executable, command, {**os.environ, "TERMGROVE_HOST": address})


def prepare() -> None:
    """Load what every process needs. Those that are forked from this one then share one copy."""
    for module in settings.JOB_MODULES:
        import_module(module)
    readiness.warm()


def run(address: str, port: int, processes: int) -> None:
    """Serve until a signal says stop."""
    # Elsewhere, forking is unsafe or absent.
    multiprocessing.set_start_method("fork" if sys.platform == "linux" else "spawn")
    keeper = multiprocessing.Process(target=_keep_worker, name="termgrove-keeper")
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
        keeper.terminate()
        keeper.join()


def _keep_worker() -> None:
    """Run one worker after another. An idle one ends, to give back what its jobs took."""
    _exit_with_parent()
    stopping: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: stopping.append(number))
    is_fresh = True
    while not stopping:
        worker = multiprocessing.Process(target=_work, args=[is_fresh], name="termgrove-worker")
        worker.start()
        while not stopping and worker.is_alive():
            worker.join(0.2)
        if (is_fresh := worker.exitcode != RETIRED) and not stopping:
            time.sleep(1)
        worker.terminate()
        worker.join(STOP_SECONDS)
        worker.kill()


def _work(is_fresh: bool) -> None:
    _exit_with_parent()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # it came with the keeper's handler
    sys.argv[1:] = ["worker", "--retire", *([] if is_fresh else ["--no-repairs"])]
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
