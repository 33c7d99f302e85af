"""Any other model, through the `embeddings` extra. PyTorch is imported only to run one."""

from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from clustering.meaning.model_files import ModelError

# A text's opening tells its subject, and attention costs the square of the length.
MAX_TOKENS = 256
_BATCH = 16  # on a CPU, larger batches only add padding


def require_extra() -> None:
    """Raise ModelError unless the extra is installed."""
    if not find_spec("sentence_transformers"):
        raise ModelError(
            "This model needs Termgrove's embeddings extra, which is not installed. "
            "In Termgrove's source folder, run: pip install '.[embeddings]'"
        )


def encode(folder: Path, fingerprint: str, texts: Sequence[str]) -> np.ndarray:
    """Return a vector for each text."""
    network = _load(str(folder), fingerprint)
    return np.nan_to_num(network.encode(texts, batch_size=_BATCH, show_progress_bar=False))


@lru_cache(1)
def _load(folder: str, fingerprint: str) -> Any:
    """`fingerprint` keys the cache, for a folder may come to hold another model."""
    import torch
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.disable_progress_bar()
    network = SentenceTransformer(
        folder,
        device="cpu",
        local_files_only=True,
        trust_remote_code=False,
        model_kwargs={"use_safetensors": True, "dtype": torch.float32},
    )
    if MAX_TOKENS < (network.max_seq_length or 0) < np.inf:  # a static model has no limit to set
        network.max_seq_length = MAX_TOKENS
    # Half precision is much faster where the processor has it, and much slower elsewhere.
    halves = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return network.to(torch.bfloat16) if halves else network
