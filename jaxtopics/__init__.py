"""Fast topic models in JAX: a collection's themes, and one document's topics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jaxtopics.encoders import Embedder
    from jaxtopics.errors import InputError
    from jaxtopics.metrics import evaluate
    from jaxtopics.model import TopicModel
    from jaxtopics.naming.chat import ChatNamer
    from jaxtopics.titlepath import Labeler

__version__ = "0.3.0"
__all__ = ["ChatNamer", "Embedder", "InputError", "Labeler", "TopicModel", "evaluate"]

_HOMES = {
    "ChatNamer": "naming.chat",
    "Embedder": "encoders",
    "InputError": "errors",
    "Labeler": "titlepath",
    "TopicModel": "model",
    "evaluate": "metrics",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` and `evaluate` never wait for JAX."""
    if name not in _HOMES:
        raise AttributeError(f"module 'jaxtopics' has no attribute {name!r}")
    return getattr(import_module(f"jaxtopics.{_HOMES[name]}"), name)
