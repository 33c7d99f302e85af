"""The embedded site's cache."""

import random

from django.core.cache.backends.filebased import FileBasedCache

WRITES_BETWEEN_COUNTS = 20


class FileCache(FileBasedCache):
    """Django lists the whole folder at each write, which would be a tenth of a search's time."""

    def _cull(self) -> None:
        if not random.randrange(WRITES_BETWEEN_COUNTS):
            super()._cull()  # type: ignore[misc]
