"""A trained span model on disk, with its matrices in 8 bits."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
from flax import traverse_util
from tokenizers import Tokenizer

from jaxtopics.encoders.encoder import BertConfig
from jaxtopics.io import storage

TOKENIZER = "tokenizer.json"


def save_checkpoint(folder: Path, config: BertConfig, params: dict, tokenizer: Tokenizer, training: dict) -> None:
    """Save a span model. Each output feature of a kernel, and each row of an embedding, has a scale of its own.

    Args:
        folder: Where to. A model that is already there is replaced.
        config: The architecture of its BERT.
        params: Those of `SpanModel`. Matrices are rounded to int8, and the rest are kept exactly.
        tokenizer: Saved with it, so that loading needs no download.
        training: Facts about the run, kept as JSON for the record.
    """
    arrays: dict[str, dict] = {"values": {}, "scales": {}}
    for name, value in traverse_util.flatten_dict(params, sep=":").items():
        value = np.asarray(value)
        if value.ndim == 2:
            largest = np.abs(value).max(0 if name.endswith("kernel") else 1, keepdims=True)
            scale = largest.clip(1e-12) / 127  # int8's largest value
            arrays["scales"][name], value = scale, np.round(value / scale).astype(np.int8)
        arrays["values"][name] = value
    facts = {"config": asdict(config), "training": training}
    storage.save(folder, "labeler", arrays, facts, {TOKENIZER: tokenizer.to_str()})


def load_checkpoint(folder: Path) -> tuple[BertConfig, dict, Tokenizer]:
    """Load a span model.

    Args:
        folder: One that `save_checkpoint` wrote.

    Returns:
        The architecture, the parameters in float32, and the tokenizer, as `Labeler` takes them.
    """
    arrays, facts, contents = storage.load(folder, "labeler")
    params = {name: value * arrays["scales"].get(name, np.float32(1)) for name, value in arrays["values"].items()}
    tokenizer = Tokenizer.from_file(str(contents / TOKENIZER))
    return BertConfig(**facts["config"]), traverse_util.unflatten_dict(params, sep=":"), tokenizer
