"""The default model: all-MiniLM-L6-v2 (Reimers and Gurevych, 2019) in 8 bits, on onnxruntime."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from clustering.meaning.download import Pinned, download, is_at_hand, local_path

NAME = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS = Pinned(
    NAME,
    _REVISION,
    "onnx/model_quantized.onnx",
    22_972_370,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
TOKENIZER = Pinned(
    NAME,
    _REVISION,
    "tokenizer.json",
    711_661,
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)
# The model was trained on this many, and a text's opening tells its subject.
MAX_TOKENS = 128
DIMENSIONS = 384
_PHRASE_BATCH = 32  # larger ones no longer fit the processor's cache


def is_downloaded() -> bool:
    """Say whether the model's files are there. `fetch` also sees to it that they are whole."""
    return all(local_path(file).exists() for file in (TOKENIZER, WEIGHTS))


def fetch(progress: Callable[[int, int], object]) -> None:
    """Download whichever of the model's files is missing or damaged."""
    missing = [file for file in (TOKENIZER, WEIGHTS) if not is_at_hand(file)]
    done, total = 0, sum(file.size for file in missing)

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress(min(done, total), total)

    for file in missing:
        advance(0)
        download(file, advance)


def preload() -> None:
    """Load the model now if its files are whole. That starts a thread, so no fork may follow."""
    if is_at_hand(TOKENIZER) and is_at_hand(WEIGHTS):
        _load()


def encode(texts: Sequence[str], batched: bool) -> np.ndarray:
    """Return the sum of each text's token vectors, shaped (texts, DIMENSIONS).

    The model rounds a whole batch to one scale. So only a text that is run alone has the same
    vector in any company, though short ones are three times as quick when `batched`.
    """
    session, tokenizer = _load()
    tokens = [tokenizer.encode(text).ids for text in texts]
    size, batches = _PHRASE_BATCH if batched else 1, []
    by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
    for _, alike in groupby(by_length, key=lambda row: len(tokens[row])):  # so none is padded
        rows = list(alike)
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)

    def run(rows: list[int]) -> None:
        ids = np.array([tokens[row] for row in rows], np.int64)
        masks = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors[rows] = session.run(None, {"input_ids": ids, **masks})[0].sum(axis=1)

    with ThreadPoolExecutor(_threads()) as pool:
        list(pool.map(run, batches))
    return vectors


def _threads() -> int:
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return (int(limit) if limit.isdecimal() else os.cpu_count()) or 1


@cache
def _load() -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a thread for each text shares the work better
    options.enable_cpu_mem_arena = False  # it never gives memory back
    session = onnxruntime.InferenceSession(local_path(WEIGHTS), options, ["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(str(local_path(TOKENIZER)))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return session, tokenizer
