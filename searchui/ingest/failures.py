"""Say plainly why a file could not be read."""

import logging

from searchui.ingest import limits
from searchui.ingest.records import ReadError

logger = logging.getLogger(__name__)

DAMAGED = "The file is damaged, or is not in the format that its name says."
UNREADABLE = "It could not be read"
NEEDS_PASSWORD = "It needs a password."


def reason_for(error: Exception) -> str:
    """Parsers of damaged files raise all manner of errors, so any is turned into a sentence."""
    if isinstance(error, ReadError):
        return str(error)
    if isinstance(error, RecursionError):
        return limits.NESTED_TOO_DEEP
    if isinstance(error, EOFError):
        return "The file is cut short."
    if isinstance(error, NotImplementedError):
        return "It is packed by a method that cannot be read. Unpack it yourself to load it."
    if isinstance(error, OSError) and error.strerror:
        return f"{UNREADABLE}: {error.strerror.lower()}."
    logger.debug("A file could not be read", exc_info=error)
    return DAMAGED
