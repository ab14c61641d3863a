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

from jaxtopics import devices
from jaxtopics.corpus.texts import iter_texts
from jaxtopics.encoders.encoder import BertConfig, batch_tokens, narrow_kernels
from jaxtopics.encoders.products import product_dtype
from jaxtopics.errors import require
from jaxtopics.progress import progress_bar
from jaxtopics.settings import Labeling
from jaxtopics.streams import chunks, map_ahead
from jaxtopics.titlepath.checkpoint import load_checkpoint, shipped
from jaxtopics.titlepath.network import SpanModel
from jaxtopics.titlepath.paper_ranking import rank_as_paper
from jaxtopics.titlepath.path import TitlePath
from jaxtopics.titlepath.phrases import Phrase, chunker, find_candidates, noun_chunks, noun_phrases, tails
from jaxtopics.titlepath.ranking import rank
from jaxtopics.titlepath.tags import nltk_tagger, nltk_tags
from jaxtopics.titlepath.windows import WIDTH, Window, WindowCutter
from jaxtopics.titlepath.words import Words, split_words
from jaxtopics.titlepath.writing import Trace, write_titles

logger = logging.getLogger(__name__)

MAX_WORDS = 20_000  # and marks, that are read of one document
CHUNK = 128  # documents that are batched together
WIDTHS = (96, WIDTH)
CPU_GROUPS = 2  # that are read in turn and then written for together, to share each step's pass over the weights


class Labels(NamedTuple):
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
    """A document's best phrases: among its noun phrases, or among the ranges of words that `find` gives."""
    tags = nltk_tags(path.words) if tagger == "nltk" else path.tags
    chunks = [] if find else noun_chunks(path.words, tags)
    spans = find(path.words) if find else noun_phrases(path.words, tags, chunks)
    if ranking == "paper":
        return rank_as_paper(path, spans, tags)[:top_n]
    return rank(path, spans, tails(chunks), tags, top_n)


class Labeler:
    """A span model that writes a document's title. The phrases near its path are the document's topics."""

    def __init__(self, config: BertConfig, params: dict, tokenizer: Tokenizer) -> None:
        self._model = SpanModel(config, product_dtype())
        self._params = devices.replicate(narrow_kernels(params, self._model.products))
        self._cutter = WindowCutter(tokenizer)

    @classmethod
    def load(cls, path: str | Path | None = None) -> Self:
        """The model that comes with jaxtopics, or one that `train_labeler` saved in `path`."""
        return cls(*load_checkpoint(shipped() if path is None else Path(path)))

    def label(
        self,
        texts: Any,
        top_n: int = Labeling.top_n,
        *,
        ranking: str = Labeling.ranking,
        tagger: str = Labeling.tagger,
        candidates: Sequence[str] | None = None,
    ) -> list[list[Phrase]]:
        """Up to `top_n` phrases for each text, best first.

        Args:
            ranking: `default`, or `paper` for the published rule.
            tagger: `model`, or `nltk` for NLTK's own tagger, which needs its data downloaded.
            candidates: Phrases of your own, to rank wherever they occur instead of noun phrases.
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
        """`label` in flat memory, with each text's title too."""
        Labeling(top_n, ranking, tagger)
        require(not isinstance(candidates, str), "candidates must be a list of phrases, not one string.")
        if tagger == "nltk":
            nltk_tagger()
        find = None if candidates is None else find_candidates(candidates)
        with progress_bar("Labelling", len(texts) if isinstance(texts, Sized) else None) as advance:
            for path in self.paths(texts):
                yield Labels(path.title, rank_phrases(path, top_n, ranking, tagger, find))
                advance(1)

    def paths(self, texts: Any) -> Iterator[TitlePath]:
        """Each text's title path. The next chunk is on the device while the caller works on this one."""

        def work() -> Iterator[list[str]]:
            for chunk in chunks(iter_texts(texts), CHUNK):
                yield chunk
                chunker()  # NLTK is slow to import: do that while the first chunk compiles

        for paths in map_ahead(self._trace, work(), threads=1):
            yield from paths

    def opening(self, text: str) -> str:
        """As much of a text as the narrowest window holds, which is the quickest to label."""
        words = split_words(text, WIDTHS[0])
        return text[: words.ends[next(self._cutter.cut(words, WIDTHS[0])).stop - 1]] if words else ""

    def _trace(self, texts: list[str]) -> list[TitlePath]:
        documents = [split_words(text, MAX_WORDS) for text in texts]
        if any(len(words) == MAX_WORDS for words in documents):
            logger.warning("Only the first %s words and marks of a long document are read.", f"{MAX_WORDS:,}")
        parts = [list(self._cutter.cut(words)) for words in documents]
        by_width: dict[int, list[tuple[tuple[int, int], Window]]] = defaultdict(list)
        for row, (words, own) in enumerate(zip(documents, parts, strict=True)):
            for index, part in enumerate(own):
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

        batches = (batch for width, own in by_width.items() for batch in chunks(own, rows(width)))
        traces = {
            place: trace for done in map_ahead(run, batches, devices.concurrent_programs()) for place, trace in done
        }
        return [
            TitlePath(words, own, [traces[row, index] for index in range(len(own))])
            for row, (words, own) in enumerate(zip(documents, parts, strict=True))
        ]
