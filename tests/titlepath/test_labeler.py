import json
import pickle
from itertools import combinations, count
from pathlib import Path

import jax
import numpy as np
import pytest

from experiments.benchmarks.keyphrases import f1
from jaxtopics import InputError, Labeler, shipped
from jaxtopics.titlepath import decompose, paper_ranking, rank_phrases
from jaxtopics.titlepath import labeler as labeler_module
from jaxtopics.titlepath.decompose import MAX_SPAN
from jaxtopics.titlepath.phrases import noun_phrases
from jaxtopics.titlepath.words import split_words

ARTICLE = (
    "Andy Burnham has promised a new tram network for Greater Manchester. The tram network would link Bolton "
    "with Stockport, Burnham said on Monday. Critics say that Burnham has not explained how the Bank of England "
    "would view the extra borrowing."
)


@pytest.fixture(scope="module")
def labeler():
    return Labeler.load()


def spelled(phrases):
    return [phrase.text for phrase in phrases]


def test_decomposition_is_greedy_skips_absent_words_and_knows_every_place():
    spans = decompose("NEW TRAM NETWORK: Burnham unveils Manchester plan", ARTICLE)
    assert [(span.text, len(span.places)) for span in spans] == [
        ("new tram network", 1),
        ("Burnham", 3),
        ("Manchester", 1),
    ]


def test_an_article_gets_its_topics_once_each(labeler):
    (phrases,) = labeler.label([ARTICLE], 20)
    assert {"Andy Burnham", "tram network", "Greater Manchester"} <= set(spelled(phrases[:5]))
    assert [phrase.score for phrase in phrases] == sorted((phrase.score for phrase in phrases), reverse=True)
    for first, second in combinations((set(text.lower().split()) for text in spelled(phrases)), 2):
        assert not (first <= second or second <= first)
    assert "Bank of England" in spelled(phrases) and len(phrases) < 20


@pytest.mark.parametrize("ranking", ["default", "paper"])
def test_a_phrase_is_one_span_of_one_sentence(labeler, ranking):
    texts = [
        "😀👩‍🔬 Cafe\u0301 owners fear rising rents. Landlords’ groups disagree.Rent controls loom",
        "Steel tariffs hurt exporters in the U.S. Trade officials said so.\nFactory closures\nUnion leaders object",
    ]
    found = labeler.label(texts, 30, ranking=ranking)
    assert any(found)
    for text, phrases in zip(texts, found, strict=True):
        for phrase in phrases:
            assert text[phrase.start : phrase.end] == phrase.text
            assert not any(seam in phrase.text for seam in ("\n", ". ", ".R"))


def test_odd_texts_give_something_sensible_or_nothing(labeler):
    found = labeler.label(
        ["", None, "...!", "the of", "机器学习很有趣", "x" * 5000, "Volcano", "Die Bäume sind grün.", ARTICLE]
    )
    assert found[:6] == [[]] * 6 and spelled(found[6]) == ["Volcano"] and len(found[8]) == 5
    with pytest.raises(InputError, match="one string"):
        labeler.label(ARTICLE)


def test_a_document_gets_the_same_answer_in_any_company(labeler):
    assert labeler.label([ARTICLE])[0] == labeler.label(["Other news.", ARTICLE * 9] * 3 + [ARTICLE])[-1]


def test_long_documents_are_read_to_the_limit(labeler, monkeypatch, caplog):
    text = "It was as it had been, and so on. " * 100 + ARTICLE
    assert "Andy Burnham" in spelled(labeler.label([text])[0])
    monkeypatch.setattr(labeler_module, "MAX_WORDS", 500)
    assert labeler.label([text]) == [[]] and "first 500 words" in caplog.text


def test_no_number_or_length_of_texts_compiles_anew(labeler, compiled):
    labeler.label(["Short.", "A long text. " * 50])
    compiled.clear()
    for size in 1, 7, 23:
        labeler.label(["The tram is late. " * (1 + 3 * number) for number in range(size)])
    assert not compiled


def test_a_labeler_can_be_sent_to_another_process(labeler):
    assert pickle.loads(pickle.dumps(labeler)).label(["The tram is late."]) == labeler.label(["The tram is late."])


def test_input_streams(labeler):
    numbers = count()
    stream = labeler.stream(f"Report {next(numbers)} on floods." for _ in range(10**9))
    assert next(stream).topics and next(numbers) <= 3 * labeler_module.CHUNK
    stream.close()


def test_the_path_shows_each_step_s_candidates(labeler):
    (path,) = labeler.paths([ARTICLE])
    steps = path.steps()
    assert path.title == " ".join(step[0].text for step in steps) and "Burnham" in path.title
    assert len({step[0].text.lower() for step in steps}) == len(steps)
    for step in steps:
        assert [candidate.rank for candidate in step] == list(range(len(step)))
        for candidate in step:
            assert ARTICLE[candidate.start : candidate.end] == candidate.text
            assert candidate.distance == pytest.approx((step[0].score - candidate.score) / abs(step[0].score))


def test_writing_with_the_cache_scores_as_training_does_in_one_pass(labeler):
    (path,) = labeler.paths([ARTICLE])
    trace, steps = path.traces[0], len(path.steps())
    window = jax.tree.map(lambda x: x[None], labeler._cutter.window(path.words, path.windows[0], labeler_module.WIDTHS))
    first, extra = np.divmod(trace.spans[None, :, 0], MAX_SPAN)
    scores, _ = jax.jit(labeler._model.apply)({"params": labeler._params}, window, first, first + extra)
    in_one_pass = np.take_along_axis(np.reshape(scores, (len(trace.spans), -1)), trace.spans, axis=1)
    np.testing.assert_allclose(in_one_pass[:steps], trace.scores[:steps], atol=0.1)


def test_one_s_own_candidates_are_ranked(labeler):
    found = labeler.label([ARTICLE], candidates=["monday", "TRAM network", "absent", "Manchester. The"])
    assert spelled(found[0]) == ["tram network", "Monday"]


def test_the_tag_head_follows_nltk(labeler, nltk_tagger):
    (path,) = labeler.paths([ARTICLE])
    assert np.mean(np.array(path.tags) == labeler_module.nltk_tags(path.words)) > 0.9
    assert "Andy Burnham" in spelled(rank_phrases(path, tagger="nltk"))


def test_chunks_give_up_their_names_and_lose_vague_words():
    words = split_words("new director Tulsi Gabbard met rising Bank of England staff")
    tags = "JJ NN NNP NNP VB VBG NNP IN NNP NN".split()
    found = {words.spelled(span.start, span.stop) for span in noun_phrases(words, tags).whole}
    assert {"director Tulsi Gabbard", "Tulsi Gabbard", "Bank of England"} <= found
    assert not any("new" in phrase for phrase in found)


def test_a_name_with_an_of_keeps_its_negation():
    words, tags = split_words("with no Certificate of Insurance"), "IN DT NNP IN NNP".split()
    found = {words.spelled(span.start, span.stop) for span in noun_phrases(words, tags).whole}
    assert "no Certificate of Insurance" in found and found.isdisjoint(["Certificate of Insurance", "no Certificate"])


def test_the_paper_s_two_examples_of_de_duplication():
    first = ["Trump", "Kurdish forces", "Donald Trump", "Trump", "fighters", "US-backed Kurdish fighters"]
    assert paper_ranking.deduplicate(first) == ["Donald Trump", "US-backed Kurdish fighters"]
    second = (
        "Qatar|Palestinians|West Bank|ceasefire deal|Qatar|Qatar|ceasefire deal|Qatar|Palestinians|"
        "Israeli-occupied West Bank|Qatar|Qatar|Qatar|Palestinians|Palestinians|West Bank|Qatar"
    )
    assert sorted(paper_ranking.deduplicate(second.split("|"))) == [
        "Israeli-occupied West Bank",
        "Palestinians",
        "Qatar",
        "ceasefire deal",
    ]


def test_the_five_criteria():
    near, far = (paper_ranking.Candidate("", 0, 0, 0, rank, distance) for rank, distance in [(0, 0), (9, 0.5)])
    assert paper_ranking.value("New York City", [near] * 4) == 1
    assert paper_ranking.value("deal", [far]) == pytest.approx((1 / 4 + 1 / 3) / 5)


def test_f1_stems_and_counts_each_phrase_once():
    assert f1(["Oil Spills", "oil spill", "ship"], ["oil spill", "tanker", "coast"]) == pytest.approx(0.4)


def test_the_checkpoint_is_within_its_limit():
    assert sum(file.stat().st_size for file in shipped.LABELER.rglob("*")) < 25e6


@pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parents[1].glob("data/labeler_*")), ids=lambda folder: folder.name
)
def test_every_released_format_opens(folder):
    expected = json.loads((folder / "expected.json").read_text())
    (path,) = Labeler.load(folder).paths([expected["text"]])
    np.testing.assert_allclose([candidate.score for candidate in path.steps(ranks=5)[0]], expected["scores"], atol=0.05)


WHOLE = (
    "no hot water|no free parking|no evidence of lung cancer|Windows 11|Type 2 diabetes|Industry 4.0|"
    "Parkinson's disease|first aid training|Internet of Things|C#|Node.js|environmental impact|401(k) plan"
)
BROKEN = (
    "hot water|free parking|lung cancer|Windows|Type|Industry|Parkinson|Black|aid training|Internet|Node|mental impact"
)


def test_phrases_are_whole_and_hold_no_markup(labeler):
    lines = (Path(__file__).parents[1] / "data/cases/phrases.txt").read_text(encoding="utf-8").splitlines()
    phrases = {phrase.text for found in labeler.label(lines) for phrase in found}
    assert phrases >= set(WHOLE.split("|")) and phrases.isdisjoint(BROKEN.split("|"))
    assert any(phrase.startswith("Black Friday") for phrase in phrases)
    assert {word for phrase in phrases for word in phrase.split()}.isdisjoint(["https", "amp", "br", "RT", "Elsevier"])
