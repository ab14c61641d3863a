"""Sentence embeddings: texts are cut into windows, packed, encoded and pooled."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from jaxtopics import devices
from jaxtopics.corpus.texts import iter_texts
from jaxtopics.encoders.cache import EmbeddingCache, Entry
from jaxtopics.encoders.encoder import Bert, batch_tokens, narrow_kernels
from jaxtopics.encoders.packing import Packed, pack
from jaxtopics.encoders.pretrained import Pretrained
from jaxtopics.encoders.products import product_dtype
from jaxtopics.errors import require
from jaxtopics.progress import progress_bar
from jaxtopics.settings import ENGLISH_ENCODER, MAX_TOKENS
from jaxtopics.streams import chunks, map_ahead

logger = logging.getLogger(__name__)

CHUNK = 2048  # texts that are tokenised, packed and cached together, which bounds the memory of a stream


@cache
def _pooled_encoder(bert: Bert, pooling: str) -> Callable[..., Array]:
    def pooled(params: dict, batch: Packed) -> Float[Array, "rows slots width"]:
        mask = batch.slots[:, :, None] == batch.slots[:, None, :]
        states = jnp.asarray(bert.apply({"params": params}, batch.ids, batch.positions, mask))
        slots = jnp.where(batch.positions == 0, batch.slots, -1) if pooling == "cls" else batch.slots
        if pooling == "max":
            return jax.vmap(lambda x, slot: jax.ops.segment_max(x, slot, batch.owners.shape[1]))(states, slots)
        # A product, and not `segment_sum`, which a GPU does in an order that varies from run to run.
        in_slot = slots[:, None, :] == jnp.arange(batch.owners.shape[1])[None, :, None]
        return jnp.matmul(in_slot.astype(states.dtype), states, precision="highest")

    return devices.sharded(pooled)


class _Plan(NamedTuple):
    """One chunk of texts, ready for the device."""

    texts: list[str]
    known: dict[str, Entry]
    new: dict[str, bool]  # each text to encode, and whether it was cut
    windows: list[list[int]]
    firsts: list[int]  # where each new text's windows start


class Embedder:
    """Sentence embeddings from a BERT or MPNet model, as sentence-transformers computes them.

    Args:
        encoder: A hub name or a folder; or a `Pretrained`, which is run as it is.
        max_tokens: How much of a text is read. Past the model's own limit it is read in windows, pooled.
        precision: `float32`, `bfloat16`, or `auto` for the faster of them on this hardware.
        cache: Whether to keep embeddings on disk between runs.
    """

    def __init__(
        self,
        encoder: str | Path | Pretrained = ENGLISH_ENCODER,
        max_tokens: int = MAX_TOKENS,
        precision: str = "auto",
        cache: bool = True,
    ) -> None:
        require(max_tokens >= 8, f"max_tokens must be 8 or more, not {max_tokens}.")
        self.products = product_dtype(precision)
        self.pretrained = encoder if isinstance(encoder, Pretrained) else Pretrained(encoder).checked()
        self.max_tokens = max_tokens
        self.num_cut = 0  # how many texts of the latest call were longer than `max_tokens`
        self._cache = None
        if cache:
            files = self.pretrained
            settings = f"{files.digest} {files.settings_digest} {max_tokens} {self.products}"
            self._cache = EmbeddingCache(settings, files.config.width)

    def embed(self, texts: Iterable[object]) -> Float[np.ndarray, "texts width"]:
        """Embed texts, each distinct one once.

        Args:
            texts: Any iterable of documents, or a table of one column.

        Returns:
            [texts, width]. In float32, in the order of `texts`.
        """
        distinct: dict[str, int] = {}
        rows = [distinct.setdefault(text, len(distinct)) for text in iter_texts(texts)]
        vectors = np.empty((len(distinct), self.pretrained.config.width), np.float32)
        for index, block in enumerate(self.stream(list(distinct))):
            vectors[index * CHUNK : (index + 1) * CHUNK] = block
        return vectors if len(distinct) == len(rows) else vectors[rows]

    def stream(self, texts: Iterable[object]) -> Iterator[Float[np.ndarray, "chunk width"]]:
        """Embed a chunk at a time in flat memory, tokenising the next while the device works.

        Args:
            texts: As in `embed`. They are read only as they are needed.

        Yields:
            [chunk, width]. The embeddings of the next CHUNK texts, or of the last few.
        """
        self.num_cut = 0
        with progress_bar("Embedding", len(texts) if isinstance(texts, Sized) else None) as advance:
            text_chunks = chunks(iter_texts(texts), CHUNK)
            looked_up = ((chunk, self._cache.get(chunk) if self._cache else {}) for chunk in text_chunks)
            for plan in map_ahead(lambda both: self._plan(*both), looked_up, threads=1):
                advance(len(plan.texts) - len(plan.new))
                entries = plan.known | (self._encode(plan, advance) if plan.new else {})
                self.num_cut += sum(entries[text][1] for text in plan.texts)
                yield np.stack([entries[text][0] for text in plan.texts])
        if self.num_cut:
            logger.info(
                "The encoder read only the first %d tokens of %s text(s); --max_tokens reads more.",
                self.max_tokens,
                f"{self.num_cut:,}",
            )

    @property
    def _window(self) -> int:
        return min(self.pretrained.window, self.max_tokens)

    @cached_property
    def _params(self) -> dict:
        return devices.replicate(narrow_kernels(self.pretrained.params(), self.products))

    def _tokenize(self, texts: list[str], wanted: int) -> list[list[int]]:
        """Each text's ids: all of them, or more than `wanted`. Long texts' unread ends are not tokenised."""
        tokenizer = self.pretrained.tokenizer
        texts = [text.lower() for text in texts] if self.pretrained.lower_case else texts
        reach = 8 * wanted + 512  # characters; a text that gives too few ids from these is tokenised whole
        margin = 100  # holds the pieces of a word that the cut split
        heads = tokenizer.encode_batch_fast([text[:reach] for text in texts], add_special_tokens=False)
        return [
            head.ids
            if len(text) <= reach or len(head) > wanted + margin
            else tokenizer.encode(text, add_special_tokens=False).ids
            for text, head in zip(texts, heads, strict=True)
        ]

    def _plan(self, texts: list[str], known: dict[str, Entry]) -> _Plan:
        plan = _Plan(texts, known, {}, [], [])
        new = [text for text in dict.fromkeys(texts) if text not in plan.known]
        if new:
            opening, closing = self.pretrained.tokenizer.encode("").ids
            room = self._window - 2  # each window spends two tokens on its opening and closing
            most_windows = math.ceil(self.max_tokens / self._window)
            wanted = self.max_tokens - 2 * most_windows
            for text, ids in zip(new, self._tokenize([text.strip() for text in new], wanted), strict=True):
                plan.new[text] = len(ids) > wanted
                plan.firsts.append(len(plan.windows))
                parts = list(chunks(ids[:wanted], room)) or [[]]  # an empty text has a window too
                plan.windows.extend([opening, *part, closing] for part in parts)
        return plan

    def _encode(self, plan: _Plan, advance: Callable[..., None]) -> dict[str, Entry]:
        pretrained, params = self.pretrained, self._params
        bert = Bert(pretrained.config, self.products, exact_sums=self.products == "bfloat16")
        program = _pooled_encoder(bert, pretrained.pooling)

        def run(batch: Packed) -> tuple[np.ndarray, np.ndarray]:
            filled = batch.owners >= 0
            return batch.owners[filled], devices.gather(program(params, devices.split(batch)))[filled]

        pooled = np.empty((len(plan.windows), pretrained.config.width), np.float32)
        tokens = batch_tokens(pretrained.config)
        batches = pack(plan.windows, self._window, tokens, jax.device_count())
        for owners, vectors in map_ahead(run, batches, devices.concurrent_programs()):
            pooled[owners] = vectors
            advance(len(owners) * len(plan.new) / len(plan.windows))

        lengths = np.array([[len(window)] for window in plan.windows], np.float32)
        if pretrained.pooling == "max":
            vectors = np.maximum.reduceat(pooled, plan.firsts)
        else:  # each window counts by its length
            sums = pooled * lengths if pretrained.pooling == "cls" else pooled
            vectors = np.add.reduceat(sums, plan.firsts) / np.add.reduceat(lengths, plan.firsts)
        if pretrained.normalize:
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
        require(np.isfinite(vectors).all(), f"{pretrained.name} gives NaN or infinity. Its weights may be damaged.")
        entries = {text: (vector, cut) for (text, cut), vector in zip(plan.new.items(), vectors, strict=True)}
        if self._cache:
            self._cache.put(entries)
        return entries
