"""The table from our parameters' names to those in a safetensors file."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from jaxtopics.encoders.encoder import Bert, BertConfig
from jaxtopics.errors import InputError, require

# Our module: its names in BERT and in MPNet.
MODULES = {
    "words": ["embeddings.word_embeddings"],
    "positions": ["embeddings.position_embeddings"],
    "token_types": ["embeddings.token_type_embeddings"],
    "input_norm": ["embeddings.LayerNorm"],
    "relative_bias": ["encoder.relative_attention_bias"],
    "query": ["attention.self.query", "attention.attn.q"],
    "key": ["attention.self.key", "attention.attn.k"],
    "value": ["attention.self.value", "attention.attn.v"],
    "merge": ["attention.output.dense", "attention.attn.o"],
    "attention_norm": ["attention.output.LayerNorm", "attention.LayerNorm"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
    "output_norm": ["output.LayerNorm"],
}
LEAVES = {"kernel": ["weight"], "embedding": ["weight"], "scale": ["weight", "gamma"], "bias": ["bias", "beta"]}


def load_weights(file: Path, config: BertConfig) -> dict:
    """Fill every parameter of `Bert(config)` from `file`, or say which one is missing or misshapen.

    Args:
        file: A safetensors file, with the names that transformers gives to BERT's or MPNet's weights.
        config: The architecture. Stored weights that it has no use for are ignored.

    Returns:
        The tree of parameters, as NumPy arrays in float32.
    """
    try:
        stored = {name.removeprefix("bert.").removeprefix("mpnet."): x for name, x in load_file(file).items()}
    except SafetensorError as error:
        raise InputError(f"{file} is damaged ({error}). Download the encoder again.") from error

    def fill(path: tuple, wanted: jax.ShapeDtypeStruct) -> np.ndarray:
        *layer, module, leaf = (part.key for part in path)
        prefix = f"encoder.layer.{layer[0].removeprefix('layers_')}." if layer else ""
        names = [f"{prefix}{theirs}.{ending}" for theirs in MODULES[module] for ending in LEAVES[leaf]]
        found = [stored[name] for name in names if name in stored]
        require(found, f"{file} has no {names[0]}. Use another encoder, or pass --embeddings.")
        value = found[0].T if leaf == "kernel" else found[0]
        require(
            value.shape == wanted.shape,
            f"{names[0]} in {file} has shape {found[0].shape}, which its config.json contradicts.",
        )
        return value.astype(np.float32, copy=False)

    def init() -> dict:
        ids = jnp.zeros((1, 1), int)
        return dict(Bert(config).init(jax.random.key(0), ids, ids, ids[None] == 0)["params"])

    return jax.tree.map_with_path(fill, jax.eval_shape(init))
