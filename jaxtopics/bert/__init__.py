"""A Flax encoder for the BERT and MPNet families, and sentence embeddings from it."""

from jaxtopics.bert.embedder import Embedder
from jaxtopics.bert.encoder import Bert, BertConfig, KeysValues
from jaxtopics.bert.pretrained import Pretrained

__all__ = ["Bert", "BertConfig", "Embedder", "KeysValues", "Pretrained"]
