"""One document's topics: the phrases near the path of a generated title (Vasilyev et al. 2020)."""

from jaxtopics.settings import LabelerTraining
from jaxtopics.titlepath.decompose import TitleSpan, decompose
from jaxtopics.titlepath.labeler import Labeler, Labels, rank_phrases
from jaxtopics.titlepath.path import Candidate, TitlePath
from jaxtopics.titlepath.phrases import Phrase, noun_chunks
from jaxtopics.titlepath.training import train_labeler

__all__ = [
    "Candidate",
    "Labeler",
    "LabelerTraining",
    "Labels",
    "Phrase",
    "TitlePath",
    "TitleSpan",
    "decompose",
    "noun_chunks",
    "rank_phrases",
    "train_labeler",
]
