"""`TopicModel`: a collection's topics, as a scikit-learn estimator."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
import pandas as pd
from jaxtyping import Float
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import InputTags, Tags

from jaxtopics import frames, ntm, pipeline
from jaxtopics.comparing.comparison import compare_named
from jaxtopics.corpus.texts import as_texts
from jaxtopics.errors import InputError, require
from jaxtopics.io import storage
from jaxtopics.naming.namers import Namer
from jaxtopics.report.comparisons import as_coding, since_update
from jaxtopics.report.overview import Overview
from jaxtopics.report.page import render_summary
from jaxtopics.report.source import Source
from jaxtopics.report.tables import passage_rows
from jaxtopics.result import Result
from jaxtopics.saved import folder
from jaxtopics.saved.kept import Texts
from jaxtopics.settings import Grouping, Settings
from jaxtopics.topics.assignment import assign
from jaxtopics.topics.examples import Example, find_examples
from jaxtopics.topics.requests import Edits

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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

    By default the model is the consensus of several seeds. With `preset="paper"` it is the first seed. `seeds_` has
    each seed's own. The arguments are the flags of `jaxtopics fit`, and one left as None comes from the preset.

    >>> model = TopicModel(num_topics=20).fit(texts)  # doctest: +SKIP
    >>> model.merge([3, 7]).drop(5).rename({0: "Billing"}).topics_frame()  # doctest: +SKIP

    Args:
        num_topics: How many topics, or `auto` to choose.
        codebook: Your own themes, which come first: a file, a frame, a list of names or of records, or descriptions by
            name. A record has `name`, and any of `description`, `keywords` and `examples`.
        only_codebook: Find no topics besides those. What fits none is unclear.
        unit: `row`; or `sentence`, so that a row can have several topics.
        num_seeds: How many seeds to train.
        seed: The first seed; the others follow it.
        preset: `default`, or `paper` for the published setting.
        model: `prodlda` reads counts, `zeroshot` embeddings, and `combined` both.
        loss: `none`, `coherence` (W_C) or `diverse` (W_D).
        auxiliary: A loss of your own, from beta as [topics, words] to a scalar. It is added to that of `loss`, and
            multiplied with it by `lambda_a` and the warm-up. It is no flag, and a saved model keeps only its name.
        epochs: Passes over the corpus; by default, set by its size.
        batch_size: The most documents in a batch.
        lambda_a: Multiplies Eq. 5 as printed.
        lambda_d: Above 0.5, trades coherence for diversity.
        warmup_epochs: Over which `lambda_a` rises from 0; by default half.
        loss_top_n: How many of each topic's words the loss looks at.
        learning_rate: Adam's.
        hidden_sizes: The encoder's layers.
        dropout: The dropout rate.
        alpha: The Dirichlet that the learned prior starts from.
        pretokenized: Split on white space, keep every token and join no phrases.
        stop_words: Words and phrases to leave out besides ours.
        keep_words: Words and phrases to keep, whatever our lists and the limits below.
        min_df: Leave out words in fewer documents: a count, or a share.
        max_df: And words in more.
        vocabulary_size: Keep only this many of the commonest words.
        counting: How windows are counted for NPMI: `exact` or `gensim`.
        encoder: The sentence encoder: a hub name or a folder.
        max_tokens: How much of a text it reads.
        cache: Whether embeddings may be kept on disk.
        sort_rows: Learn from the texts in sorted order, so that their order changes nothing.
        whole_terms: Keep terms such as not_clean, 5G and X-ray, and stop only function words.
        phrases: Join pairs of words that keep together into one term.
        one_form: Show only one form of each word in a topic.
        skip_boilerplate: Leave signatures and templates out of topics' words and names.
        skip_non_answers: Give no topic to a text such as N/A, and do not learn from it.
        limit_repeats: Learn from only some copies of a text that very many rows repeat.
        scale_embeddings: Centre the embeddings, and give them one size.
        guidance: Lean each document to its cluster, and decode its neighbours' words too.
        trim_decoder: Decode only the commoner words.
        adam_beta1: The decay of Adam's momentum.
        consensus: Average the seeds. Without it, the model is the first seed.
        join_twins: Where the number of topics is chosen, leave no empty topic and no twins.
        flag_unclear: Call a text unclear if it is far from every topic.
        groups: Gather the topics into about a dozen groups.
        topic_words: Rank a topic's words by `salience` in its documents, or by `beta`.
        topic_names: Name topics by `phrases` from their texts, or by their `words`.
    """

    auxiliary: ntm.Auxiliary | None
    _texts: Texts | None  # those fitted, or read from `_folder`. They are in memory only
    _folder: Path | None  # that the model was loaded from, if it has texts

    def __init__(
        self,
        num_topics: int | str = Settings.num_topics,
        *,
        codebook: Any = None,
        only_codebook: bool = Settings.only_codebook,
        unit: str = Settings.unit,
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
        keep_words: Collection[str] | None = None,
        min_df: float | None = None,
        max_df: float | None = None,
        vocabulary_size: int | None = None,
        counting: str | None = None,
        encoder: str | Path | None = None,
        max_tokens: int | None = None,
        cache: bool = Settings.cache,
        sort_rows: bool | None = None,
        whole_terms: bool | None = None,
        phrases: bool | None = None,
        one_form: bool | None = None,
        skip_boilerplate: bool | None = None,
        skip_non_answers: bool | None = None,
        limit_repeats: bool | None = None,
        scale_embeddings: bool | None = None,
        guidance: bool | None = None,
        trim_decoder: bool | None = None,
        adam_beta1: float | None = None,
        consensus: bool | None = None,
        join_twins: bool | None = None,
        flag_unclear: bool | None = None,
        groups: bool | None = None,
        topic_words: str | None = None,
        topic_names: str | None = None,
    ) -> None:
        arguments = dict(locals())
        for name in self._get_param_names():
            setattr(self, name, arguments[name])

    def fit(self, texts: Any, y: Any = None, *, embeddings: Any = None, resume_dir: str | Path | None = None) -> Self:
        """Find the topics of `texts`.

        Args:
            texts: The documents, in any ordered collection. None and NaN are blank documents.
            y: Not used.
            embeddings: An array or `.npy` file with a row for each text. By default the model embeds them itself.
            resume_dir: A folder for snapshots. After an interruption, the same call goes on from the latest.

        Returns:
            The model.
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

        Args:
            texts: As for `fit`.
            y: Not used.
            embeddings: As for `fit`.
            resume_dir: As for `fit`.
            keep_snapshot: Leave the latest in `resume_dir`, for a caller that may yet fail to save the model.

        Returns:
            [documents, topics]. Each text's weights.
        """
        arguments = self.get_params(deep=False)
        del arguments["auxiliary"], arguments["codebook"]
        settings = Settings.resolve(**arguments)
        self._check_auxiliary(settings)
        codebook, texts = frames.as_codebook(self.codebook), as_texts(texts)
        resume_dir = None if resume_dir is None else Path(resume_dir)
        result, inferred = pipeline.fit(texts, embeddings, settings, resume_dir, self.auxiliary, codebook)
        if resume_dir and not keep_snapshot:
            storage.discard(resume_dir)
        plain = {name: None if value is None else getattr(settings, name) for name, value in arguments.items()}
        self._adopt(replace(result, arguments=result.arguments | plain))
        self._texts = Texts(Source.of_texts(texts), inferred)
        return assign(result.topics, inferred).weights if inferred.passages else inferred.weights.copy()

    def _check_auxiliary(self, settings: Settings) -> None:
        if self.auxiliary is None:
            if "result_" in vars(self) and (earlier := self.result_.record.get("auxiliary")):
                logger.warning("This fit lacks the last one's loss, %s. To keep it, set_params(auxiliary=).", earlier)
            return
        require(callable(self.auxiliary), f"auxiliary must be a function of beta, not {self.auxiliary!r}.")
        if settings.topic_words != "beta":
            logger.warning(
                "The default preset takes a topic's words from its documents, so a loss on beta moves them only "
                'through the weights. With topic_words="beta" or preset="paper" the words are beta\'s own.'
            )

    def _adopt(self, result: Result, source_folder: Path | None = None) -> Self:
        self.result_, self._texts, self._folder = result, None, source_folder
        self._seeds: list[TopicModel] = []
        return self

    @property
    def _result(self) -> Result:
        if "result_" not in vars(self):
            raise NotFittedError("This TopicModel is not fitted yet. Call fit, or TopicModel.load.")
        return self.result_

    def _find_texts(self, source: Source | None, embeddings: Any, to_split: bool = False) -> Texts | None:
        """The caller's texts, or else those at hand, as the networks read them."""
        result = self._result
        if self._texts is None and self._folder and (source is None or to_split):
            self._texts = folder.open_texts(self._folder, result, embeddings if source is None else None)
        at_hand = self._texts
        if source:
            has_two_sets = at_hand and embeddings is not None and at_hand.inferred.documents.embeddings is not None
            if at_hand is None or has_two_sets or source.texts != at_hand.source.texts:
                return Texts(source, pipeline.infer(result, source.texts, embeddings))
        if at_hand is None:
            return None
        self._texts = at_hand._replace(inferred=pipeline.ready(result, at_hand.inferred, embeddings, to_split))
        return Texts(source or at_hand.source, self._texts.inferred)

    def _require_texts(self, texts: Any, embeddings: Any, text_column: str | None = None) -> Texts:
        found = self._find_texts(None if texts is None else frames.as_source(texts, text_column), embeddings)
        if found is None:
            raise InputError("Pass texts=: a saved model holds none. The folder that fit or report wrote does.")
        return found

    def transform(self, texts: Any, *, embeddings: Any = None) -> Float[np.ndarray, "documents topics"]:
        """Weigh the topics in some texts. `assign` gives a text's topic, or says that it has none; its weights do not.

        Args:
            texts: The documents, in any ordered collection.
            embeddings: An array or `.npy` file with a row for each. By default the model embeds them itself.

        Returns:
            [documents, topics], in the order of `topics_frame()`. A row sums to 1; a non-answer's, to 0.
        """
        return pipeline.transform(self._result, texts, embeddings).weights

    def assign(self, texts: Any = None, *, embeddings: Any = None, text_column: str | None = None) -> pd.DataFrame:
        """Give each text its topic and status.

        Args:
            texts: The documents, or a frame that has them. By default, those that the model has at hand.
            embeddings: As for `transform`.
            text_column: A frame's. By default it is found as in a file.

        Returns:
            The rows of documents.csv. A frame keeps its index and its types.
        """
        source, inferred = self._require_texts(texts, embeddings, text_column)
        table = texts if isinstance(texts, pd.DataFrame) else pd.DataFrame(source.columns)
        return frames.documents_frame(self.result_.topics, assign(self.result_.topics, inferred), table)

    def passages(self, texts: Any = None, *, text_column: str | None = None) -> pd.DataFrame:
        """Give each passage its topic, in a model whose unit is the sentence.

        Args:
            texts: As for `assign`.
            text_column: As for `assign`.

        Returns:
            The rows of passages.csv. `start` and `end` count characters in the row's own text.
        """
        require(self._result.featurizer.settings.unit == "sentence", 'Only a fit with unit="sentence" has passages.')
        inferred, topics = self._require_texts(texts, None, text_column).inferred, self.result_.topics
        header, *rows = passage_rows(topics, inferred, assign(topics, inferred))
        return pd.DataFrame(rows, columns=header).astype({"topic": "Int64"})

    def compare(
        self,
        texts: Any = None,
        *,
        by: Any,
        adjust: Any = (),
        period: str | None = None,
        day_first: bool | None = None,
        embeddings: Any = None,
        text_column: str | None = None,
    ) -> pd.DataFrame:
        """Give each topic's share at each level of a column, and test the differences.

        Args:
            texts: As for `assign`.
            by: A column's name, in their frame or the model's folder; or a value for each text.
            adjust: Columns to hold fixed: a name, a list of names, or a frame with a row for each text.
            period: For dates: `day`, `week`, `month`, `quarter` or `year`. By default their span decides.
            day_first: Whether 03/04/2024 is in April, if the column does not show that itself.
            embeddings: As for `transform`.
            text_column: As for `assign`.

        Returns:
            The table of `jaxtopics compare --out`. Its `attrs["findings"]` has a sentence for each topic that differs.
        """
        grouping, (source, inferred) = Grouping(period, day_first), self._require_texts(texts, embeddings, text_column)
        columns, by, adjust = frames.with_given_columns(source.columns, by, adjust)
        coding = as_coding(self.result_.topics, assign(self.result_.topics, inferred))
        return frames.comparison_frame(compare_named(coding, columns, by, adjust, grouping, frames.WHERE))

    def update(self, texts: Any, *, embeddings: Any = None, text_column: str | None = None) -> Self:
        """Code new texts with these topics, and add topics for what is new in them, as `jaxtopics update` does.

        Args:
            texts: The new documents, or a frame that has them. They are then at hand, and the shares are theirs.
            embeddings: As for `transform`.
            text_column: As for `assign`.

        Returns:
            The model, changed in place. Any folder that it came from is not.
        """
        source = frames.as_source(texts, text_column)
        result, inferred = pipeline.update(self._result, source.texts, embeddings)
        self._adopt(result)._texts = Texts(source, inferred)
        return self

    def changes_frame(self) -> pd.DataFrame:
        """The rows of changes.csv: as from `compare`, between the last update's texts and those before them."""
        changes = since_update(self._result.topics, self._result.topics.tally)
        if changes is None:
            raise InputError("This model has had no update, so it has nothing to compare its texts with.")
        return frames.comparison_frame(changes)

    def top_words(self, n: int = 10) -> list[list[str]]:
        """List each topic's best words.

        Args:
            n: How many. A topic of one-word answers has fewer.

        Returns:
            A list for each topic, best first.
        """
        return self._result.featurizer.vocabulary.top_words(self.components_, n)

    @property
    def components_(self) -> Float[np.ndarray, "topics words"]:
        """The scores that rank each topic's words. With the paper preset they are beta, until a topic is edited."""
        return self._result.topics.word_scores

    @property
    def vocabulary_(self) -> list[str]:
        """The terms, commonest first."""
        return self._result.featurizer.vocabulary.words

    @property
    def names_(self) -> list[str]:
        """Each topic's name, in the order of `topics_frame()`."""
        return self._result.topics.names

    @property
    def seeds_(self) -> list["TopicModel"]:
        """Each seed's own model, with its topics in its own order. An edit of this model changes none of them."""
        result = self._result
        if not self._seeds:
            alone = map(result.seed_alone, range(len(result.seed_topics)))
            self._seeds = [TopicModel(**seed.arguments, auxiliary=self.auxiliary)._adopt(seed) for seed in alone]
        return self._seeds

    @property
    def metrics_(self) -> dict:
        """Settings, versions, scores for the result and for each seed, and seconds for each stage."""
        return self._result.metrics()

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns of `transform`, for scikit-learn.

        Args:
            input_features: Not used.

        Returns:
            The topics' names.
        """
        return np.array(self.names_, object)

    def topics_frame(self) -> pd.DataFrame:
        """The rows of topics.csv: each topic's number, name, share, scores, words, size, group and verdict."""
        return pd.DataFrame(self._result.topic_records()).astype({"group": "Int64"})

    def groups_frame(self) -> pd.DataFrame:
        """A row for each group: `group`, `name`, `share`, `documents`, and a list of its `topics`, largest first."""
        records = self._result.group_records()
        return pd.DataFrame(records, columns=["group", "name", "share", "documents", "topics"])

    def typical_documents(self, n: int = 3, texts: Any = None, *, embeddings: Any = None) -> pd.DataFrame:
        """Find the texts that show each topic best.

        Args:
            n: The most for a topic.
            texts: To choose among. By default, those that the model has at hand.
            embeddings: As for `transform`.

        Returns:
            A row for each: `topic`, `row`, `weight` and `text`.
        """
        inferred, topics = self._require_texts(texts, embeddings).inferred, self.result_.topics
        examples = find_examples(topics, inferred, assign(topics, inferred), n)
        return pd.DataFrame([example for listed in examples for example in listed], columns=Example._fields).drop(
            columns="document"
        )

    def _edit(self, edits: Edits, texts: Any = None, embeddings: Any = None) -> Self:
        edits, found = edits.checked(self._result.topics), None
        if edits.splits or (self.result_.topics.pairs is None and (edits.merges or edits.num_topics)):
            found = self._find_texts(None if texts is None else frames.as_source(texts), embeddings, bool(edits.splits))
        self.result_ = pipeline.edit(self.result_, edits, found.inferred if found else None)
        return self

    def edit(
        self,
        *,
        merge: Any = (),
        split: Any = (),
        drop: Any = (),
        num_topics: int | None = None,
        table: Any = None,
        texts: Any = None,
        embeddings: Any = None,
    ) -> Self:
        """Make several edits at once, as `jaxtopics edit` does. If any is refused, nothing changes.

        Args:
            merge: Topics to make one, such as `[3, 7]`; or several such lists. Numbers are those before the edit.
            split: A topic to split in two, or several.
            drop: A topic to drop, or several.
            num_topics: To reduce to, after the rest.
            table: A file or a frame with `topic` and `name`, or names by topic. Equal names merge, and a blank drops.
            texts: For a split. By default, those that the model has at hand.
            embeddings: Theirs, as for `transform`.

        Returns:
            The model, changed in place.
        """
        edits = Edits({}, frames.as_merges(merge), frames.as_numbers(drop), frames.as_numbers(split), num_topics)
        return self._edit(edits.with_table(frames.as_name_table(table), self._result.topics), texts, embeddings)

    def rename(self, names: Mapping[int, str], *, group: bool = False) -> Self:
        """Give some topics names of your own, which no later edit replaces with ours.

        Args:
            names: By topic.
            group: Whether the numbers are those of groups instead.

        Returns:
            The model, changed in place.
        """
        require(isinstance(names, Mapping), "Pass the names by topic, as in {0: 'Sport'}.")
        return self._edit(Edits(group_names=names) if group else Edits(names))

    def name_topics(self, namer: Namer, texts: Any = None, *, embeddings: Any = None) -> Self:
        """Have a function, such as a `ChatNamer`, name and describe each topic. Your own names stay.

        Args:
            namer: `namer(words, examples)` gives a name, or a name and a sentence. Where it fails, the old name stays.
            texts: To take the examples from, which are masked. By default, any that the model has at hand.
            embeddings: Theirs, as for `transform`.

        Returns:
            The model, changed in place.
        """
        require(callable(namer), f"A namer is a function of a topic's words and examples, not {namer!r}.")
        found = self._find_texts(None if texts is None else frames.as_source(texts), embeddings)
        self.result_ = pipeline.edit(self.result_, Edits(), found.inferred if found else None, namer)
        return self

    def merge(self, *topics: Any, texts: Any = None, embeddings: Any = None) -> Self:
        """Make some topics one, under the lowest of their numbers.

        Args:
            *topics: Such as `[3, 7]`; or several such lists.
            texts: Only a seed's own model, or one from 0.2.0, needs them, and only for the new topic's NPMI.
            embeddings: Theirs, as for `transform`.

        Returns:
            The model, changed in place.
        """
        return self.edit(merge=topics[0] if len(topics) == 1 else topics, texts=texts, embeddings=embeddings)

    def split(self, topic: Any, texts: Any = None, *, embeddings: Any = None) -> Self:
        """Split a topic in two. The larger part keeps its number, and the other takes a new one.

        Args:
            topic: Its number; or a list, to split several.
            texts: To find the parts in. By default, those that the model has at hand.
            embeddings: Theirs, as for `transform`.

        Returns:
            The model, changed in place.
        """
        return self.edit(split=topic, texts=texts, embeddings=embeddings)

    def drop(self, *topics: Any) -> Self:
        """Take some topics away. Their documents become `unclear`.

        Args:
            *topics: Their numbers, or a list of them.

        Returns:
            The model, changed in place.
        """
        return self.edit(drop=topics)

    def reduce(self, num_topics: int, *, texts: Any = None, embeddings: Any = None) -> Self:
        """Merge the nearest topics, the small ones first.

        Args:
            num_topics: How many are to be left.
            texts: As for `merge`.
            embeddings: Theirs, as for `transform`.

        Returns:
            The model, changed in place.
        """
        return self.edit(num_topics=num_topics, texts=texts, embeddings=embeddings)

    def reset(self) -> Self:
        """Forget every edit and name, and return the model as it was fitted, or as the last update left it."""
        return self._edit(Edits(reset=True))

    def report(
        self,
        path: str | Path,
        texts: Any = None,
        *,
        embeddings: Any = None,
        text_column: str | None = None,
        group_by: str | Sequence[str] | None = None,
        period: str | None = None,
        day_first: bool | None = None,
        title: str | None = None,
        report: bool | None = None,
        explorer: bool | None = None,
        workbook: bool | None = None,
    ) -> Self:
        """Write the whole folder that `jaxtopics fit` writes: the model, the tables, the two pages and the workbook.

        Args:
            path: The folder. A file in the way that is not as jaxtopics wrote it is first copied to a backup.
            texts: The documents, or a frame whose other columns go into documents.csv. By default, those at hand.
            embeddings: As for `transform`.
            text_column: A frame's. By default it is found as in a file.
            group_by: A column to compare by, or several.
            period: As for `compare`.
            day_first: As for `compare`.
            title: What the pages call the texts.
            report: False leaves report.html out. By default it is written, unless the model's own folder left it out.
            explorer: Likewise for explore.html.
            workbook: Likewise for topics.xlsx.

        Returns:
            The model.
        """
        source, inferred = self._require_texts(texts, embeddings, text_column)
        require(inferred.documents.usable.any(), "There is no text to report on: every document is blank.")
        source = frames.grouped(source, group_by, Grouping(period, day_first))._replace(title=title or source.title)
        source = source.with_outputs(report=report, explorer=explorer, workbook=workbook)
        folder.write_folder(Path(path).expanduser(), self.result_, Texts(source, inferred))
        return self

    def figures(
        self,
        texts: Any = None,
        *,
        group_by: str | Sequence[str] | None = None,
        period: str | None = None,
        day_first: bool | None = None,
        embeddings: Any = None,
        text_column: str | None = None,
    ) -> dict[str, "Figure"]:
        """Draw the report's charts with Matplotlib, as in `model.figures()["topics"].savefig("topics.pdf")`.

        Args:
            texts: As for `report`. A model with none at hand draws the counts that it keeps.
            group_by: As for `report`.
            period: As for `compare`.
            day_first: As for `compare`.
            embeddings: As for `transform`.
            text_column: As for `assign`.

        Returns:
            `topics`; `groups`, if there are any; and for the topics that differ most, such as `3 by year`.
        """
        from jaxtopics.report.figures import draw_all

        if texts is None and group_by is None and self._find_texts(None, embeddings) is None:
            return draw_all(Overview.of(self.result_))
        source, inferred = self._require_texts(texts, embeddings, text_column)
        source = frames.grouped(source, group_by, Grouping(period, day_first))
        return draw_all(Overview.of(self.result_, source, assign(self.result_.topics, inferred)))

    def save(self, path: str | Path) -> None:
        """Save every seed and every edit, atomically. Files that jaxtopics did not write are left alone.

        Args:
            path: A folder for the model. If it is the one that this fit's tables are in, they are written again too.
        """
        folder.save(Path(path).expanduser(), self._result, self._texts)

    @classmethod
    def load(cls, path: str | Path, encoder: str | Path | None = None) -> Self:
        """Open a saved model. This never runs code from it.

        Args:
            path: The model's folder; or the one that `jaxtopics fit` wrote, whose texts it then has at hand.
            encoder: Where its encoder is now: a folder or a hub name. The weights must be those it was fitted with.

        Returns:
            The fitted model.
        """
        path = Path(path).expanduser().absolute()
        result = folder.open_model(path, encoder)
        return cls(**result.arguments)._adopt(result, path if folder.results_folder(path) == path else None)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = InputTags(one_d_array=True, two_d_array=False, string=True, allow_nan=True)
        return tags

    def __getstate__(self) -> dict:
        """A pickle, like a saved model, holds no document."""
        state = dict(super().__getstate__())
        return state | {"_texts": None, "_folder": None} if "_texts" in state else state

    def __deepcopy__(self, memo: dict) -> Self:
        """A copy to try an edit on has the same texts at hand."""
        twin = copy(self)
        twin.__dict__ = deepcopy(twin.__dict__, memo)
        if "_texts" in vars(self):
            twin._texts, twin._folder = self._texts, self._folder
        return twin

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """In a notebook a fitted model shows its findings and its topics."""
        if "result_" not in vars(self):
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "text/html": render_summary(Overview.of(self.result_))}
