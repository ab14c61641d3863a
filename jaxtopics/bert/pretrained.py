"""A pretrained sentence model's files, by hub name or folder."""

import hashlib
import json
import logging
from functools import cached_property
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from jaxtopics import folders
from jaxtopics.bert.encoder import BertConfig
from jaxtopics.bert.tokenizer import load_tokenizer
from jaxtopics.bert.weights import load_weights
from jaxtopics.errors import InputError, require

logger = logging.getLogger(__name__)

WEIGHTS = "model.safetensors"
ELSEWHERE = "Embed the texts with another tool and pass --embeddings."
POOLING_KEYS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls", "pooling_mode_max_tokens": "max"}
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


def _fetch(name: str, files: list[str]) -> Path:
    """The hub's copy of a model, with no request to the hub once `files[0]` is in its cache."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

    try:
        if isinstance(cached := try_to_load_from_cache(name, files[0]), str):
            return Path(cached).parent
        return Path(snapshot_download(name, allow_patterns=files, ignore_patterns=["onnx/*", "openvino/*"]))
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise InputError(f"The encoder {name} is neither a folder nor a model on the hub.") from error
    except OSError as error:
        raise InputError(
            f"The encoder {name} is not cached and could not be downloaded. "
            "Connect to the network, or use --model=prodlda, which needs no encoder."
        ) from error


class Pretrained:
    """Reads a model's own files for its architecture, tokenizer, length limit, pooling and weights."""

    def __init__(self, name: str | Path) -> None:
        self.local = Path(name).expanduser().is_dir()
        if self.local:
            self.folder = Path(name).expanduser().resolve()
            self.name = str(self.folder)
        else:
            self.name = str(name) if "/" in str(name) else f"sentence-transformers/{name}"
            self.folder = _fetch(self.name, ["tokenizer_config.json", "*.json", "vocab.txt"])
        family = self._json("config.json").get("model_type")
        require(family, f"{self.name} has no config.json with a model_type, so it is no encoder.")
        require(
            family in ("bert", "mpnet"),
            f"{self.name} is a {family} model; jaxtopics runs BERT and MPNet encoders. {ELSEWHERE}",
        )
        modules = {module["type"].split(".")[-1]: module["path"] for module in self._json("modules.json")}
        for module in modules.keys() - {"Transformer", "Pooling", "Normalize"}:
            raise InputError(f"{self.name} has a {module} module, which jaxtopics does not run. {ELSEWHERE}")
        self.normalize = "Normalize" in modules
        self.pooling = self._pooling(modules["Pooling"]) if "Pooling" in modules else "mean"
        self.lower_case = self._json("sentence_bert_config.json").get("do_lower_case", False)

    def _json(self, name: str) -> Any:
        file = self.folder / name
        return json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}

    def _pooling(self, folder: str) -> str:
        settings = self._json(f"{folder}/config.json")
        chosen = [POOLING_KEYS.get(key, key) for key, on in settings.items() if "pooling_mode_" in key and on]
        mode = settings.get("pooling_mode", "+".join(chosen))
        require(mode in POOLING_KEYS.values(), f"{self.name} pools by {mode!r}, which we do not. {ELSEWHERE}")
        return mode

    @cached_property
    def config(self) -> BertConfig:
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
        return self._json("sentence_bert_config.json").get("max_seq_length") or min(
            self._json("tokenizer_config.json").get("model_max_length", self.config.positions),
            self.config.positions - self.config.first_position,
        )

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return load_tokenizer(self.folder, self._json("tokenizer_config.json"))

    @cached_property
    def weights_file(self) -> Path:
        if not (self.local or (self.folder / WEIGHTS).exists()):
            logger.info("Downloading %s, once.", self.name)
        file = (self.folder if self.local else _fetch(self.name, [WEIGHTS])) / WEIGHTS
        require(file.exists(), f"{self.name} has no {WEIGHTS}. {ELSEWHERE}")
        return file

    @cached_property
    def digest(self) -> str:
        """Identifies the weights, wherever they lie and whatever they are called."""
        return folders.digest(self.weights_file)

    @cached_property
    def settings_digest(self) -> str:
        """Identifies all else that shapes an embedding: the configs and the tokenizer."""
        files = sorted([*self.folder.glob("*.json"), *self.folder.glob("*.txt")])
        return hashlib.sha256(b"".join([self.pooling.encode(), *map(Path.read_bytes, files)])).hexdigest()

    def params(self) -> dict:
        return load_weights(self.weights_file, self.config)
