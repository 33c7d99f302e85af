"""Find an embedding model's files, and make sure that they hold nothing but data."""

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

WEIGHTS = "model.safetensors"

# All that is downloaded: settings, vocabularies and weights, but no code and no pickles.
_DATA_FILES = ("*.json", "*.txt", "*.model", WEIGHTS, f"*/{WEIGHTS}")
_OTHER_RUNTIMES = ("onnx/*", "openvino/*")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)

# modules.json names classes to import. Each of these says whether it has weights.
_MODULES = {
    "Transformer": True,
    "StaticEmbedding": True,
    "Dense": True,
    "Pooling": False,
    "Normalize": False,
}
_LIBRARY_CLASS = re.compile(r"sentence_transformers(?:\.[a-z_]+)+\.(\w+)")
# With remote code off, these settings still reach code or unchecked files: they pass arguments to
# the loaders, fetch compute kernels, or send a loader to other weights or another repository.
_LOADER_SETTINGS = re.compile(
    r"auto_map|(model|tokenizer|processor|config)_(kw)?args|quantization_config"
    r"|transformers_weights|configuration_files|(tokenizer|base_model)_name_or_path"
)
_IMPLEMENTATION = re.compile(r"_?(attn|experts)_implementation(_internal)?")
_VOCABULARIES = ("tokenizer.json", "vocab.json", "added_tokens.json")  # any word can be a key


class ModelError(ValueError):
    """A model cannot be used. The message is written for the user."""


def locate(model: str) -> Path:
    """Return the folder of a model, which is downloaded if it is a name never used before."""
    with suppress(OSError, RuntimeError):  # too long for a path, or another user's home
        if model and (folder := Path(model).expanduser()).is_dir():
            return folder.absolute()
    if not _HUB_NAME.fullmatch(model):
        raise ModelError(f"The model {model!r} is neither a folder nor a Hugging Face name.")
    return _download(model if "/" in model else f"sentence-transformers/{model}")


def checked_files(folder: Path) -> list[Path]:
    """Return the files that make up a model. Raises ValueError if loading it could run code."""
    parts = {folder, *_module_folders(folder)}
    files = sorted(
        path
        for part in parts
        for path in part.glob("*")
        if path.is_file() and any(map(path.match, _DATA_FILES))
    )
    for path in files:
        if path.suffix == ".json" and path.name not in _VOCABULARIES:
            json.loads(path.read_bytes(), object_hook=_check_settings)
    return files


def fingerprint(files: list[Path]) -> str:
    """Return a digest of the files' contents, wherever they lie."""
    whole = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def _download(name: str) -> Path:
    from huggingface_hub import errors, snapshot_download

    wanted: dict[str, Any] = {"allow_patterns": _DATA_FILES, "ignore_patterns": _OTHER_RUNTIMES}
    try:
        # A copy at hand wins, so that its publisher cannot change the model under a collection.
        with suppress(errors.LocalEntryNotFoundError):
            return Path(snapshot_download(name, local_files_only=True, **wanted))
        return Path(snapshot_download(name, **wanted))
    except Exception as error:  # the client lets its HTTP library's errors through
        response = getattr(error.__cause__ or error, "response", getattr(error, "response", None))
        status = getattr(response, "status_code", None)
        if status in (401, 403, 404) or isinstance(error, errors.HFValidationError):
            reason = "Hugging Face has no public model of that name, and there is no such folder."
        elif isinstance(error, OSError) and error.strerror:
            reason = f"{error.strerror}."
        else:
            reason = "Hugging Face cannot be reached. Check the network, or use a model's folder."
        raise ModelError(f"The model {name!r} cannot be downloaded. {reason}") from error


def _module_folders(folder: Path) -> list[Path]:
    listing = folder / "modules.json"
    plain = [{"type": "sentence_transformers.models.Transformer", "path": ""}]
    parts = []
    for module in json.loads(listing.read_bytes()) if listing.exists() else plain:
        known = _LIBRARY_CLASS.fullmatch(module["type"])
        if not known or known[1] not in _MODULES:
            raise ValueError(f"It needs the class {module['type']}, and no such code is run.")
        part = folder / module["path"]
        if not part.resolve().is_relative_to(folder.resolve()):
            raise ValueError("Its modules.json points outside its folder.")
        if _MODULES[known[1]] and not (part / WEIGHTS).is_file():
            raise ValueError(f"It has no {WEIGHTS}, the only kind of weights that is read.")
        parts.append(part)
    return parts


def _check_settings(settings: dict[str, Any]) -> dict[str, Any]:
    for name, value in settings.items():
        kernel = _IMPLEMENTATION.fullmatch(name) and value not in (None, "eager", "sdpa")
        if kernel or (_LOADER_SETTINGS.fullmatch(name) and value):
            raise ValueError(f"Its setting {name} could run code, which is never allowed.")
    return settings
