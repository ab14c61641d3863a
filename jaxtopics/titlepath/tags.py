"""Parts of speech: the few that noun phrases need, and NLTK's tagger as their source."""

from functools import cache
from typing import Any

from jaxtopics.errors import InputError
from jaxtopics.titlepath.words import Words

TAGS = ("X", "NN", "NNS", "NNP", "JJ", "VB", "VBN", "VBG", "CD", "DT", "IN", "POS", "CC", "RB")
_MERGED = {"NNPS": "NNP", "JJR": "JJ", "JJS": "JJ", "VBD": "VB", "VBP": "VB", "VBZ": "VB", "FW": "NN"}


@cache
def nltk_tagger() -> Any:
    """NLTK's tagger, loaded once; or an error that says how to download its data."""
    from nltk.tag import PerceptronTagger

    try:
        return PerceptronTagger()
    except LookupError as error:
        raise InputError(
            "NLTK's tagger is not installed. Run: python -m nltk.downloader averaged_perceptron_tagger_eng"
        ) from error


def nltk_tags(words: Words, stop: int | None = None) -> list[str]:
    """Tag a document with NLTK, a sentence at a time.

    Args:
        words: The document.
        stop: Only the words before this index are tagged. By default, all are.

    Returns:
        One of TAGS for each word or mark, with X for any other part of speech.
    """
    tags = []
    for sentence in words.sentences(stop):
        # The tagger never saw curly quotes or emoji, and takes them for nouns.
        forms = [form if words.is_word[i] or form.isascii() else "," for i in sentence for form in [words.forms[i]]]
        tags += [_MERGED.get(tag, tag) for _, tag in nltk_tagger().tag(forms)]
    return [tag if tag in TAGS else "X" for tag in tags]
