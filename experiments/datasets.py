"""The public corpora, from `--data_dir` or else from their homes."""

import gzip
import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from absl import flags
from platformdirs import user_cache_path

from jaxtopics import Embedder, InputError

DATA_DIR = flags.DEFINE_string(
    "data_dir",
    os.environ.get("JAXTOPICS_DATA"),
    "Holds corpora/, keyphrases/, titles/ and vectors/. Missing corpora are downloaded.",
)
HOST = "https://raw.githubusercontent.com"
_PAPER = "raymondzmc/Topic-Model-Diversity-Aware-Coherence-Loss/HEAD/resources"
_STTM = "qiang2100/STTM/HEAD/dataset"


class UnreachableError(InputError):
    """A download that did not arrive, as opposed to one that arrived wrong."""


class Source(NamedTuple):
    address: str
    lines: int
    sha256: str | None = None  # where our copy is known to be the same file


SOURCES = {
    "20ng/prepared.txt": Source(
        f"{_PAPER}/20news_prep.txt", 18_173, "c804ac93ef81a40c50631d34f6c6c0c8a11ddf024d8b46c3eff3b774962d8002"
    ),
    "20ng/texts.txt": Source(f"{_PAPER}/20news_unprep.txt", 18_173),
    "wiki20k/prepared.txt": Source(
        f"{_PAPER}/dbpedia_sample_abstract_20k_prep.txt",
        20_000,
        "75a22516eb0e24e25f6fc14d98b8c76a6d6ea9b9360537f5ac98f876cca9fefb",
    ),
    "wiki20k/texts.txt": Source(f"{_PAPER}/dbpedia_sample_abstract_20k_unprep.txt", 20_000),
    "googlenews/prepared.txt": Source(f"{_STTM}/GoogleNews.txt", 11_108),
    "googlenews/labels.txt": Source(f"{_STTM}/GoogleNews_LABEL.txt", 11_108),
    "stackoverflow/prepared.txt": Source(f"{_STTM}/StackOverflow.txt", 16_407),
    "stackoverflow/labels.txt": Source(f"{_STTM}/StackOverflow_label.txt", 16_407),
}


def local(name: str) -> Path | None:
    """A file under `--data_dir`, gzipped or not, if it is there."""
    paths = [Path(DATA_DIR.value) / f"{name}{ending}" for ending in ("", ".gz")] if DATA_DIR.value else []
    return next((path for path in paths if path.exists()), None)


def _lines(path: Path) -> list[str]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line.rstrip("\r") for line in content.decode().removesuffix("\n").split("\n")]


def download(source: Source, folder: Path, host: str) -> Path:
    """Fetch a file once. It is checked by checksum where we know one, and by its number of lines."""
    import pooch

    name = f"{hashlib.sha256(source.address.encode()).hexdigest()[:8]}-{Path(source.address).name}"
    try:
        path = Path(pooch.retrieve(f"{host}/{source.address}", source.sha256, name, folder))
    except OSError as error:
        raise UnreachableError(f"Could not download {source.address}. Pass a --data_dir that holds it.") from error
    except ValueError as error:
        raise InputError(f"Could not download {source.address} intact. Pass a --data_dir that holds it.") from error
    if (lines := len(_lines(path))) != source.lines:
        path.unlink()
        raise InputError(
            f"{source.address} has {lines:,} lines, not {source.lines:,}. Pass a --data_dir that holds it."
        )
    return path


def corpus_lines(corpus: str, file: str = "prepared.txt") -> list[str]:
    name = f"{corpus}/{file}"
    if path := local(f"corpora/{name}"):
        return _lines(path)
    if name not in SOURCES:
        raise InputError(f"corpora/{name} has no download. Pass a --data_dir that holds it.")
    return _lines(download(SOURCES[name], user_cache_path("jaxtopics") / "datasets", HOST))


def has_raw_texts(corpus: str) -> bool:
    return f"{corpus}/texts.txt" in SOURCES


def raw_texts(corpus: str) -> list[str]:
    """What an encoder reads: the posts of 20 Newsgroups and the abstracts of Wiki20K. The others come only prepared."""
    return corpus_lines(corpus, "texts.txt" if has_raw_texts(corpus) else "prepared.txt")


def minilm(corpus: str) -> np.ndarray:
    if path := local(f"corpora/{corpus}/minilm.npy"):
        return np.load(path).astype(np.float32)
    return Embedder().embed(raw_texts(corpus))


def table(name: str) -> pd.DataFrame:
    """A corpus that comes as CSV, such as `clinc/queries`."""
    path = local(f"corpora/{name}.csv")
    if path is None:
        raise InputError(f"Pass a --data_dir that holds corpora/{name}.csv.")
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def records(name: str) -> list[dict]:
    path = local(f"{name}.jsonl")
    if path is None:
        raise InputError(f"Pass a --data_dir that holds {name}.jsonl.gz.")
    return list(map(json.loads, _lines(path)))


def keyphrases(name: str, split: str) -> list[dict]:
    """`split` is test, or dev. Only Inspec's protocol gives the title, joined to the abstract."""
    rows = [row for row in records(f"keyphrases/{name}") if row["split"] == split]
    return [row | {"text": f"{row['title']}. {row['text']}"} for row in rows] if name == "inspec" else rows
