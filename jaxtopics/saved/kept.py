"""What a folder keeps beside its model, so that an edit needs neither the input nor the cache.

It is the input's exact cells, and what is slow to work out from them.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jaxtopics.corpus import Tokens, count_words
from jaxtopics.corpus.passages import Passages
from jaxtopics.features.documents import Documents
from jaxtopics.io.folders import digest, digests
from jaxtopics.report.files import ARRAYS, INDEX, KEPT, TABLE, VECTORS, WORDS
from jaxtopics.report.source import Source
from jaxtopics.result import Result
from jaxtopics.topics.assignment import Inferred, split_log_odds

TOKEN_ARRAYS = "ids", "pointers", "joins"


class Texts(NamedTuple):
    """A table of texts, and what a model's networks make of them."""

    source: Source
    inferred: Inferred


def _token_arrays(kind: str, tokens: Tokens) -> dict[str, Any]:
    return {f"{kind}_{name}": getattr(tokens, name) for name in TOKEN_ARRAYS}


def _read_tokens(kind: str, words: list[str], arrays: Mapping[str, np.ndarray]) -> Tokens:
    return Tokens(words, *(arrays[f"{kind}_{name}"] for name in TOKEN_ARRAYS))


def _vectors_to_keep(result: Result, texts: Texts) -> np.ndarray | None:
    return texts.inferred.documents.embeddings if result.featurizer.settings.cache else None


def _splits_to_keep(result: Result, texts: Texts) -> list[str]:
    """With no embeddings, the rows' sides of each split are kept, so that only a new split must embed again."""
    lacks_vectors = result.featurizer.scaling is not None and _vectors_to_keep(result, texts) is None
    return [split.key for split in result.topics.splits] if lacks_vectors else []


def write_kept(folder: Path, result: Result, texts: Texts) -> None:
    """Write `kept/`. A model fitted with `--nocache` keeps no embeddings.

    Args:
        folder: To make it in.
        result: The model.
        texts: What to keep.
    """
    kept, (documents, weights, is_far, _, passages) = folder / KEPT, texts.inferred
    kept.mkdir()
    (kept / TABLE).write_text(texts.source.to_json())
    (kept / WORDS).write_text(json.dumps(list(documents.tokens.words)))
    tokens = _token_arrays("tokens", documents.tokens) | _token_arrays("terms", documents.terms)
    spans: dict[str, Any] = {"passages": passages[:3]} if passages else {}
    log_odds = split_log_odds(result.topics, texts.inferred) if _splits_to_keep(result, texts) else []
    np.savez(kept / ARRAYS, weights=weights, is_far=is_far, log_odds=np.array(log_odds), **tokens, **spans)
    if (vectors := _vectors_to_keep(result, texts)) is not None:
        np.save(kept / VECTORS, vectors)
    index = {
        "fit": result.fit_id,
        "splits": _splits_to_keep(result, texts),
        "digests": digests(kept),
        "outputs": texts.source.output_files,
    }
    (kept / INDEX).write_text(json.dumps(index, indent=1))


class Kept:
    """A folder's `kept/`. A file that is missing or has changed counts as never kept.

    Args:
        folder: The one that `fit` wrote.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder / KEPT
        try:
            index = json.loads((self._folder / INDEX).read_bytes())
            self.fit_id, self._splits, self._digests = index["fit"], list(index["splits"]), dict(index["digests"])
            self._outputs = index["outputs"]
        except (OSError, ValueError, KeyError, TypeError):
            self.fit_id, self._splits, self._digests, self._outputs = None, [], {}, []

    def _has(self, name: str) -> bool:
        return (self._folder / name).is_file() and digest(self._folder / name) == self._digests.get(name)

    def holds(self, result: Result, texts: Texts) -> bool:
        """Whether `write_kept` would add nothing, for texts that came from this folder.

        Args:
            result: The model.
            texts: They may have been embedded since.

        Returns:
            True if every file that it would write is here, and was kept for this fit.
        """
        names = [TABLE, WORDS, ARRAYS] + ([] if _vectors_to_keep(result, texts) is None else [VECTORS])
        has_splits = set(_splits_to_keep(result, texts)) <= set(self._splits)
        is_same = self.fit_id == result.fit_id and self._outputs == texts.source.output_files
        return is_same and has_splits and all(map(self._has, names))

    def source(self) -> Source | None:
        """The input's cells, if they are kept."""
        return Source.from_json((self._folder / TABLE).read_bytes()) if self._has(TABLE) else None

    def inferred(self, result: Result, source: Source) -> Inferred | None:
        """Read what was worked out from the texts.

        Args:
            result: The model.
            source: From `source`.

        Returns:
            The documents, with their embeddings if those are kept; or None unless they were kept for this fit.
        """
        if self.fit_id != result.fit_id or not (self._has(WORDS) and self._has(ARRAYS)):
            return None
        with np.load(self._folder / ARRAYS) as arrays:
            weights, is_far = arrays["weights"], arrays["is_far"]
            log_odds = dict(zip(self._splits, arrays["log_odds"], strict=False))
            tokens = _read_tokens("tokens", json.loads((self._folder / WORDS).read_bytes()), arrays)
            terms = _read_tokens("terms", result.featurizer.vocabulary.words, arrays)
            passages = Passages._make([*arrays["passages"], len(source.texts)]) if "passages" in arrays else None
        usable, texts = weights.any(axis=1), passages.texts(source.texts) if passages else source.texts
        documents = Documents(texts, tokens, terms, count_words(terms), usable, trained=usable)
        if self._has(VECTORS):
            documents = replace(documents, embeddings=np.load(self._folder / VECTORS))
        return Inferred(documents, weights, is_far, log_odds, passages)
