"""The runs of words that could be names, and which of a sample of documents have each."""

from typing import NamedTuple

import numpy as np
import regex
from jaxtyping import Bool, Float, Int
from scipy import sparse

from jaxtopics.corpus.content import Roles
from jaxtopics.corpus.function_words import listed
from jaxtopics.corpus.language import ENGLISH, function_words
from jaxtopics.corpus.tokens import Tokens, count_words
from jaxtopics.corpus.vocabulary import MIN_DOCUMENTS
from jaxtopics.corpus.words import ACRONYM, UNSPACED

MAX_WORDS = 4  # a longer name does not fit a table or a chart
FORMULA = 0.25  # of the documents. A phrase is whole without so common a word before it
READ = 200  # tokens at the start of a document, where it says what it is about

# Pairs of Thai signs are no words, and Japanese writes its endings and particles in hiragana.
_NO_EDGE = regex.compile(r"[\p{Line_Break=SA}\p{Hiragana}]")


class Phrases(NamedTuple):
    """Every phrase that several documents have."""

    words: list[tuple[str, ...]]
    present: sparse.csr_array  # [documents, phrases]. 1 where the document has it
    is_part: Float[np.ndarray, " phrases"]  # the largest share of its uses that go on with one same word, or follow it


def _is_edge(sign: str, word: str, languages: list[str]) -> bool:
    """Whether a name may begin or end with this sign of a word, in a script with no spaces."""
    is_function = _NO_EDGE.match(sign) or any(sign in function_words(language) for language in languages)
    return not (UNSPACED.match(word) and is_function)


def _is_listed(tokens: Tokens, part: str, languages: list[str]) -> Bool[np.ndarray, " tokens"]:
    return tokens.among_words(listed("names")[part] if ENGLISH in languages else ())[tokens.ids]


def _edges(tokens: Tokens, roles: Roles, languages: list[str]) -> tuple[Bool[np.ndarray, " tokens"], ...]:
    """Where a phrase may begin, and where it may end. It never parts a negation from its word."""
    is_particle = _is_listed(tokens, "particles", languages) | (
        _is_listed(tokens, "last_particles", languages) & ~tokens.joins
    )
    begins = (roles.is_content & ~np.roll(roles.negates_next, 1)) | roles.negates_next
    ends = (roles.is_content & ~np.roll(roles.negates_last, -1)) | roles.negates_last | roles.is_label
    ends |= is_particle & np.roll(roles.is_content, 1)
    if any(map(UNSPACED.match, tokens.words)):
        begins &= tokens.where(lambda word: _is_edge(word[0], word, languages))
        ends &= tokens.where(lambda word: _is_edge(word[-1], word, languages))
    return begins, ends


def _largest_share(phrases: Int[np.ndarray, " uses"], beside: Int[np.ndarray, " uses"], size: int) -> np.ndarray:
    """For each phrase, the share of its uses that have the commonest word beside them. -1 stands for no word."""
    has_word = beside >= 0
    pairs = sparse.csr_array((np.ones(has_word.sum()), (phrases[has_word], beside[has_word])), (size, beside.max() + 2))
    return pairs.max(axis=1).toarray().ravel() / np.bincount(phrases, minlength=size)


def find_phrases(tokens: Tokens, languages: list[str]) -> Phrases:
    """List the runs of up to four words that begin and end with a word of content. English articles are left out.

    Args:
        tokens: The documents, with their function words.
        languages: Theirs.

    Returns:
        Those that `MIN_DOCUMENTS` or more have, so that none is one person's own.
    """
    tokens = tokens.keep(np.arange(len(tokens.ids)) - tokens.pointers[tokens.documents] < READ)
    roles = Roles(tokens, languages)
    is_article = _is_listed(tokens, "articles", languages)
    kept = ~(is_article & roles.is_function & tokens.joins)
    begins, ends, is_content = (mask[kept] for mask in (*_edges(tokens, roles, languages), roles.is_content))
    is_link = _is_listed(tokens, "links", languages) | roles.is_negation
    may_be_inside = (is_link | ~roles.is_function | (languages[0] != ENGLISH))[kept]
    ids, joins, documents = tokens.ids[kept], tokens.joins[kept], tokens.documents[kept]
    word_after = np.where(joins & np.roll(is_content, -1), np.roll(ids, -1), -1)
    word_before = np.roll(np.where(joins & is_content, ids, -1), 1)
    is_formula = count_words(tokens).sign().sum(axis=0) > FORMULA * len(tokens)
    telling_word_before = np.where(np.append(is_formula, True)[word_before], -1, word_before)

    spellings = [word.removesuffix(ACRONYM) for word in tokens.words]
    words, tables, shares = [], [sparse.csr_array((len(tokens), 0))], [np.zeros(0)]
    starts = np.flatnonzero(begins)
    kinds = np.zeros(len(starts), np.int64)  # equal for runs of the same words
    for length in range(1, MAX_WORDS + 1):
        kinds = np.unique(kinds * len(spellings) + ids[starts + length - 1], return_inverse=True)[1]
        may_go_on = np.bincount(kinds)[kinds] >= MIN_DOCUMENTS
        is_whole = may_go_on & ends[starts + length - 1]
        if is_whole.any():
            places = starts[is_whole]
            _, firsts, phrases = np.unique(kinds[is_whole], return_index=True, return_inverse=True)
            shape = len(tokens), len(firsts)
            present = sparse.csr_array((np.ones(len(places)), (documents[places], phrases)), shape).sign()
            is_common = present.sum(axis=0) >= MIN_DOCUMENTS
            runs = ids[places[firsts[is_common], None] + np.arange(length)[None]]
            words += [tuple(map(spellings.__getitem__, run)) for run in runs.tolist()]
            tables.append(present[:, is_common])
            before = word_before[places] if length == 1 else telling_word_before[places]
            sides = before, word_after[places + length - 1]
            shares.append(np.maximum(*(_largest_share(phrases, side, len(firsts)) for side in sides))[is_common])
        may_go_on &= (joins & may_be_inside)[starts + length - 1]
        starts, kinds = starts[may_go_on], kinds[may_go_on]
    return Phrases(words, sparse.hstack(tables, format="csr"), np.concatenate(shares))
