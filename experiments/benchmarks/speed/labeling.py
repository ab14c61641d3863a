"""Topic phrases for whole Guardian articles, beside KeyBERT and YAKE."""

from collections.abc import Iterator

from experiments import datasets
from experiments.benchmarks import extractors
from experiments.benchmarks.timing import apart, compile_clock, evenly, seconds

ARTICLES = {"jaxtopics": 1000, "KeyBERT": 100, "YAKE": 200}


def rate(name: str, texts: list[str]) -> tuple[float, float]:
    """Articles a second once the model is loaded, compilation included; and the seconds of that."""
    extract, compiling = extractors.EXTRACTORS[name](), compile_clock()
    return len(texts) / seconds(lambda: extract(texts)), compiling()


def measure(limit: int | None) -> Iterator[dict]:
    texts = [row["text"] for row in datasets.keyphrases("guardian", "test")]
    samples = {name: evenly(texts, min(number, limit or number)) for name, number in ARTICLES.items()}
    rates = {name: apart(rate, name, sample) for name, sample in samples.items()}
    for name, (per_second, compiling) in rates.items():
        yield {
            "Method": name,
            "Articles": len(samples[name]),
            "Mean words": sum(len(text.split()) for text in samples[name]) // len(samples[name]),
            "Articles / s": per_second,
            "Ours / theirs": rates["jaxtopics"][0] / per_second,
            "Compile s, included": compiling,
        }
