"""Embeddings kept on disk between runs, keyed on the text, the encoder and its settings."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing

import jax
import numpy as np
from jaxtyping import Float

from jaxtopics import devices
from jaxtopics.io.folders import cache_folder

logger = logging.getLogger(__name__)

MAX_ENTRIES = 2_000_000  # bounds the file, at about 3 GB of vectors of width 384; past this, the oldest go

Entry = tuple[Float[np.ndarray, " width"], bool]  # a text's embedding, and whether the text was cut


class EmbeddingCache:
    """Holds hashes and vectors, never text. A cache that cannot be used costs time and nothing else.

    Of several hosts only the first keeps one, and tells the others what it holds.

    Args:
        settings: All besides the text that shapes an embedding. It is hashed into every key.
        width: The length of an embedding.
    """

    def __init__(self, settings: str, width: int) -> None:
        self.settings, self.width = settings, width
        self.kept_here = jax.process_index() == 0
        self.warned = False

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(f"{self.settings}\n{text}".encode()).digest()

    def _execute(self, statements: Iterable[tuple[str, Sequence]]) -> list[tuple | None]:
        """The first row that each statement gives, in one transaction; or nothing, if that fails."""
        if not self.kept_here:
            return []
        try:
            with closing(sqlite3.connect(cache_folder() / "embeddings.sqlite", timeout=60)) as db, db:
                db.execute("CREATE TABLE IF NOT EXISTS embeddings (key BLOB UNIQUE, vector BLOB, cut INTEGER)")
                return [db.execute(*statement).fetchone() for statement in statements]
        except (OSError, sqlite3.Error) as error:
            if not self.warned:
                logger.warning("Going on without the embedding cache: %s.", error)
            self.warned = True
            return []

    def get(self, texts: list[str]) -> dict[str, Entry]:
        """Look texts up. Every host must make the same call, and gets the first host's answer.

        Args:
            texts: Exactly as they were put.

        Returns:
            An entry for each text that the cache holds.
        """
        query = "SELECT vector, cut FROM embeddings WHERE key = ?"
        vectors = np.zeros((len(texts), self.width), np.float32)
        cuts = np.full(len(texts), -1, np.int32)  # -1 where the text is not held
        for index, row in enumerate(self._execute((query, [self._key(text)]) for text in texts)):
            if row:
                vectors[index], cuts[index] = np.frombuffer(row[0], np.float32), row[1]
        vectors, cuts = devices.agree((vectors, cuts))
        return {texts[index]: (vectors[index], bool(cuts[index])) for index in np.flatnonzero(cuts >= 0)}

    def put(self, entries: dict[str, Entry]) -> None:
        """Store embeddings, and drop the oldest beyond MAX_ENTRIES.

        Args:
            entries: By text, with float32 vectors. A text that is already held keeps its entry.
        """
        insert = "INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?)"
        trim = "DELETE FROM embeddings WHERE rowid <= (SELECT max(rowid) FROM embeddings) - ?"
        inserts = [(insert, [self._key(text), vector.tobytes(), cut]) for text, (vector, cut) in entries.items()]
        self._execute([*inserts, (trim, [MAX_ENTRIES])])
