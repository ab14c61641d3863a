import json
import logging
import shutil
from pathlib import Path

import jax
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from sklearn.preprocessing import normalize

from jaxtopics import Embedder, InputError, TopicModel
from jaxtopics.encoders import Bert, Pretrained
from jaxtopics.encoders import embedder as embedder_module
from tests.encoders.make_reference import MODELS, TEXTS
from tests.planted import sentences


@pytest.fixture
def folder(tmp_path):
    """The default encoder as a folder of the user's, cut to one layer."""
    source = Pretrained(MODELS[0]).weights_file.parent
    shutil.copytree(source, tmp_path / "encoder", ignore=shutil.ignore_patterns("onnx", "openvino", "*.bin"))
    edit(tmp_path / "encoder/config.json", num_hidden_layers=1)
    return tmp_path / "encoder"


@pytest.fixture
def encoded(monkeypatch):
    """The texts that have gone through an encoder."""
    texts, encode = [], Embedder._encode
    monkeypatch.setattr(
        Embedder, "_encode", lambda self, plan, *rest: texts.extend(plan.new) or encode(self, plan, *rest)
    )
    return texts


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def test_an_embedding_does_not_depend_on_its_neighbours(optimized):
    embedder = Embedder(cache=False)
    together = embedder.embed([*TEXTS, TEXTS[0], None])
    np.testing.assert_allclose(embedder.embed(TEXTS[:1])[0], together[0], atol=1e-3)
    np.testing.assert_array_equal(together[-2:], together[:2])


def test_in_bfloat16_a_text_s_place_in_its_row_changes_no_digit_on_a_cpu(optimized):
    random, words = np.random.default_rng(0), " ".join(sentences()[0]).split()
    texts = [" ".join(random.choice(words, size)) for size in random.integers(30, 110, 60)]
    embedder = Embedder(precision="bfloat16", cache=False)
    together, in_pairs = (
        embedder.embed(texts),
        np.concatenate([embedder.embed(texts[i : i + 2]) for i in range(0, 60, 2)]),
    )
    np.testing.assert_allclose(together, in_pairs, rtol=0, atol=0 if jax.default_backend() == "cpu" else 1e-3)


def test_no_number_or_length_of_texts_compiles_anew(compiled):
    embedder = Embedder(cache=False)
    embedder.embed(["short"])
    embedder.embed(["long " * 200])
    compiled.clear()
    for size in 2, 9, 33:
        embedder.embed([f"text {number} " * (1 + 5 * number) for number in range(size)])
    assert not compiled


def test_long_texts_are_pooled_over_windows_and_cuts_are_counted(caplog):
    caplog.set_level(logging.INFO)
    embedder = Embedder(cache=False)
    first, second = "apple " * 254, "engine " * 254
    both, longer, swapped, head = embedder.embed([first + second, first + second + "more", second + first, first])
    np.testing.assert_allclose([longer, swapped], [both, both], atol=1e-3)
    assert both @ head < 0.95
    assert embedder.num_cut == 1 and "first 512 tokens of 1 text" in caplog.text


@pytest.mark.parametrize(("key", "pool"), [("cls_token", lambda x: x[0]), ("max_tokens", lambda x: x.max(axis=0))])
def test_pooling_follows_the_model_s_files(folder, key, pool):
    edit(folder / "1_Pooling/config.json", pooling_mode_mean_tokens=False, **{f"pooling_mode_{key}": True})
    pretrained = Pretrained(folder)
    ids = np.array([pretrained.tokenizer.encode(TEXTS[0]).ids])
    states = Bert(pretrained.config).apply(
        {"params": pretrained.params()}, ids, np.arange(ids.size)[None], ids[None] >= 0
    )
    ours = Embedder(folder, precision="float32").embed([TEXTS[0], "another text"])
    np.testing.assert_allclose(ours[:1], normalize([pool(np.asarray(states[0]))]), atol=1e-5)


def test_the_cache_is_keyed_on_text_encoder_and_settings(folder, encoded):
    first = Embedder().embed(["cached red", "cached blue"])
    np.testing.assert_array_equal(Embedder().embed(["cached blue", "cached green"])[0], first[1])
    assert encoded == ["cached red", "cached blue", "cached green"]
    for other in Embedder(max_tokens=300), Embedder(folder), Embedder(cache=False):
        other.embed(["cached red"])
    assert encoded[3:] == ["cached red"] * 3


def test_a_run_that_stops_goes_on_from_the_cache_to_the_same_embeddings(tmp_path, monkeypatch, encoded):
    monkeypatch.setenv("JAXTOPICS_CACHE", str(tmp_path))
    monkeypatch.setattr(embedder_module, "CHUNK", 8)
    texts = list(dict.fromkeys(sentences(10)[0]))
    whole = Embedder(cache=False).embed(texts)
    next(Embedder().stream(texts))
    encoded.clear()
    np.testing.assert_array_equal(Embedder().embed(texts), whole)
    assert encoded == texts[8:]


def test_a_damaged_cache_costs_only_time(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("JAXTOPICS_CACHE", str(tmp_path))
    (tmp_path / "embeddings.sqlite").write_text("not a database" * 100)
    np.testing.assert_array_equal(Embedder().embed(["red"]), Embedder(cache=False).embed(["red"]))
    assert "without the embedding cache" in caplog.text


def test_other_architectures_point_to_embeddings(folder):
    edit(folder / "config.json", model_type="roberta")
    with pytest.raises(InputError, match="roberta.*--embeddings"):
        Embedder(folder)


def test_a_missing_parameter_is_named_and_a_changed_encoder_is_refused(folder, tmp_path, python):
    TopicModel(2, preset="paper", epochs=1, encoder=folder).fit(sentences(4)[0]).save(tmp_path / "model")
    weights = load_file(folder / "model.safetensors")
    del weights["encoder.layer.0.output.dense.bias"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(InputError, match="has no encoder.layer.0.output.dense.bias"):
        Embedder(folder).embed(["red"])
    script = "import sys, pytest, jaxtopics as j; "
    script += "print(pytest.raises(j.InputError, j.TopicModel.load(sys.argv[1]).transform, ['red']).value)"
    assert "other weights" in python("-c", script, tmp_path / "model")


def test_with_no_network_and_no_cached_model_one_line_names_prodlda(tmp_path, python):
    script = "import sys; from jaxtopics.cli import main; sys.stderr = sys.stdout; "
    script += "assert main(['demo', '--out', sys.argv[1]]) == 2"
    said = python("-c", script, tmp_path / "out", HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    assert said.count("\n") == 1 and "--model=prodlda" in said


def test_german_sentences_get_the_topics_of_their_english_versions():
    pairs = {
        "The goalkeeper saved the penalty.": "Der Torwart hielt den Elfmeter.",
        "The referee ended the match early.": "Der Schiedsrichter beendete das Spiel vorzeitig.",
        "Our team won the league.": "Unsere Mannschaft hat die Liga gewonnen.",
        "The striker scored two goals.": "Der Stürmer schoss zwei Tore.",
        "The bank raised its interest rates.": "Die Bank hat ihre Zinsen erhöht.",
        "I have to pay off my loan.": "Ich muss meinen Kredit abbezahlen.",
        "She opened a savings account.": "Sie hat ein Sparkonto eröffnet.",
        "The mortgage is too expensive.": "Die Hypothek ist zu teuer.",
        "Fry the onions in oil.": "Die Zwiebeln in Öl anbraten.",
        "The soup needs more garlic.": "Die Suppe braucht mehr Knoblauch.",
        "Bake the bread in the oven.": "Das Brot im Ofen backen.",
        "We cooked pasta with tomatoes.": "Wir haben Nudeln mit Tomaten gekocht.",
    }
    model = TopicModel(3, num_seeds=2, epochs=100, encoder=MODELS[2]).fit(sentences()[0])
    english, german = (model.transform(list(texts)).argmax(axis=1) for texts in (pairs, pairs.values()))
    assert set(english) == {0, 1, 2}
    assert np.sum(english == german) >= 11  # by chance, 4


@pytest.mark.parametrize(
    "change",
    [{}, {"do_lower_case": False}, {"strip_accents": False, "tokenize_chinese_chars": False}, "only vocab.txt"],
)
def test_the_tokenizer_is_the_one_that_transformers_builds(folder, change):
    from transformers import AutoTokenizer

    if isinstance(change, dict):
        edit(folder / "tokenizer_config.json", **change)
    else:
        (folder / "tokenizer.json").unlink()
    ours, theirs = Pretrained(folder).tokenizer, AutoTokenizer.from_pretrained(folder)
    texts = [*TEXTS, "A [SEP] inside"]
    assert [ours.encode(text).ids for text in texts] == theirs(texts)["input_ids"]


@pytest.mark.parametrize("family", ["bert", "mpnet"])
def test_a_key_that_a_config_leaves_out_means_what_it_does_to_transformers(tmp_path, family):
    from transformers import AutoConfig

    (tmp_path / "config.json").write_text(json.dumps({"model_type": family}))
    bare = Pretrained(tmp_path).config
    (tmp_path / "config.json").write_text(AutoConfig.from_pretrained(tmp_path).to_json_string(use_diff=False))
    assert bare == Pretrained(tmp_path).config


def test_fitting_raw_text_imports_neither_transformers_nor_pytorch(python):
    script = "import sys; from jaxtopics import TopicModel; from tests.planted import sentences; "
    script += "TopicModel(2, preset='paper', epochs=1, encoder='all-MiniLM-L6-v2').fit(sentences(4)[0]); "
    assert (
        python("-c", script + "print({'transformers', 'torch', 'nltk', 'orbax.checkpoint'} & {*sys.modules})")
        == "set()\n"
    )


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("config_sentence_transformers.json", {"default_prompt_name": "query", "prompts": {"query": "query: "}}),
        ("config_sentence_transformers.json", {"truncate_dim": 64}),
        ("sentence_bert_config.json", {"tokenizer_args": {"do_lower_case": False}}),
        ("sentence_bert_config.json", {"processor_kwargs": {"model_max_length": 8}}),
        ("config.json", {"is_decoder": True}),
        ("tokenizer_config.json", {"truncation_side": "left"}),
        ("tokenizer.json", {"truncation": {"direction": "Left", "max_length": 128}}),
    ],
)
def test_a_setting_that_we_would_not_apply_is_refused(folder, file, change):
    edit(folder / file, **change)
    with pytest.raises(InputError, match=f"sets {next(iter(change))}.*--embeddings"):
        Embedder(folder)


def test_other_ways_to_save_the_same_model_give_the_same_vectors(folder):
    expected = Embedder(folder, cache=False).embed(TEXTS)
    edit(folder / "config_sentence_transformers.json", default_prompt_name="a", prompts={"a": ""}, truncate_dim=None)
    edit(folder / "sentence_bert_config.json", tokenizer_args={"trust_remote_code": False})
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode": ["mean"]}')
    modules = json.loads((folder / "modules.json").read_text())
    (folder / "0_Transformer").mkdir()
    for file in filter(Path.is_file, list(folder.iterdir())):
        file.rename(folder / "0_Transformer" / file.name)
    (folder / "modules.json").write_text(json.dumps([modules[0] | {"path": "0_Transformer"}, *modules[1:]]))
    np.testing.assert_array_equal(Embedder(folder, cache=False).embed(TEXTS), expected)


@pytest.mark.parametrize("files", [["1_Pooling/config.json"], ["tokenizer.json", "vocab.txt"]])
def test_a_folder_that_lacks_a_file_is_refused(folder, files):
    for file in files:
        (folder / file).unlink()
    with pytest.raises(InputError, match=files[0]):
        Embedder(folder).embed(["red"])


def test_a_limit_above_the_model_s_positions_is_capped(folder):
    edit(folder / "sentence_bert_config.json", max_seq_length=4096)
    embedder = Embedder(folder, max_tokens=1024)
    assert embedder.pretrained.window == 512 and np.isfinite(embedder.embed(["word " * 900, "short"])).all()


def test_nan_is_an_error_and_is_not_cached(folder, encoded):
    weights = load_file(folder / "model.safetensors")
    weights["embeddings.LayerNorm.bias"] = weights["embeddings.LayerNorm.bias"] * np.nan
    save_file(weights, folder / "model.safetensors")
    for _ in range(2):
        with pytest.raises(InputError, match="NaN"):
            Embedder(folder).embed(["red"])
    assert encoded == ["red", "red"]


def test_a_model_finds_an_encoder_that_has_moved_and_refuses_one_that_differs(folder, tmp_path, command):
    texts, saved = sentences(4)[0], tmp_path / "model"
    model = TopicModel(2, preset="paper", epochs=1, encoder=folder)
    weights = model.fit_transform(texts)
    model.save(saved)
    moved = shutil.move(folder, tmp_path / "moved")
    (tmp_path / "in.txt").write_text("\n".join(texts))
    assert "--encoder" in command("transform", saved, tmp_path / "in.txt", status=2).err
    assert command("transform", saved, tmp_path / "in.txt", f"--encoder={moved}").out.count("\n") == 13
    with pytest.raises(InputError, match="other weights"):
        TopicModel.load(saved, encoder=MODELS[1])
    TopicModel.load(saved, encoder=moved).save(saved)
    np.testing.assert_array_equal(TopicModel.load(saved).transform(texts), weights)
    edit(moved / "sentence_bert_config.json", max_seq_length=512)
    with pytest.raises(InputError, match="window = 512, but this model was fitted with 256"):
        TopicModel.load(saved).transform(texts)


def test_a_hub_model_s_revision_is_recorded(tmp_path):
    TopicModel(2, preset="paper", epochs=1, encoder=MODELS[0]).fit(sentences(4)[0]).save(tmp_path)
    revision = json.loads((tmp_path / "model.json").read_text())["encoder"]["revision"]
    assert len(revision) == 40 and revision in Pretrained(MODELS[0]).weights_file.parts
