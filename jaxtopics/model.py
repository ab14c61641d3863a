"""`TopicModel`: a collection's topics, as a scikit-learn estimator."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, replace
from functools import wraps
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from jaxtyping import Float
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import InputTags, Tags

from jaxtopics import ntm, report
from jaxtopics.corpus.private import has_control
from jaxtopics.errors import InputError, require
from jaxtopics.fitting.result import Result
from jaxtopics.fitting.saving import load_result, save_result
from jaxtopics.fitting.typical import KEPT, typical_rows
from jaxtopics.fitting.weighing import weigh
from jaxtopics.io import storage
from jaxtopics.settings import Settings

logger = logging.getLogger(__name__)

T = TypeVar("T")


def _texts_by_keyword(estimator: T) -> T:
    """scikit-learn wraps these two methods for `set_output`, and its wrapper calls their first argument X."""

    def with_texts(wrapped: Callable) -> Callable:
        return wraps(wrapped)(lambda self, texts, *rest, **named: wrapped(self, texts, *rest, **named))

    for name in "transform", "fit_transform":
        setattr(estimator, name, with_texts(getattr(estimator, name)))
    return estimator


@_texts_by_keyword
class TopicModel(TransformerMixin, BaseEstimator):
    """Finds a collection's topics with a neural topic model and the diversity-aware coherence loss.

    The arguments are the flags of `jaxtopics fit`; one left as None comes from the preset. By default the model
    is the consensus of several seeds. With `preset="paper"` it is the first seed. `seeds_` has each seed's own.

    `auxiliary` alone is no flag. It is a loss of your own, from beta as [topics, words] to a scalar, which is added to
    that of `loss` and multiplied with it by `lambda_a` and the warm-up. A saved model keeps only its name.

    >>> model = TopicModel(num_topics=20).fit(texts)  # doctest: +SKIP
    >>> model.topics_frame()  # doctest: +SKIP
    """

    auxiliary: ntm.Auxiliary | None
    _typical: pd.DataFrame | None

    def __init__(
        self,
        num_topics: int | str = Settings.num_topics,
        *,
        num_seeds: int | None = None,
        seed: int = Settings.seed,
        preset: str = Settings.preset,
        model: str = Settings.model,
        loss: str = Settings.loss,
        auxiliary: ntm.Auxiliary | None = None,
        epochs: int | None = None,
        batch_size: int | None = None,
        lambda_a: float | None = None,
        lambda_d: float | None = None,
        warmup_epochs: int | None = None,
        loss_top_n: int | None = None,
        learning_rate: float | None = None,
        hidden_sizes: Sequence[int] | None = None,
        dropout: float | None = None,
        alpha: float | None = None,
        pretokenized: bool = Settings.pretokenized,
        stop_words: Collection[str] | None = None,
        min_df: float | None = None,
        max_df: float | None = None,
        vocabulary_size: int | None = None,
        counting: str = Settings.counting,
        encoder: str | Path | None = None,
        max_tokens: int | None = None,
        cache: bool = Settings.cache,
    ) -> None:
        given = dict(locals())
        for name in self._get_param_names():
            setattr(self, name, given[name])

    def fit(self, texts: Any, y: Any = None, *, embeddings: Any = None, resume_dir: str | Path | None = None) -> Self:
        """Find the topics of `texts`.

        Args:
            texts: The documents, in any ordered collection. None and NaN are blank documents.
            y: Not used.
            embeddings: An array or `.npy` file with a row for each text. By default the model embeds them itself.
            resume_dir: A folder for snapshots. After an interruption, the same call goes on from the latest.
        """
        self.fit_transform(texts, embeddings=embeddings, resume_dir=resume_dir)
        return self

    def fit_transform(
        self,
        texts: Any,
        y: Any = None,
        *,
        embeddings: Any = None,
        resume_dir: str | Path | None = None,
        keep_snapshot: bool = False,
    ) -> Float[np.ndarray, "documents topics"]:
        """`fit`, and return what `transform` would for the same texts.

        `keep_snapshot` leaves the latest in `resume_dir`, for a caller that may yet fail to save the model.
        """
        from jaxtopics.fitting.pipeline import fit_topics  # a model that only transforms never loads it

        arguments = self.get_params(deep=False)
        del arguments["auxiliary"]
        settings = Settings.resolve(**arguments)
        self._check_auxiliary(settings)
        resume_dir = None if resume_dir is None else Path(resume_dir)
        result, weighed, typical = fit_topics(texts, embeddings, settings, resume_dir, self.auxiliary)
        if resume_dir and not keep_snapshot:
            storage.discard(resume_dir)
        self._adopt(
            result, {name: None if value is None else getattr(settings, name) for name, value in arguments.items()}
        )
        self._typical = _typical_frame(typical, weighed.texts, weighed.weights)
        return weighed.weights

    def _check_auxiliary(self, settings: Settings) -> None:
        if self.auxiliary is None:
            if "result_" in vars(self) and (earlier := self.result_.record.get("auxiliary")):
                logger.warning("This fit lacks the last one's loss, %s. To keep it, set_params(auxiliary=).", earlier)
            return
        require(callable(self.auxiliary), f"auxiliary must be a function of beta, not {self.auxiliary!r}.")
        if not settings.paper:
            logger.warning(
                "The default preset takes a topic's words from its documents, so a loss on beta moves them only "
                'through the weights. With preset="paper" the words are beta\'s own.'
            )

    def _adopt(self, result: Result, arguments: dict) -> Self:
        self.result_, self._arguments = result, arguments
        self._typical = None
        self._seeds: list[TopicModel] = []
        return self

    @property
    def _result(self) -> Result:
        if "result_" not in vars(self):
            raise NotFittedError("This TopicModel is not fitted yet. Call fit, or TopicModel.load.")
        return self.result_

    def transform(self, texts: Any, *, embeddings: Any = None) -> Float[np.ndarray, "documents topics"]:
        """Each text's topic weights, which sum to 1; or zeros, for a row with no usable text."""
        return weigh(texts, embeddings, self._result).weights

    def top_words(self, n: int = 10) -> list[list[str]]:
        """Each topic's `n` best words; fewer for a topic of one-word answers, and none for one of non-answers."""
        return self._result.vocabulary.top_words(self.components_, n)

    @property
    def components_(self) -> Float[np.ndarray, "topics words"]:
        """The scores that rank each topic's words. With the paper preset they are beta."""
        return self._result.topics.word_scores

    @property
    def vocabulary_(self) -> list[str]:
        return self._result.vocabulary.words

    @property
    def names_(self) -> list[str]:
        return list(self._result.topics.names)

    @property
    def seeds_(self) -> list["TopicModel"]:
        """Each seed's own model, with its topics in its own order."""
        result = self._result
        if not self._seeds:
            arguments: list[dict] = [self._arguments | {"seed": seed, "num_seeds": 1} for seed in result.seeds]
            self._seeds = [
                TopicModel(**own, auxiliary=self.auxiliary)._adopt(result.seed_alone(index), own)
                for index, own in enumerate(arguments)
            ]
        return self._seeds

    @property
    def metrics_(self) -> dict:
        """Settings, versions, scores for the result and for each seed, and seconds for each stage."""
        result = self._result
        return {
            "settings": asdict(result.settings),
            "num_topics": len(self.names_),
            "vocabulary_size": len(self.vocabulary_),
            "languages": result.vocabulary.languages,
            "encoder": result.encoder and result.encoder.name,
            "scores": result.topics.scores,
            "seeds": [
                {"seed": seed, **topics.scores, "loss": float(network.losses[-1])}
                for seed, topics, network in zip(result.seeds, result.seed_topics, result.networks, strict=True)
            ],
            **result.record,
        }

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self.names_, object)

    def topics_frame(self) -> pd.DataFrame:
        """A row for each topic: `topic`, `name`, `share`, `npmi`, `stability` and its ten `words`."""
        topics = self._result.topics
        columns = {"name": topics.names, "share": topics.shares, "npmi": topics.npmi, "stability": topics.stability}
        words = [" ".join(shown) for shown in self.top_words()]
        return pd.DataFrame({"topic": range(len(words)), **columns, "words": words})

    def typical_documents(self, n: int = 3, texts: Any = None, *, embeddings: Any = None) -> pd.DataFrame:
        """The `n` most typical of `texts` for each topic: `topic`, `row`, `weight` and `text`.

        Straight after `fit`, and for `n` up to 20, `texts` defaults to those fitted. A saved model holds no text.
        """
        result = self._result
        if texts is None:
            if self._typical is None or n > KEPT:
                raise InputError(f"Pass texts=: a model keeps {KEPT} for each topic after fit, and saves none.")
            return self._typical.groupby("topic").head(n).reset_index(drop=True)
        weighed = weigh(texts, embeddings, result)
        return _typical_frame(typical_rows(*weighed, self.components_, n), weighed.texts, weighed.weights)

    def rename(self, names: Mapping[int, str]) -> Self:
        """Give some topics new names, which `save` keeps."""
        renamed = dict(enumerate(self.names_))
        require(isinstance(names, Mapping), "Pass the names by topic, as in {0: 'Sport'}.")
        require(names.keys() <= renamed.keys(), f"Topics are numbered from 0 to {len(renamed) - 1}.")
        require(all(isinstance(name, str) and name.strip() for name in names.values()), "A name must be some text.")
        require(not any(map(has_control, names.values())), "A name must be one line, with no control characters.")
        renamed.update(names)
        self.result_ = replace(self.result_, topics=replace(self.result_.topics, names=list(renamed.values())))
        return self

    def save(self, path: str | Path) -> None:
        """Save every seed to a folder, atomically. Files there that jaxtopics did not write are left alone."""
        save_result(Path(path).expanduser(), self._result, self._arguments)

    @classmethod
    def load(cls, path: str | Path, encoder: str | Path | None = None) -> Self:
        """Open a saved model. This never runs code from it.

        Args:
            path: The model's folder, or the one that `jaxtopics fit` wrote.
            encoder: Where its encoder is now: a folder or a hub name. The weights must be those it was fitted with.

        Returns:
            The fitted model.
        """
        result, arguments = load_result(Path(path).expanduser(), encoder)
        return cls(**arguments)._adopt(result, arguments)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = InputTags(one_d_array=True, two_d_array=False, string=True, allow_nan=True)
        return tags

    def __getstate__(self) -> dict:
        """A pickle, like a saved model, holds no document."""
        state = dict(super().__getstate__())
        return state | {"_typical": None} if "_typical" in state else state

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """In a notebook a fitted model shows its topics."""
        if "result_" not in vars(self):
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "text/html": report.topics_table(self.topics_frame())}


def _typical_frame(typical: list[list[int]], texts: list[str], weights: np.ndarray) -> pd.DataFrame:
    rows = [(topic, row, weights[row, topic], texts[row]) for topic, own in enumerate(typical) for row in own]
    return pd.DataFrame(rows, columns=["topic", "row", "weight", "text"])
