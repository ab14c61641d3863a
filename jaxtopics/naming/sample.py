"""The documents that names are drawn from and checked against: a random few from each topic."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse

from jaxtopics.corpus.function_words import listed
from jaxtopics.corpus.language import ENGLISH, function_words, stemmer
from jaxtopics.corpus.repeats import independent_rows
from jaxtopics.corpus.tokens import count_words
from jaxtopics.corpus.words import ACRONYM, JOINER, as_term, split_text
from jaxtopics.features.documents import unit_rows
from jaxtopics.features.encoder import embed
from jaxtopics.features.learning import Learned
from jaxtopics.naming.phrases import find_phrases
from jaxtopics.naming.spelling import plain, spell
from jaxtopics.naming.title_paths import TitlePaths, nouns_by_capitals, read_title_paths
from jaxtopics.titlepath import Labeler

DOCUMENTS, FEWEST, MOST = 4000, 40, 300  # in all, and for each topic: enough to tell a share to a few points
LABELLED, FEWEST_LABELLED, MOST_LABELLED = 200, 1, 10  # of those, for the span model, which takes a second over them
BUNDLED = 8  # short texts of one topic that may share a window of the span model
GERMAN = "de"
SPELLED = 50  # texts that a phrase's spelling is taken from


def _rows(table: sparse.csc_array, column: int) -> Int[np.ndarray, " entries"]:
    """SciPy's own indexing takes a hundred times as long."""
    return table.indices[table.indptr[column] : table.indptr[column + 1]]


class Sample:
    """A sample of a corpus, and its phrases. A phrase is known by its place in `phrases.words`.

    Args:
        learned: The corpus.
        labels: [rows]. Each row's topic, or a negative number if it has none.
        labeler: Reads a few of each topic's texts, if they are English.

    Attributes:
        labels: [documents]. Each sampled document's topic.
        directions: [documents, features]. From `Featurizer.directions`.
        has_encoder: Whether phrases can be embedded beside them.
        votes: [documents, phrases]. 1 where a phrase is near a document's title path.
        uses: [phrases]. How many documents have each.
    """

    def __init__(self, learned: Learned, labels: Int[np.ndarray, " rows"], labeler: Labeler | None) -> None:
        self._featurizer, texts = learned.featurizer, learned.documents.texts
        self.languages = self._featurizer.vocabulary.languages
        topics = np.unique(labels[labels >= 0])
        shuffled = np.random.default_rng(0).permutation(np.flatnonzero(independent_rows(texts)))
        each = np.clip(DOCUMENTS // len(topics), FEWEST, MOST)
        by_topic = [shuffled[labels[shuffled] == topic][:each] for topic in topics]
        rows = np.concatenate(by_topic)
        self.labels, self._texts = labels[rows], [texts[row] for row in rows]
        self.directions = self._featurizer.directions(learned.documents, rows)
        self.has_encoder = self._featurizer.encoder is not None

        tokens = learned.content.take(rows).repeated()
        languages = [*self.languages, *self._featurizer.vocabulary.rare_languages]
        stopped = [as_term(word) for word in self._featurizer.settings.stop_words]
        self.phrases = find_phrases(tokens.without(stopped), languages)
        self.uses, self._has_phrase = self.phrases.present.sum(axis=0), self.phrases.present.tocsc()
        self.negations = frozenset().union(*(listed("negations").get(code, ()) for code in self.languages))
        self._function_words = frozenset().union(*map(function_words, self.languages)) - self.negations
        self._stem = cache(stemmer(self.languages))
        tokens = tokens.fused(np.flatnonzero(tokens.among_words(self.negations)[tokens.ids] & tokens.joins), 2)
        self._stemmed = tokens.respelled([self._stem(word.removesuffix(ACRONYM)) for word in tokens.words])
        self._has_stem = count_words(self._stemmed).sign().tocsc()
        self._vectors: dict[int, np.ndarray] = {}

        self.paths, self.votes = self._read(labeler)

    def _read(self, labeler: Labeler | None) -> tuple[TitlePaths, sparse.csr_array]:
        votes = sparse.lil_array(self.phrases.present.shape)
        if labeler is None:
            return nouns_by_capitals(self._texts if self.languages[0] == GERMAN else []), votes.tocsr()
        by_topic = [np.flatnonzero(self.labels == topic) for topic in np.unique(self.labels)]
        each = np.clip(LABELLED // len(by_topic), FEWEST_LABELLED, MOST_LABELLED)
        bundles = [own[first::each][:BUNDLED] for own in by_topic for first in range(min(each, len(own)))]
        texts = ["\n\n".join(self._texts[document] for document in bundle) for bundle in bundles]
        paths, numbers = read_title_paths(labeler, texts), {words: at for at, words in enumerate(self.phrases.words)}
        for bundle, near in zip(bundles, paths.phrases, strict=True):
            votes[bundle[0], [numbers[words] for words in near if words in numbers]] = 1
        return paths, votes.tocsr()

    def stems(self, phrase: int) -> frozenset[str]:
        """What a phrase says, whatever its order and endings.

        Args:
            phrase: Its number.

        Returns:
            The stems of its words of content. A negated word is another word, such as not_clean.
        """
        return self._stems(self.phrases.words[phrase])

    def name_stems(self, name: str) -> frozenset[str]:
        """`stems`, for a name that may be in no text.

        Args:
            name: As it is shown.

        Returns:
            Likewise.
        """
        return self._stems([word for word in split_text(name, self._featurizer.vocabulary.text_rules) if word])

    def _stems(self, words: Sequence[str]) -> frozenset[str]:
        terms: list[str] = []
        for word in words:
            terms.append(terms.pop() + JOINER + word if terms and terms[-1] in self.negations else word)
        return frozenset(map(self._stem, [term for term in terms if term not in self._function_words] or terms))

    def ending(self, phrase: int) -> int:
        """Measure how inflected a phrase is, in a language where that makes a poor name: "Städten" for "Stadt".

        Args:
            phrase: Its number.

        Returns:
            The letters of its last word that are not in the stem; 0 in English.
        """
        last = self.phrases.words[phrase][-1]
        return 0 if self.languages[0] == ENGLISH else len(last) - len(self._stem(last))

    def has_stems(self, phrase: int) -> Bool[np.ndarray, "stems documents"]:
        """Find a phrase's words, in any of their forms.

        Args:
            phrase: Its number.

        Returns:
            [stems, documents]. For each of its `stems`, the documents that have it.
        """
        stems = self.stems(phrase)
        has = np.zeros((len(stems), len(self.labels)), bool)
        has[:, _rows(self._has_phrase, phrase)] = True
        for place, stem in enumerate(stems):
            if stem in self._stemmed.index:
                has[place, _rows(self._has_stem, self._stemmed.index[stem])] = True
        return has

    def vectors(self, phrases: Sequence[int]) -> Float[np.ndarray, "phrases width"]:
        """Embed phrases, each only once.

        Args:
            phrases: Their numbers.

        Returns:
            [phrases, width]. At length 1, beside `directions`.
        """
        if new := sorted(set(phrases) - self._vectors.keys()):
            texts = [plain(self.phrases.words[phrase]) for phrase in new]
            vectors, _ = embed(texts, self._featurizer.encoder, self._featurizer.settings)
            self._vectors |= zip(new, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), strict=True)
        return np.array([self._vectors[phrase] for phrase in phrases])

    def centre(self, inside: Bool[np.ndarray, " documents"]) -> Float[np.ndarray, " features"]:
        """Find where some documents lie.

        Args:
            inside: [documents]. Which.

        Returns:
            [features]. Their mean direction, at length 1.
        """
        return unit_rows(self.directions[inside].sum(axis=0)[None])[0]

    def likeness(self, phrase: int, has_words: Bool[np.ndarray, " documents"]) -> Float[np.ndarray, " documents"]:
        """Search the documents for a phrase's meaning.

        Args:
            phrase: Its number.
            has_words: [documents]. Those that have all its words. With no encoder, they stand for its meaning.

        Returns:
            [documents]. Higher for those that are more like it.
        """
        return self.directions @ (self.vectors([phrase])[0] if self.has_encoder else self.centre(has_words))

    def spelled(self, phrase: int, inside: Bool[np.ndarray, " documents"]) -> str:
        """Spell a phrase as some documents do.

        Args:
            phrase: Its number.
            inside: [documents]. A topic's.

        Returns:
            The phrase, with its capitals and marks.
        """
        having = _rows(self._has_phrase, phrase)
        return spell(self.phrases.words[phrase], [self._texts[row] for row in having[inside[having]][:SPELLED]])
