"""Embeddings kept on disk between runs, keyed on the text, the encoder and its settings."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np
from jaxtyping import Float

from jaxtopics.folders import cache_folder

logger = logging.getLogger(__name__)

MAX_ENTRIES = 2_000_000  # past this, the oldest go

Entry = tuple[Float[np.ndarray, " width"], bool]  # a text's embedding, and whether the text was cut


class EmbeddingCache:
    """Holds hashes and vectors, never text. A cache that cannot be used costs time and nothing else."""

    def __init__(self, settings: str) -> None:
        self.settings = settings
        self.warned = False

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(f"{self.settings}\n{text}".encode()).digest()

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(cache_folder() / "embeddings.sqlite", timeout=60)) as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS embeddings (key BLOB UNIQUE, vector BLOB, cut INTEGER)")
            yield db

    def _warn(self, error: Exception) -> None:
        if not self.warned:
            logger.warning("Going on without the embedding cache: %s.", error)
        self.warned = True

    def get(self, texts: list[str]) -> dict[str, Entry]:
        query = "SELECT vector, cut FROM embeddings WHERE key = ?"
        try:
            with self._open() as db:
                rows = {text: db.execute(query, [self._key(text)]).fetchone() for text in texts}
        except (OSError, sqlite3.Error) as error:
            self._warn(error)
            return {}
        return {text: (np.frombuffer(row[0], np.float32), bool(row[1])) for text, row in rows.items() if row}

    def put(self, entries: dict[str, Entry]) -> None:
        rows = [(self._key(text), vector.tobytes(), cut) for text, (vector, cut) in entries.items()]
        try:
            with self._open() as db:
                db.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?)", rows)
                db.execute(
                    "DELETE FROM embeddings WHERE rowid <= (SELECT max(rowid) FROM embeddings) - ?", [MAX_ENTRIES]
                )
        except (OSError, sqlite3.Error) as error:
            self._warn(error)
