"""Progress and cancelling in a terminal."""

import os
import shutil
import signal
import sys
import time
from typing import Self

from searchui.jobs.lease import Pace
from searchui.models.jobs import describe_time_left

BAR_WIDTH = 20
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class ProgressBar:
    """A `Progress` that redraws one line of stderr. A log gets a line for each stage instead.

    Inside its `with`, Ctrl-C or `kill` raises KeyboardInterrupt at the next step, because raising
    at once can crash compiled code. A second Ctrl-C does not wait.
    """

    def __init__(self) -> None:
        self._pace, self._drawn = Pace(), 0.0
        self._stages: set[str] = set()
        self._live, self._stopping = sys.stderr.isatty(), False

    def __enter__(self) -> Self:
        self._handlers = {number: signal.signal(number, self._stop) for number in STOP_SIGNALS}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        if self._live:
            self._draw("")

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._stopping:
            self._stopping = False  # the clean-up may show progress too
            raise KeyboardInterrupt
        left = describe_time_left(self._pace.seconds_left(stage, done, total))
        new = stage not in self._stages
        self._stages.add(stage)
        if not self._live:
            if new:
                print(f"{stage}...", file=sys.stderr)
        elif new or time.monotonic() - self._drawn > 0.1:
            share = min(done / total, 1) if total else 0
            bar = f"[{'#' * round(share * BAR_WIDTH):<{BAR_WIDTH}}] {share:4.0%}  {left}"
            self._draw(f"{stage}  {bar}" if total else f"{stage}...")

    def _stop(self, *_: object) -> None:
        if self._stopping:
            self._stopping = False
            raise KeyboardInterrupt
        self._stopping = True
        os.write(2, b"\nStopping after this step. Ctrl-C again stops now.\n")

    def _draw(self, line: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{line:<{width}.{width}}\r", end="", file=sys.stderr, flush=True)
        self._drawn = time.monotonic()
