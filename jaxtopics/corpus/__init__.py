"""Texts to tokens, and tokens to sparse counts."""

from jaxtopics.corpus.tokens import Tokens, count_words, tokenize
from jaxtopics.corpus.words import split_text

__all__ = ["Tokens", "count_words", "split_text", "tokenize"]
