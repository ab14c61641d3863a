"""Time and peak memory of `jaxtopics fit` on made-up short documents, with their embeddings on disk.

python -m experiments.scale --sizes=10000,100000,1000000
"""

import contextlib
import io
import json
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from absl import flags

from experiments import launch
from experiments.benchmarks.timing import apart, peak_gigabytes, seconds
from jaxtopics import metrics

SIZES = flags.DEFINE_list("sizes", "10000,100000,1000000", "Numbers of documents.")
WORDS = flags.DEFINE_integer("words", 5000, "The vocabulary's size.")
TOPICS, WIDTH, LENGTH, BLOCK = 50, 384, 12, 50_000


def write_corpus(folder: Path, size: int, words: int) -> np.ndarray:
    """Each document has a topic, which gives it two words in three and the centre of its embedding."""
    random = np.random.default_rng(0)
    labels, centres = random.integers(TOPICS, size=size), random.normal(size=(TOPICS, WIDTH))
    spellings = [f"zq{np.base_repr(word, 36)}" for word in range(words + TOPICS)]  # five digits make an identifier
    embeddings = np.lib.format.open_memmap(folder / "embeddings.npy", "w+", np.float32, (size, WIDTH))
    with (folder / "texts.txt").open("w") as stream:
        for first in range(0, size, BLOCK):
            block_labels = labels[first : first + BLOCK]
            ranks = (words / TOPICS) ** random.random((len(block_labels), LENGTH))  # Zipf's law
            ids = block_labels[:, None] + TOPICS * ranks.astype(int)
            ids[:, ::3] = random.integers(words, size=ids[:, ::3].shape)
            stream.writelines(" ".join(spellings[i] for i in row) + "\n" for row in ids.tolist())
            noise = random.standard_normal((len(block_labels), WIDTH), np.float32)
            embeddings[first : first + BLOCK] = centres[block_labels] + 2 * noise
    return labels


def _fit(folder: Path, words: int, epochs: int | None) -> tuple[float, float]:
    from jaxtopics.cli import main

    flags = [f"--num_topics={TOPICS}", f"--vocabulary_size={words}", f"--embeddings={folder / 'embeddings.npy'}"]
    flags += [f"--epochs={epochs}"] if epochs else []
    with contextlib.redirect_stdout(io.StringIO()):
        return seconds(lambda: main(["fit", str(folder / "texts.txt"), f"--out={folder}", *flags])), peak_gigabytes()


def measure(size: int, words: int) -> dict:
    with tempfile.TemporaryDirectory() as name:
        labels = write_corpus(Path(name), size, words)
        took, memory = apart(_fit, Path(name), words, launch.epochs())
        stages = json.loads((Path(name) / "metrics.json").read_text())
        found = np.load(Path(name) / "weights.npy").argmax(axis=1)
    return {
        "size": size,
        "words": stages["vocabulary_size"],
        "seconds": took,
        "gigabytes": memory,
        "nmi": metrics.nmi(labels, found),
        "stages": stages["seconds"],
    }


def main() -> None:
    results = [
        launch.cell({"scale": size, "words": WORDS.value}, partial(measure, int(size), WORDS.value))
        for size in SIZES.value
    ]
    rows = [
        [
            f"{result['size']:,}",
            f"{result['words']:,}",
            f"{result['seconds']:.0f}",
            f"{result['gigabytes']:.1f}",
            f"{result['nmi']:.3f}",
        ]
        for result in results
    ]
    launch.publish(
        "scale", ["Documents", "Vocabulary", "Seconds", "Peak GB", "NMI with the planted topics"], rows, results
    )


if __name__ == "__main__":
    launch.run(main)
