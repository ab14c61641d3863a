"""A corpus as one array of word numbers."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress, count

import numpy as np
from jaxtyping import Bool, Int
from scipy import sparse

from jaxtopics import cores
from jaxtopics.corpus.words import ACRONYM, BREAK, JOINER, WHOLE_RULES, folded, words_and_breaks
from jaxtopics.streams import chunks

CHARACTERS_PER_PROCESS = 10_000_000  # about a second's work, which repays starting one


@dataclass(frozen=True)
class Tokens:
    """A corpus as word numbers, end to end. Document d is `ids[pointers[d] : pointers[d + 1]]`."""

    words: Sequence[str]  # the distinct ones, in order of first appearance
    ids: Int[np.ndarray, " tokens"]
    pointers: Int[np.ndarray, " documents+1"]
    joins: Bool[np.ndarray, " tokens"]  # whether the next word follows with no punctuation between

    def __len__(self) -> int:
        return len(self.pointers) - 1

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's number. Where the corpus has both IT and the pronoun, "it" is the acronym."""
        numbers = {word: number for number, word in enumerate(self.words)}
        return numbers | {word[:-1]: number for word, number in numbers.items() if word.endswith(ACRONYM)}

    @cached_property
    def documents(self) -> Int[np.ndarray, " tokens"]:
        """[tokens]. The document that each token is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.pointers))

    @cached_property
    def _by_word(self) -> tuple[Int[np.ndarray, " tokens"], Int[np.ndarray, " words+1"]]:
        """Every place, grouped by its word, and where each word's group starts."""
        table = sparse.csr_array(
            (self.joins, self.ids, np.arange(len(self.ids) + 1)), (len(self.ids), len(self.words))
        ).tocsc()
        return table.indices, table.indptr

    def among_words(self, words: Collection[str]) -> Bool[np.ndarray, " words"]:
        """Mark some words.

        Args:
            words: Any.

        Returns:
            [words]. True for each of ours that is one of them.
        """
        return np.fromiter(map(frozenset(words).__contains__, self.words), bool, len(self.words))

    def where(self, test: Callable[[str], object]) -> Bool[np.ndarray, " tokens"]:
        """Mark the uses of some words.

        Args:
            test: It is called once for each distinct word.

        Returns:
            [tokens]. True where the word passes.
        """
        return np.fromiter(map(bool, map(test, self.words)), bool, len(self.words))[self.ids]

    def respelled(self, spellings: Sequence[str]) -> "Tokens":
        """Spell the words anew.

        Args:
            spellings: One for each word. Those that are equal become one word.

        Returns:
            The same documents, under new word numbers.
        """
        numbers: dict[str, int] = defaultdict(count().__next__)
        renumbered = np.fromiter(map(numbers.__getitem__, spellings), np.int32, len(spellings))
        return Tokens(list(numbers), renumbered[self.ids], self.pointers, self.joins)

    def fused(self, starts: Int[np.ndarray, " runs"], length: int) -> "Tokens":
        """Make some runs of tokens into one token each.

        Args:
            starts: [runs]. Each run's first place, in order. One that overlaps the run before it is left.
            length: Of every run.

        Returns:
            The same documents, with a new word such as "not_clean" for each distinct run, after the others.
        """
        places = starts[np.diff(starts, prepend=-length) >= length, None] + np.arange(length)[None]
        runs, kinds = np.unique(self.ids[places], axis=0, return_inverse=True)
        words = [*self.words, *(JOINER.join(self.words[word] for word in run) for run in runs.tolist())]
        ids, joins, kept = self.ids.copy(), self.joins.copy(), np.ones(len(self.ids), bool)
        ids[places[:, 0]], joins[places[:, 0]] = len(self.words) + kinds, self.joins[places[:, -1]]
        kept[places[:, 1:]] = False
        pointers = np.concatenate([[0], np.cumsum(kept)])[self.pointers]
        return Tokens(words, ids[kept], pointers, joins[kept])

    def keep(self, kept: Bool[np.ndarray, " tokens"]) -> "Tokens":
        """Drop some tokens.

        Args:
            kept: [tokens]. False for those to drop.

        Returns:
            The same documents and word numbers. The words on either side of a dropped token do not join.
        """
        pointers = np.concatenate([[0], np.cumsum(kept)])[self.pointers]
        joins = self.joins & np.roll(kept, -1)
        return Tokens(self.words, self.ids[kept], pointers, joins[kept])

    def among(self, documents: Bool[np.ndarray, " documents"]) -> "Tokens":
        """Empty all but some documents.

        Args:
            documents: [documents]. True for those that keep their words.

        Returns:
            As many documents as before, with the same word numbers.
        """
        return self if documents.all() else self.keep(documents[self.documents])

    def take(self, documents: Int[np.ndarray, " taken"]) -> "Tokens":
        """Put documents in another order.

        Args:
            documents: [taken]. The document that is to come to each place.

        Returns:
            Those documents, with the same word numbers.
        """
        taken = sparse.csr_array((self.joins, self.ids, self.pointers), (len(self), len(self.words)))[documents]
        return Tokens(self.words, taken.indices.astype(np.int32), taken.indptr.astype(np.int64), taken.data)

    def repeated(self) -> "Tokens":
        """Drop the words that only one document has, which in a sample are most of them.

        Returns:
            The same documents, under new word numbers.
        """
        is_repeated = count_words(self).sign().sum(axis=0) > 1
        kept = self.keep(is_repeated[self.ids])
        numbers = (np.cumsum(is_repeated) - 1).astype(np.int32)
        return Tokens(list(compress(self.words, is_repeated)), numbers[kept.ids], kept.pointers, kept.joins)

    def without(self, phrases: Sequence[str]) -> "Tokens":
        """Drop the words of some phrases, wherever they stand in a row.

        Args:
            phrases: Spelt as `as_term` spells them.

        Returns:
            The same documents and word numbers.
        """
        if not phrases:
            return self
        kept = np.ones(len(self.ids), bool)
        for phrase in phrases:
            kept[self.find(phrase)[:, None] + np.arange(phrase.count(JOINER) + 1)] = False
        return self.keep(kept)

    def find(self, phrase: str) -> Int[np.ndarray, " places"]:
        """Where a phrase's words stand in a row, with no punctuation between.

        Args:
            phrase: One word, or several with JOINER between them.

        Returns:
            [places]. The place in `ids` of each occurrence's first word, in order.
        """
        first, *rest = (self.index.get(word, -1) for word in phrase.split(JOINER))
        order, bounds = self._by_word
        places = order[bounds[first] : bounds[first + 1]] if first >= 0 else order[:0]
        for step, number in enumerate(rest):
            places = places[self.joins[places + step]]
            places = places[self.ids[places + step + 1] == number]
        return places


def _number(documents: Sequence[str | Sequence[str]], pretokenized: bool, rules: int) -> tuple[list[str], array, array]:
    """The distinct words, BREAK first; the documents end to end as their numbers; and each one's length in those."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    gap = numbers[BREAK]
    split = str.split if pretokenized else partial(words_and_breaks, rules=rules)
    stream, lengths = array("i"), array("i")
    for document in documents:
        start = len(stream)
        stream.extend(map(numbers.__getitem__, split(document) if isinstance(document, str) else document))
        stream.append(gap)
        lengths.append(len(stream) - start)
    return list(numbers), stream, lengths


def _in_one_spelling(tokens: Tokens, known: Iterable[str]) -> Tokens:
    """Of "wi-fi" and "wifi", take the one that is known, or else the commoner."""
    uses, keys = np.bincount(tokens.ids, minlength=len(tokens.words)).tolist(), list(map(folded, tokens.words))
    commonest = {key: word for _, word, key in sorted(zip(uses, tokens.words, keys, strict=True))}
    chosen = commonest | {folded(word): word for term in known for word in term.split(JOINER)}
    return tokens.respelled([chosen[key] for key in keys])


def tokenize(
    documents: Iterable[str | Sequence[str]],
    pretokenized: bool = False,
    rules: int = WHOLE_RULES,
    known: Iterable[str] = (),
) -> Tokens:
    """Tokenise a corpus, on every core if it is large.

    Args:
        documents: Texts; or lists of tokens, which are taken as they are.
        pretokenized: Split texts on white space, and change nothing else.
        rules: Which version of the text rules to follow.
        known: Terms whose spelling is to be followed, where a word has several.

    Returns:
        The tokens, which do not depend on the number of cores.
    """
    documents = list(documents)
    characters = 0 if pretokenized else sum(len(text) for text in documents if isinstance(text, str))
    workers = min(cores.count(), 1 + characters // CHARACTERS_PER_PROCESS)
    parts = list(chunks(documents, math.ceil(len(documents) / workers))) or [[]]

    numbers: dict[str, int] = defaultdict(count(-1).__next__)  # BREAK is -1
    streams, lengths = [], array("i", [0])
    number = partial(_number, pretokenized=pretokenized, rules=rules)
    for words, stream, part_lengths in cores.in_processes(number, parts):
        renumbered = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
        streams.append(renumbered[np.frombuffer(stream, np.int32)])
        lengths.extend(part_lengths)
    ids = np.concatenate(streams)
    tokens = Tokens(list(numbers)[1:], ids, np.cumsum(lengths, dtype=np.int64), ids >= 0).keep(ids >= 0)
    return _in_one_spelling(tokens, known) if characters and rules == WHOLE_RULES else tokens


def count_words(tokens: Tokens) -> sparse.csr_array:
    """The bags of words.

    Args:
        tokens: The corpus.

    Returns:
        [documents, words]. Counts as float32, with the columns in the order of `tokens.words`.
    """
    entries = np.ones(len(tokens.ids), np.float32), tokens.ids, tokens.pointers
    counts = sparse.csr_array(entries, shape=(len(tokens), len(tokens.words)), copy=True)
    counts.sum_duplicates()
    return counts
