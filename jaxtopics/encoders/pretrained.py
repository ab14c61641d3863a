"""A pretrained sentence model's files, by hub name or folder."""

import hashlib
import json
import logging
import re
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer

from jaxtopics.encoders.encoder import BertConfig
from jaxtopics.encoders.tokenizer import load_tokenizer
from jaxtopics.encoders.weights import load_weights
from jaxtopics.errors import InputError, require
from jaxtopics.io import folders

logger = logging.getLogger(__name__)

WEIGHTS = "model.safetensors"
VOCABULARIES = ("tokenizer.json", "vocab.txt", "sentencepiece.bpe.model", "spiece.model")
ELSEWHERE = "Embed the texts with another tool and pass --embeddings."
POOLING_KEYS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls", "pooling_mode_max_tokens": "max"}
# Keys of sentence_bert_config.json whose values go to the tokenizer or the config.
ARGUMENTS = ("tokenizer_args", "processor_kwargs", "processing_kwargs", "config_args", "config_kwargs")
HARMLESS_ARGUMENTS = {"trust_remote_code", "use_fast"}
LEFT_TRUNCATION = re.compile(rb'"truncation":\s*\{[^}]*"Left"')
# What a config.json means by leaving a key out, in both families.
ARCHITECTURE_DEFAULTS = {
    "hidden_size": 768,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "intermediate_size": 3072,
    "max_position_embeddings": 512,
    "layer_norm_eps": 1e-12,
    "type_vocab_size": 2,
    "relative_attention_num_buckets": 32,
    "hidden_act": "gelu",
    "position_embedding_type": "absolute",
}


def _json(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes()) if file.exists() else {}
    except ValueError as error:
        raise InputError(f"{file} is damaged. Download the encoder again.") from error


class Pretrained:
    """Reads a model's own files for its architecture, tokenizer, length limit, pooling and weights.

    Args:
        name: A hub name or a folder.
        revision: A commit on the hub; by default the one that is cached, or else the latest.
    """

    def __init__(self, name: str | Path, revision: str | None = None) -> None:
        if Path(name).expanduser().is_dir():
            self.root = Path(name).expanduser().resolve()
            self.name, self.revision = str(self.root), None
        else:
            from jaxtopics.encoders.hub import snapshot

            self.name = str(name) if "/" in str(name) else f"sentence-transformers/{name}"
            self.root = snapshot(self.name, revision, ["*.json", "vocab.txt", "*/vocab.txt"])
            self.revision = self.root.name
        modules = {module["type"].split(".")[-1]: module["path"] for module in _json(self.root / "modules.json")}
        self.folder = self.root / modules.get("Transformer", "")
        family = self._json("config.json").get("model_type")
        require(family, f"{self.name} has no config.json with a model_type, so it is no encoder.")
        require(
            family in ("bert", "mpnet"),
            f"{self.name} is a {family} model; jaxtopics runs BERT and MPNet encoders. {ELSEWHERE}",
        )
        for module in modules.keys() - {"Transformer", "Pooling", "Normalize"}:
            raise InputError(f"{self.name} has a {module} module, which jaxtopics does not run. {ELSEWHERE}")
        self.normalize = "Normalize" in modules
        self.pooling = self._pooling(self.root / modules["Pooling"] / "config.json") if "Pooling" in modules else "mean"
        self.lower_case = self._json("sentence_bert_config.json").get("do_lower_case", False)

    def _json(self, name: str) -> Any:
        return _json(self.folder / name)

    def _pooling(self, file: Path) -> str:
        require(file.exists(), f"{self.name} lacks {file.relative_to(self.root)}. Copy or download all of its files.")
        settings = _json(file)
        chosen = [POOLING_KEYS.get(key, key) for key, on in settings.items() if "pooling_mode_" in key and on]
        modes = settings.get("pooling_mode", chosen)
        mode = modes if isinstance(modes, str) else "+".join(modes)
        require(mode in POOLING_KEYS.values(), f"{self.name} pools by {mode!r}, which we do not. {ELSEWHERE}")
        return mode

    def checked(self) -> Self:
        """Itself, unless its files have a setting that changes sentence-transformers' embeddings and not ours."""
        model, module = _json(self.root / "config_sentence_transformers.json"), self._json("sentence_bert_config.json")
        is_set = {
            "default_prompt_name": (model.get("prompts") or {}).get(model.get("default_prompt_name")),
            "truncate_dim": (model.get("truncate_dim") or self.config.width) < self.config.width,
            "is_decoder": self._json("config.json").get("is_decoder"),
            "truncation_side": self._truncates_left(),
            "transformer_task": module.get("transformer_task", "feature-extraction") != "feature-extraction",
            **{key: (module.get(key) or {}).keys() - HARMLESS_ARGUMENTS for key in ARGUMENTS},
        }
        unapplied = ", ".join(key for key, value in is_set.items() if value)
        require(not unapplied, f"{self.name} sets {unapplied}, which jaxtopics does not apply. {ELSEWHERE}")
        return self

    def _truncates_left(self) -> bool:
        file = self.folder / "tokenizer.json"  # which is large, so it is searched and not parsed
        in_file = file.exists() and LEFT_TRUNCATION.search(file.read_bytes())
        return self._json("tokenizer_config.json").get("truncation_side", "left" if in_file else "right") == "left"

    @cached_property
    def config(self) -> BertConfig:
        """The architecture, from config.json."""
        theirs = ARCHITECTURE_DEFAULTS | self._json("config.json")
        require(
            theirs["hidden_act"] == "gelu" and theirs["position_embedding_type"] == "absolute",
            f"{self.name} is a variant of BERT that jaxtopics does not run. {ELSEWHERE}",
        )
        mpnet = theirs["model_type"] == "mpnet"
        return BertConfig(
            vocabulary_size=theirs.get("vocab_size", 30_527 if mpnet else 30_522),
            width=theirs["hidden_size"],
            depth=theirs["num_hidden_layers"],
            heads=theirs["num_attention_heads"],
            inner_width=theirs["intermediate_size"],
            positions=theirs["max_position_embeddings"],
            epsilon=theirs["layer_norm_eps"],
            token_types=0 if mpnet else theirs["type_vocab_size"],
            first_position=2 if mpnet else 0,
            relative_buckets=theirs["relative_attention_num_buckets"] if mpnet else 0,
        )

    @cached_property
    def window(self) -> int:
        """The most tokens that the model reads at once, its two special ones included."""
        positions = self.config.positions - self.config.first_position
        limit = self._json("tokenizer_config.json").get("model_max_length") or positions
        return int(min(self._json("sentence_bert_config.json").get("max_seq_length") or limit, positions))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The model's tokenizer, which neither pads nor truncates."""
        has_vocabulary = any((self.folder / name).exists() for name in VOCABULARIES)
        require(has_vocabulary, f"{self.name} has no tokenizer.json or vocab.txt. Copy or download all of its files.")
        return load_tokenizer(self.folder, self._json("tokenizer_config.json"))

    @cached_property
    def weights_file(self) -> Path:
        """The safetensors file. A hub model's is downloaded when it is first needed."""
        file = self.folder / WEIGHTS
        if self.revision and not file.exists():
            from jaxtopics.encoders.hub import snapshot

            logger.info("Downloading %s, once.", self.name)
            snapshot(self.name, self.revision, [file.relative_to(self.root).as_posix()])
        require(file.exists(), f"{self.name} has no {WEIGHTS}. {ELSEWHERE}")
        return file

    @cached_property
    def digest(self) -> str:
        """Identifies the weights, wherever they lie and whatever they are called."""
        return folders.digest(self.weights_file)

    @property
    def recipe(self) -> dict[str, Any]:
        """How a text becomes one vector, besides the weights and the vocabulary."""
        return {name: getattr(self, name) for name in ("pooling", "normalize", "window", "lower_case")}

    @cached_property
    def settings_digest(self) -> str:
        """Identifies all but the weights that shapes an embedding: the recipe, the configs and the tokenizer."""
        files = sorted([*self.folder.glob("*.json"), *self.folder.glob("*.txt")])
        return hashlib.sha256(b"".join([repr(self.recipe).encode(), *map(Path.read_bytes, files)])).hexdigest()

    def params(self) -> dict:
        """The parameters of `Bert(self.config)` in float32, read from disk at each call."""
        return load_weights(self.weights_file, self.config)
