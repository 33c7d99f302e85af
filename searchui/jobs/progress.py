"""How long work tells its caller where it stands."""

from collections.abc import Callable

# Called with the stage's name, the steps done and the steps in all. It raises to cancel the work.
Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, total: int) -> None:
    """Stand in where nobody is watching."""
