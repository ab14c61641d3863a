"""Split texts of any script into words, and hold a corpus as one array of word numbers."""

import html
import math
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count

import numpy as np
import regex
from jaxtyping import Bool, Int
from scipy import sparse

from jaxtopics import cores
from jaxtopics.corpus.private import without_private
from jaxtopics.streams import chunks

CHARACTERS_PER_PROCESS = 10_000_000  # about a second's work, which repays starting one
TEXT_RULES = 2  # the latest. A saved model reads texts by those that it was fitted with
BREAK = ""  # stands for punctuation and numbers while tokenising
JOINER = "_"  # between the words of a phrase

_PAIRED = r"\p{Han}\p{Hiragana}\p{Line_Break=SA}"  # scripts with no spaces: these are read in pairs of signs
UNSPACED = regex.compile(rf"[{_PAIRED}\p{{Katakana}}]")
_ADDRESS_IN_RULES_1 = regex.compile(r"(?:https?://|www\.)[!-~]+|(?<![\w.+-])[a-z0-9_.+-]++@[a-z0-9-]+\.[a-z0-9.-]+")
_ENTITY = regex.compile(r"&#?\w{1,32};")
_TAG = regex.compile(
    r"(?i)</[a-z][a-z0-9]*>|<(?:br|hr|p|b|i|u|em|strong|div|span|ul|ol|li) ?/?>|<[a-z]+ [a-z-]+=[^<>]*>"
)
_WORD = regex.compile(
    rf"""(\p{{Katakana}}[\p{{Katakana}}ー]*
        | [[{_PAIRED}]&&[\p{{L}}\p{{M}}]]+
        | [\p{{L}}--[{_PAIRED}]][[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--[{_PAIRED}\p{{Katakana}}\ufe0f]]*
          (?:\+\+|\#(?!\w))?
        ) | \p{{N}}[\p{{N}}a-z]* | [^\s\p{{L}}\p{{N}}\-]+""",
    regex.VERBOSE | regex.V1,
)
_PAIRED_RUN, _SIGN = regex.compile(rf"[{_PAIRED}]"), regex.compile(r"\X")
# Marks past the 30th on one letter, Unicode's own bound for real text, take quadratic time to put in order.
_STACKED = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
_INVISIBLE = regex.compile("[\u00ad\u2060\ufeff]")


def without_stacks(text: str) -> str:
    """Make a text quick to normalise.

    Args:
        text: In any script.

    Returns:
        The text with at most 30 marks on a letter.
    """
    return _STACKED.sub(r"\1", text)


def normalize(text: str) -> str:
    """One spelling for each word.

    Args:
        text: In any script.

    Returns:
        The text with composed accents, plain forms of ligatures and no soft hyphens, in lower case.
    """
    if text.isascii():
        return text.lower()
    text = without_stacks(_INVISIBLE.sub("", text))
    return unicodedata.normalize("NFKC", text).replace("İ", "I").lower()


def _pairs(run: str) -> list[str]:
    signs = _SIGN.findall(run)
    return [first + second for first, second in zip(signs, signs[1:], strict=False)] or signs


def _split(text: str, rules: int = TEXT_RULES) -> list[str]:
    text = _TAG.sub(" . ", text) if "<" in text else text
    text = normalize(_ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text)
    text = _ADDRESS_IN_RULES_1.sub(" . ", text) if rules == 1 else without_private(text)
    words = _WORD.findall(text)
    if text.isascii() or not _PAIRED_RUN.search(text):
        return words
    return [part for word in words for part in (_pairs(word) if _PAIRED_RUN.match(word) else [word])]


def split_text(text: str) -> list[str]:
    """The words of a text, by the latest text rules.

    Args:
        text: As it was written.

    Returns:
        Its words in order and in lower case, less numbers, HTML, addresses and identifiers. Chinese, Japanese, Thai
        and other scripts with no spaces give overlapping pairs of signs.
    """
    return [word for word in _split(text) if word != BREAK]


def as_term(text: str) -> str:
    """A word or phrase as the vocabulary spells it.

    Args:
        text: As a user would write it, such as "Credit card".

    Returns:
        The term, such as "credit_card". It is blank if the text has no words.
    """
    return JOINER.join(split_text(text))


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
        """Each word's number."""
        return {word: number for number, word in enumerate(self.words)}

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
    split = str.split if pretokenized else partial(_split, rules=rules)
    stream, lengths = array("i"), array("i")
    for document in documents:
        start = len(stream)
        stream.extend(map(numbers.__getitem__, split(document) if isinstance(document, str) else document))
        stream.append(gap)
        lengths.append(len(stream) - start)
    return list(numbers), stream, lengths


def tokenize(documents: Iterable[str | Sequence[str]], pretokenized: bool = False, rules: int = TEXT_RULES) -> Tokens:
    """Tokenise a corpus, on every core if it is large.

    Args:
        documents: Texts; or lists of tokens, which are taken as they are.
        pretokenized: Split texts on white space, and change nothing else.
        rules: Which version of the text rules to follow.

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
    return Tokens(list(numbers)[1:], ids, np.cumsum(lengths, dtype=np.int64), ids >= 0).keep(ids >= 0)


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
