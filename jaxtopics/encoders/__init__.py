"""A Flax encoder for the BERT and MPNet families, and sentence embeddings from it."""

from jaxtopics.encoders.embedder import Embedder
from jaxtopics.encoders.encoder import Bert, BertConfig, KeysValues
from jaxtopics.encoders.pretrained import Pretrained

__all__ = ["Bert", "BertConfig", "Embedder", "KeysValues", "Pretrained"]
