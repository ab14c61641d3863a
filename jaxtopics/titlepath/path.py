"""A document's title path: the spans that the model wrote, and those that it nearly wrote."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from jaxtopics.titlepath.decompose import MAX_SPAN
from jaxtopics.titlepath.network import IMPOSSIBLE
from jaxtopics.titlepath.tags import TAGS
from jaxtopics.titlepath.words import Words
from jaxtopics.titlepath.writing import Trace


class Candidate(NamedTuple):
    """A span that a step scored. `text` is `document[start:end]`."""

    text: str
    start: int
    end: int
    score: float  # start logit + end logit
    rank: int  # 0 for the span that was written
    distance: float  # (top score - score) / |top score|


def _length(trace: Trace) -> int:
    """How many spans the title has."""
    return [*trace.spans[:, 0].tolist(), 0].index(0)


@dataclass(frozen=True)
class TitlePath:
    """Each window of a document has a title of its own. The document's is the first window's."""

    words: Words
    windows: list[range]  # of words
    traces: list[Trace]

    def steps(self, window: int = 0, ranks: int | None = None) -> list[list[Candidate]]:
        """List what the model chose among at each step of a window's title.

        Args:
            window: Its index. If the document has no such window, there are no steps.
            ranks: The most candidates for each step. By default, all that were kept.

        Returns:
            For each span of the title, its candidates, best first. The choice to end the title is left out.
        """
        if window >= len(self.windows):
            return []
        trace, offset, steps = self.traces[window], self.windows[window].start - 1, []
        for spans, scores in zip(trace.spans[: _length(trace)].tolist(), trace.scores.tolist(), strict=False):
            real = [(span, score) for span, score in zip(spans, scores, strict=True) if span and score > IMPOSSIBLE]
            step = []
            for rank, (span, score) in enumerate(real[:ranks]):
                first = offset + span // MAX_SPAN
                start, end = self.words.starts[first], self.words.ends[first + span % MAX_SPAN]
                distance = (scores[0] - score) / max(abs(scores[0]), 1e-6)
                step.append(Candidate(self.words.text[start:end], start, end, score, rank, distance))
            steps.append(step)
        return steps

    @property
    def title(self) -> str:
        """The spans that were written for the first window, joined by spaces."""
        return " ".join(word for (span,) in self.steps(ranks=1) for word in span.text.split())

    @cached_property
    def relevance(self) -> Float[np.ndarray, " words"]:
        """How often each word is expected in its window's title, over the steps up to the one that ends it."""
        pairs = zip(self.traces, self.windows, strict=True)
        covers = [trace.cover[: _length(trace) + 1, 1 : len(part) + 1].sum(axis=0) for trace, part in pairs]
        return np.concatenate([np.zeros(0), *covers])

    @cached_property
    def tags(self) -> list[str]:
        """Each word's part of speech, by the model's second head."""
        pairs = zip(self.traces, self.windows, strict=True)
        return [TAGS[tag] for trace, part in pairs for tag in trace.tags[1 : len(part) + 1].tolist()]
