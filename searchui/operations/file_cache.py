"""The embedded site's cache."""

import pickle
import random
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from django.core.cache.backends.filebased import FileBasedCache

WRITES_BETWEEN_COUNTS = 20


class FileCache(FileBasedCache):
    _dir: str
    default_timeout: float

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        """A damaged entry is a missing one, and the next `set` replaces it."""
        with suppress(Exception):  # unpickling can raise anything
            return super().get(key, default, version)
        return default

    def drop_expired(self) -> None:
        """Django leaves an entry on the disk until somebody asks for it."""
        for path in Path(self._dir).glob(f"*{self.cache_suffix}"):
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > self.default_timeout:
                    path.unlink()
                    continue
                with suppress(Exception), path.open("rb") as file:  # it may have a shorter life
                    self._is_expired(file)  # type: ignore[attr-defined]

    def _write_content(self, file: IO[bytes], timeout: float | None, value: Any) -> None:
        """Compressing an outside source's reply would take as long as categorising it."""
        file.write(pickle.dumps(self.get_backend_timeout(timeout), self.pickle_protocol))
        file.write(zlib.compress(pickle.dumps(value, self.pickle_protocol), level=0))

    def _cull(self) -> None:
        """Django lists the whole folder at each write, which is a tenth of a search's time."""
        if not random.randrange(WRITES_BETWEEN_COUNTS):
            super()._cull()  # type: ignore[misc]
