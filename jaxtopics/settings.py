"""Every setting once: its default, its help line and the values that it may take. Importing this is instant."""

import math
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, field, fields
from numbers import Integral, Real
from os import PathLike, fspath
from os.path import expanduser
from typing import Any, NamedTuple

from jaxtopics.errors import require

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PAPER_ENCODER = "sentence-transformers/all-mpnet-base-v2"
MAX_TOKENS = 512  # two of the default encoder's windows: most of the wait is embedding, and it grows with this
# Far above real use, so that a slip of the finger is refused at once and does not fill the memory.
MAX_TOPICS, MAX_SEED_TOPICS, MAX_VOCABULARY = 1_000, 50_000, 200_000
PERIODS = "day", "week", "month", "quarter", "year"


class Preset(NamedTuple):
    """Values for settings. No code asks which preset is in use."""

    settings: dict[str, Any]  # where they differ from the defaults
    vocabulary_size: int  # for raw text; --pretokenized has no limit of its own
    english_encoder: str  # these two run only if the user brings no embeddings
    other_encoder: str


# The stages that 0.2.0 lacked, which a model of its format goes on without.
LATER_STAGES = dict.fromkeys(
    ["sort_rows", "whole_terms", "skip_non_answers", "join_twins", "flag_unclear", "groups"], False
)
PAPER_STAGES = LATER_STAGES | {
    "phrases": False,
    "one_form": False,
    "skip_boilerplate": False,
    "limit_repeats": False,
    "scale_embeddings": False,
    "guidance": False,
    "trim_decoder": False,
    "adam_beta1": 0.99,
    "consensus": False,
    "topic_words": "beta",
    "topic_names": "words",
}
PAPER_TRAINING = {
    "num_seeds": 1,
    "epochs": 100,
    "batch_size": 64,
    "lambda_a": 40_000.0,
    "lambda_d": 0.7,
    "learning_rate": 0.002,
    "counting": "gensim",
    "max_tokens": 128,
}
PRESETS = {
    "default": Preset({}, 10_000, ENGLISH_ENCODER, MULTILINGUAL_ENCODER),
    "paper": Preset(PAPER_STAGES | PAPER_TRAINING, 2000, PAPER_ENCODER, PAPER_ENCODER),
}


@dataclass(frozen=True)
class Kind:
    """The values that a setting may take."""

    description: str
    accepts: Callable[[Any], bool]
    plain: Callable[[Any], Any]  # to Python's own types, from NumPy's for instance
    parse: Callable[[str], Any]  # from a flag's text


def whole(low: int, high: int = 10**9) -> Kind:
    """Whole numbers in a range.

    Args:
        low: The least.
        high: The most.

    Returns:
        The kind.
    """
    bounds = f"of {low} or more" if high == 10**9 else f"from {low} to {high:,}"
    return Kind(f"a whole number {bounds}", lambda x: isinstance(x, Integral) and low <= int(x) <= high, int, int)


def number(description: str, accepts: Callable[[Any], bool]) -> Kind:
    """Finite numbers that pass a test.

    Args:
        description: The test in words, for an error's message.
        accepts: The test.

    Returns:
        The kind.
    """
    return Kind(description, lambda x: isinstance(x, Real) and math.isfinite(x) and accepts(x), float, float)


def one_of(*choices: str) -> Kind:
    """One of a few words.

    Args:
        *choices: The words.

    Returns:
        The kind.
    """
    return Kind(f"one of {', '.join(choices)}", lambda x: x in choices, str, str)


def several(kind: Kind, least: int = 0) -> Kind:
    """Lists, which a flag separates by commas.

    Args:
        kind: Of each item.
        least: The fewest items.

    Returns:
        The kind.
    """
    return Kind(
        f"a list, each {kind.description}",
        lambda xs: (
            isinstance(xs, Collection) and not isinstance(xs, str) and len(xs) >= least and all(map(kind.accepts, xs))
        ),
        lambda xs: tuple(map(kind.plain, sorted(xs) if isinstance(xs, set | frozenset) else xs)),
        lambda text: [kind.parse(part.strip()) for part in text.split(",") if part.strip()],
    )


def either(first: Kind, second: Kind, is_first: Callable[[str], bool]) -> Kind:
    """Values of one kind or another.

    Args:
        first: The kind that is tried first.
        second: The other.
        is_first: Whether a flag's text is of the first.

    Returns:
        The kind.
    """
    return Kind(
        f"{first.description}, or {second.description}",
        lambda x: first.accepts(x) or second.accepts(x),
        lambda x: (first if first.accepts(x) else second).plain(x),
        lambda text: (first if is_first(text) else second).parse(text),
    )


SWITCH = Kind("true or false", lambda x: x in (True, False), bool, bool)
NAME = Kind("a string", lambda x: isinstance(x, str | PathLike), fspath, str)
PATH = Kind("a path", NAME.accepts, fspath, expanduser)
POSITIVE = number("a number above 0", lambda x: x > 0)
RATE = number("at least 0 and under 1", lambda x: 0 <= x < 1)
SEED = whole(0, 2**32 - MAX_SEED_TOPICS)
TOPICS = either(Kind("auto", lambda x: x == "auto", str, str), whole(2, MAX_TOPICS), "auto".__eq__)
FREQUENCY = either(whole(1), number("a share from 0.0 to 1.0", lambda x: 0 <= x <= 1), str.isdigit)


def option(default: Any, kind: Kind, help: str, repeats: bool = False) -> Any:
    """Declare a dataclass's field, which is a flag too.

    Args:
        default: Its value unless one is chosen. None leaves it to the data.
        kind: The values that it may take.
        help: Its line in `--help`.
        repeats: Whether the flag may be given several times. Its value is then a list.

    Returns:
        The field.
    """
    return field(default=default, metadata={"kind": kind, "help": help, "repeats": repeats})


def like(group: Any, name: str, default: Any = None) -> Any:
    """Declare an option again in another dataclass.

    Args:
        group: The dataclass that has it.
        name: Its name there.
        default: Another default, if it needs one.

    Returns:
        The field.
    """
    spec = group.__dataclass_fields__[name]
    return field(default=default or spec.default, metadata=spec.metadata)


class Checked:
    """A dataclass that checks its options. Where the default is None, that value is left to the data."""

    def __post_init__(self: Any) -> None:
        for spec in fields(self):
            value, kind = getattr(self, spec.name), spec.metadata.get("kind")
            if kind and not (value is None and spec.default is None):
                require(kind.accepts(value), f"{spec.name} must be {kind.description}, not {value!r}.")
                object.__setattr__(self, spec.name, kind.plain(value))


@dataclass(frozen=True)
class Settings(Checked):
    """A topic model's settings, with the default preset's values."""

    num_topics: int | str = option("auto", TOPICS, "How many topics, or auto to choose.")
    only_codebook: bool = option(False, SWITCH, "Find no topics besides the codebook's. What fits none is unclear.")
    unit: str = option("row", one_of("row", "sentence"), "row; or sentence, so that a row can have several topics.")
    num_seeds: int = option(4, whole(1), "How many seeds to train.")
    seed: int = option(0, SEED, "The first seed; the others follow it.")
    preset: str = option("default", one_of(*PRESETS), "default, or paper for the published setting.")
    model: str = option("zeroshot", one_of("prodlda", "combined", "zeroshot"), "prodlda, combined or zeroshot.")
    loss: str = option("diverse", one_of("none", "coherence", "diverse"), "none, coherence (W_C) or diverse (W_D).")
    epochs: int | None = option(None, whole(1), "Passes over the corpus; by default, set by its size.")
    batch_size: int = option(200, whole(2), "The most documents in a batch.")
    lambda_a: float = option(2e5, number("0 or more", lambda x: x >= 0), "Multiplies Eq. 5 as printed.")
    lambda_d: float = option(
        0.565, number("from 0 to 1", lambda x: 0 <= x <= 1), "Above 0.5, trades coherence for diversity."
    )
    warmup_epochs: int | None = option(None, whole(0), "Epochs over which lambda_a rises; by default half.")
    loss_top_n: int = option(20, whole(1, 200), "How many of each topic's words the loss looks at.")
    learning_rate: float = option(0.01, POSITIVE, "Adam's rate.")
    hidden_sizes: tuple[int, ...] = option(
        (100, 100), several(whole(1), least=1), "The encoder's layers, such as 100,100."
    )
    dropout: float = option(0.2, RATE, "The dropout rate.")
    alpha: float = option(1.0, POSITIVE, "The Dirichlet that the prior starts from.")
    pretokenized: bool = option(False, SWITCH, "Split on white space, keep every token and join no phrases.")
    stop_words: tuple[str, ...] = option(
        (), several(NAME), "Words and phrases to leave out besides ours: separated by commas, or a .txt file."
    )
    keep_words: tuple[str, ...] = option(
        (), several(NAME), "Words and phrases to keep, whatever the lists and limits: as for --stop_words."
    )
    min_df: float | None = option(None, FREQUENCY, "Leave out words in fewer documents: a count, or a share.")
    max_df: float | None = option(None, FREQUENCY, "Leave out words in more documents: a count, or a share.")
    vocabulary_size: int | None = option(None, whole(2, MAX_VOCABULARY), "Keep only this many of the commonest words.")
    counting: str = option("exact", one_of("exact", "gensim"), "How windows are counted for NPMI: exact or gensim.")
    encoder: str | None = option(None, NAME, "The sentence encoder: a hub name or a folder.")
    max_tokens: int = option(MAX_TOKENS, whole(8), "How much of a text the encoder reads.")
    cache: bool = option(True, SWITCH, "Keep embeddings on disk between runs.")
    # The stages in which the default departs from the paper. Each can be switched alone.
    sort_rows: bool = option(True, SWITCH, "Learn from the texts in sorted order, so that their order changes nothing.")
    whole_terms: bool = option(
        True, SWITCH, "Keep terms such as not_clean, 5G and X-ray, and stop only function words."
    )
    phrases: bool = option(True, SWITCH, "Join pairs of words that keep together into one term.")
    one_form: bool = option(True, SWITCH, "Show only one form of each word in a topic.")
    skip_boilerplate: bool = option(True, SWITCH, "Leave signatures and templates out of topics' words and names.")
    skip_non_answers: bool = option(True, SWITCH, "Give no topic to a text such as N/A, and do not learn from it.")
    limit_repeats: bool = option(True, SWITCH, "Learn from only some copies of a text that very many rows repeat.")
    scale_embeddings: bool = option(True, SWITCH, "Centre the embeddings, and give them one size.")
    guidance: bool = option(True, SWITCH, "Lean each document to its cluster, and decode its neighbours' words too.")
    trim_decoder: bool = option(True, SWITCH, "Decode only the commoner words.")
    adam_beta1: float = option(0.9, RATE, "The decay of Adam's momentum.")
    consensus: bool = option(True, SWITCH, "Average the seeds. Without it, the model is the first seed.")
    join_twins: bool = option(True, SWITCH, "Where the number of topics is chosen, leave no empty topic and no twins.")
    flag_unclear: bool = option(True, SWITCH, "Call a text unclear if it is far from every topic.")
    groups: bool = option(True, SWITCH, "Gather the topics into about a dozen groups.")
    topic_words: str = option("salience", one_of("salience", "beta"), "salience in a topic's documents, or beta.")
    topic_names: str = option("phrases", one_of("phrases", "words"), "phrases from a topic's texts, or its words.")

    def __post_init__(self) -> None:
        super().__post_init__()
        total = self.num_seeds * (self.given_topics or 200)
        require(
            total <= MAX_SEED_TOPICS, f"Topics x seeds is over the limit of {MAX_SEED_TOPICS:,}. Train fewer at once."
        )

    @property
    def given_topics(self) -> int | None:
        """`num_topics`, or None if it is to be chosen."""
        return self.num_topics if isinstance(self.num_topics, int) else None

    @property
    def balance(self) -> float:
        """lambda_d as the loss uses it: W_C alone is 0.5."""
        return 0.5 if self.loss == "coherence" else self.lambda_d

    def as_arguments(self) -> dict[str, Any]:
        """These settings as `TopicModel` takes them. A stage that is as the preset has it is left to the preset."""
        usual = Settings.resolve(preset=self.preset)
        return asdict(self) | {name: None for name in PAPER_STAGES if getattr(self, name) == getattr(usual, name)}

    @classmethod
    def resolve(cls, **chosen: Any) -> "Settings":
        """Fill in what the user left open.

        Args:
            **chosen: Settings by name, `preset` among them.

        Returns:
            The settings. Whatever was not chosen, or is None, comes from the preset.
        """
        chosen = {name: value for name, value in chosen.items() if value is not None}
        preset = cls(preset=chosen.get("preset", cls.preset)).preset
        return cls(**PRESETS[preset].settings | chosen)


@dataclass(frozen=True)
class Reading(Checked):
    """How an input is read."""

    text_column: str | None = option(None, NAME, "The column or key that holds the text.")
    encoding: str | None = option(None, NAME, "The file's encoding, such as cp1252, if it is detected wrongly.")
    sheet: str | None = option(None, NAME, "The sheet of a workbook that has several.")
    header: bool | None = option(None, SWITCH, "A table's first row is its header. --noheader says that it has none.")
    format: str | None = option(
        None, one_of("txt", "csv", "tsv", "json", "jsonl"), "txt, csv, tsv, json or jsonl, where the name does not say."
    )


@dataclass(frozen=True)
class Grouping(Checked):
    """How a column of dates is read, to compare by."""

    period: str | None = option(None, one_of(*PERIODS), "day, week, month, quarter or year; by default, by their span.")
    day_first: bool | None = option(None, SWITCH, "03/04/2024 is in April. --noday_first says that it is in March.")


@dataclass(frozen=True)
class Outputs(Checked):
    """Which of the files for people are written beside the tables. A folder remembers it."""

    report: bool = option(True, SWITCH, "Write report.html, the page to send.")
    explorer: bool = option(True, SWITCH, "Write explore.html, which holds every text.")
    workbook: bool = option(True, SWITCH, "Write topics.xlsx, which holds them too.")


@dataclass(frozen=True)
class LabelerTraining(Checked):
    """How a span model is trained."""

    encoder: str = option(ENGLISH_ENCODER, NAME, "The BERT to start from: a hub name or a folder.")
    layers: int = option(4, whole(1), "How many of its layers to keep.")
    epochs: float = option(1.0, POSITIVE, "Passes over the pairs; a fraction reads a random part.")
    batch_size: int = option(8, whole(1), "Pairs in a batch.")
    learning_rate: float = option(2e-4, POSITIVE, "Adam's peak rate.")
    seed: int = option(0, SEED, "Seeds the split, the order and the new weights.")


@dataclass(frozen=True)
class Labeling(Checked):
    """How documents are labelled."""

    top_n: int = option(5, whole(1), "The most phrases for each document.")
    ranking: str = option("default", one_of("default", "paper"), "default, or paper for the published rule.")
    tagger: str = option("model", one_of("model", "nltk"), "Where parts of speech come from: model or nltk.")
