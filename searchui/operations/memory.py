"""Give freed memory back to the system, which glibc does not do by itself amid its heap."""

import ctypes
import sys


def release() -> None:
    """Between the steps of a job, this keeps one step's peak from adding to the next one's."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
