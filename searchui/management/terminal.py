"""Progress and cancelling in a terminal."""

import shutil
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from searchui.lease import Pace
from searchui.models.jobs import describe_time_left

BAR_WIDTH = 20


@contextmanager
def stop_on_sigterm() -> Iterator[None]:
    """Let `kill` end a command as tidily as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


class ProgressBar:
    """A `Progress` that redraws one line of stderr. A log gets a line for each stage instead."""

    def __init__(self) -> None:
        self._pace, self._drawn = Pace(), 0.0
        self._stages: set[str] = set()
        self._live = sys.stderr.isatty()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._draw("")

    def __call__(self, stage: str, done: int, total: int) -> None:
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

    def _draw(self, line: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{line:<{width}.{width}}\r", end="", file=sys.stderr, flush=True)
        self._drawn = time.monotonic()
