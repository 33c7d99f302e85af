"""Fetch a file whose contents are pinned. Nothing but its name is sent."""

import hashlib
import tempfile
import urllib.request
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

from clustering.meaning.model_files import ModelError

# Of silence. Hugging Face's own client retries for minutes, and a load must not wait that long.
TIMEOUT_SECONDS = 5
_CHUNK = 1 << 18


class Pinned(NamedTuple):
    """A file of a Hugging Face repository."""

    repository: str
    revision: str
    path: str
    size: int
    sha256: str


def local_path(file: Pinned) -> Path:
    """Return where the file is kept, under Hugging Face's own `HF_HOME`."""
    from huggingface_hub.constants import HF_HOME

    return Path(HF_HOME, "termgrove", file.repository, Path(file.path).name)


def is_at_hand(file: Pinned) -> bool:
    """Say whether the local copy is there, and whole."""
    try:
        with local_path(file).open("rb") as copy:
            return hashlib.file_digest(copy, "sha256").hexdigest() == file.sha256
    except OSError:
        return False


def download(file: Pinned, on_bytes: Callable[[int], object]) -> None:
    """Put the file at its local path, whole or not at all. Raises ModelError."""
    from huggingface_hub.constants import ENDPOINT, HF_HUB_OFFLINE

    def failure(reason: str) -> ModelError:
        return ModelError(f"The model {file.repository!r} cannot be downloaded. {reason}")

    if HF_HUB_OFFLINE:
        raise failure("HF_HUB_OFFLINE is set.")
    url, content = f"{ENDPOINT}/{file.repository}/resolve/{file.revision}/{file.path}", bytearray()
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            while len(content) <= file.size and (chunk := response.read1(_CHUNK)):
                content += chunk
                on_bytes(len(chunk))
    except (OSError, HTTPException) as error:
        raise failure(f"Hugging Face cannot be reached ({error}).") from error
    if len(content) < file.size:
        raise failure("The download was cut short.")
    if hashlib.sha256(content).hexdigest() != file.sha256:
        raise failure(f"{file.path} came with other contents than it should have.")
    target = local_path(file)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            (part := Path(folder, target.name)).write_bytes(content)
            part.replace(target)
    except OSError as error:
        raise failure(f"It cannot be saved in HF_HOME: {error.strerror}.") from error
