"""`Labeler`: topic phrases for single documents, with no corpus and no training."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import jax
import numpy as np
from tokenizers import Tokenizer

from jaxtopics import devices, shipped
from jaxtopics.corpus.texts import iter_texts
from jaxtopics.encoders.encoder import BertConfig, batch_tokens, narrow_kernels
from jaxtopics.encoders.products import product_dtype
from jaxtopics.errors import require
from jaxtopics.progress import progress_bar
from jaxtopics.settings import Labeling
from jaxtopics.streams import chunks, map_ahead
from jaxtopics.titlepath.checkpoint import load_checkpoint
from jaxtopics.titlepath.network import SpanModel
from jaxtopics.titlepath.paper_ranking import rank_as_paper
from jaxtopics.titlepath.path import TitlePath
from jaxtopics.titlepath.phrases import Candidates, Phrase, chunker, find_candidates, noun_phrases
from jaxtopics.titlepath.ranking import rank
from jaxtopics.titlepath.tags import nltk_tagger, nltk_tags
from jaxtopics.titlepath.windows import WIDTH, Window, WindowCutter
from jaxtopics.titlepath.words import Words, split_words
from jaxtopics.titlepath.writing import Trace, write_titles

logger = logging.getLogger(__name__)

MAX_WORDS = 20_000  # and marks, that are read of one document, which bounds its time and memory
CHUNK = 128  # documents whose windows share batches, which bounds the memory of a stream
WIDTHS = (96, WIDTH)  # tokens: a short text costs less in a narrow window, but each width is one more compilation
CPU_GROUPS = 2  # that are read in turn and then written for together, to share each step's pass over the weights


class Labels(NamedTuple):
    """One document's generated title, and its phrases, best first."""

    title: str
    topics: list[Phrase]


@cache
def _writer(model: SpanModel, group: int) -> Callable[..., Trace]:
    return devices.sharded(partial(write_titles, model, group))


def rank_phrases(
    path: TitlePath,
    top_n: int = Labeling.top_n,
    ranking: str = Labeling.ranking,
    tagger: str = Labeling.tagger,
    find: Callable[[Words], list[range]] | None = None,
) -> list[Phrase]:
    """Choose one document's best phrases.

    Args:
        path: From `Labeler.paths`.
        top_n: The most phrases to return.
        ranking: `default`, or `paper` for the published rule.
        tagger: `model`, or `nltk` for NLTK's own tagger, which needs its data downloaded.
        find: From the document's words to the ranges of them to rank. By default its noun phrases are ranked.

    Returns:
        The phrases, best first.
    """
    Labeling(top_n, ranking, tagger)  # checks the values
    tags = nltk_tags(path.words) if tagger == "nltk" else path.tags
    candidates = Candidates(find(path.words), []) if find else noun_phrases(path.words, tags)
    if ranking == "paper":
        return rank_as_paper(path, candidates.whole, tags)[:top_n]
    return rank(path, candidates, tags, top_n)


class Labeler:
    """A span model that writes a document's title. The phrases near its path are the document's topics.

    Args:
        config: The architecture of its BERT. `Labeler.load` supplies all three arguments.
        params: Those of a trained `SpanModel`.
        tokenizer: The one that it was trained with.
    """

    def __init__(self, config: BertConfig, params: dict, tokenizer: Tokenizer) -> None:
        self._model = SpanModel(config, product_dtype())
        self._params = devices.replicate(narrow_kernels(params, self._model.products))
        self._cutter = WindowCutter(tokenizer)

    @classmethod
    def load(cls, path: str | Path | None = None) -> Self:
        """Load a trained model.

        Args:
            path: A folder that `train_labeler` wrote. By default, the model that comes with jaxtopics.

        Returns:
            A labeler, with its weights on the devices.
        """
        return cls(*load_checkpoint(shipped.LABELER if path is None else Path(path)))

    def label(
        self,
        texts: Any,
        top_n: int = Labeling.top_n,
        *,
        ranking: str = Labeling.ranking,
        tagger: str = Labeling.tagger,
        candidates: Sequence[str] | None = None,
    ) -> list[list[Phrase]]:
        """Find each text's topic phrases.

        Args:
            texts: Any iterable of documents, or a table of one column.
            top_n: The most phrases for each text.
            ranking: `default`, or `paper` for the published rule.
            tagger: `model`, or `nltk` for NLTK's own tagger, which needs its data downloaded.
            candidates: Phrases of your own, to rank wherever they occur instead of noun phrases.

        Returns:
            For each text, its phrases, best first. A text with no candidate gets an empty list.
        """
        return [
            labels.topics for labels in self.stream(texts, top_n, ranking=ranking, tagger=tagger, candidates=candidates)
        ]

    def stream(
        self,
        texts: Any,
        top_n: int = Labeling.top_n,
        *,
        ranking: str = Labeling.ranking,
        tagger: str = Labeling.tagger,
        candidates: Sequence[str] | None = None,
    ) -> Iterator[Labels]:
        """`label` in flat memory, with each text's title too.

        Args:
            texts: As in `label`. They are read only as they are needed.
            top_n: The most phrases for each text.
            ranking: `default` or `paper`, as in `label`.
            tagger: `model` or `nltk`, as in `label`.
            candidates: Phrases to rank instead of noun phrases, as in `label`.

        Yields:
            Each text's title and phrases, in order.
        """
        Labeling(top_n, ranking, tagger)  # checks them
        require(not isinstance(candidates, str), "candidates must be a list of phrases, not one string.")
        if tagger == "nltk":
            nltk_tagger()
        find = None if candidates is None else find_candidates(candidates)
        with progress_bar("Labelling", len(texts) if isinstance(texts, Sized) else None) as advance:
            for path in self.paths(texts):
                yield Labels(path.title, rank_phrases(path, top_n, ranking, tagger, find))
                advance(1)

    def paths(self, texts: Any) -> Iterator[TitlePath]:
        """Write the texts' titles. The next chunk is on the device while the caller works on this one.

        Args:
            texts: As in `label`. Only the first MAX_WORDS words and marks of each are read.

        Yields:
            Each text's title path, in order.
        """

        def work() -> Iterator[list[str]]:
            for chunk in chunks(iter_texts(texts), CHUNK):
                yield chunk
                chunker()  # NLTK is slow to import: do that while the first chunk compiles

        for paths in map_ahead(self._trace, work(), threads=1):
            yield from paths

    def opening(self, text: str) -> str:
        """Cut a text to what the narrowest window holds, which is the quickest to label.

        Args:
            text: One document.

        Returns:
            Its beginning, up to the end of a word or mark; empty if it has neither.
        """
        words = split_words(text, WIDTHS[0])
        if not words:
            return ""
        first_window = next(self._cutter.cut(words, WIDTHS[0]))
        return text[: words.ends[first_window.stop - 1]]

    def _trace(self, texts: list[str]) -> list[TitlePath]:
        documents = [split_words(text, MAX_WORDS) for text in texts]
        if any(len(words) == MAX_WORDS for words in documents):
            logger.warning("Only the first %s words and marks of a long document are read.", f"{MAX_WORDS:,}")
        parts = [list(self._cutter.cut(words)) for words in documents]
        by_width: dict[int, list[tuple[tuple[int, int], Window]]] = defaultdict(list)
        for row, (words, ranges) in enumerate(zip(documents, parts, strict=True)):
            for index, part in enumerate(ranges):
                window = self._cutter.window(words, part, WIDTHS)
                by_width[len(window.ids)].append(((row, index), window))

        def group(width: int) -> int:
            return batch_tokens(self._model.config) // width

        def rows(width: int) -> int:
            return group(width) * (CPU_GROUPS if devices.on_cpu() else 1) * jax.device_count()

        def run(batch: list[tuple[tuple[int, int], Window]]) -> Iterable[tuple[tuple[int, int], Trace]]:
            places, windows = zip(*batch, strict=True)
            width = len(windows[0].ids)
            padded = [*windows, *windows[:1] * (rows(width) - len(windows))]
            stacked = devices.split(Window(*map(np.stack, zip(*padded, strict=True))))
            traces = devices.gather(_writer(self._model, group(width))(self._params, stacked))
            return zip(places, map(Trace._make, zip(*traces, strict=True)), strict=False)

        batches = (batch for width, windows in by_width.items() for batch in chunks(windows, rows(width)))
        traces = {
            place: trace for done in map_ahead(run, batches, devices.concurrent_programs()) for place, trace in done
        }
        return [
            TitlePath(words, ranges, [traces[row, index] for index in range(len(ranges))])
            for row, (words, ranges) in enumerate(zip(documents, parts, strict=True))
        ]
