import json
import shutil

import jax
import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file, save_file

from jaxtopics import InputError, Labeler
from jaxtopics.encoders import Pretrained
from jaxtopics.io import storage
from jaxtopics.settings import ENGLISH_ENCODER, LabelerTraining
from jaxtopics.titlepath import train_labeler
from jaxtopics.titlepath.checkpoint import load_checkpoint
from tests.planted import sentences

# The title is always the last phrase.
PAIRS = [(text.rpartition(" the ")[2], text) for text in sentences(40)[0]]


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    """The corner of the default encoder's weights that makes a BERT 32 wide."""
    folder, source = tmp_path_factory.mktemp("bert"), Pretrained(ENGLISH_ENCODER).weights_file
    for name in "tokenizer.json", "tokenizer_config.json":
        shutil.copy(source.parent / name, folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 1}
    (folder / "config.json").write_text(json.dumps(json.loads((source.parent / "config.json").read_text()) | sizes))
    corners = {
        name: x[tuple(slice({384: 32, 1536: 64}.get(size)) for size in x.shape)].copy()
        for name, x in load_file(source).items()
    }
    save_file(corners, folder / "model.safetensors")
    return folder


def test_training_learns_titles_and_resumes_to_the_same_model(tiny_bert, nltk_tagger, tmp_path, command, monkeypatch):
    pd.DataFrame(PAIRS, columns=["Title", "text"]).to_csv(tmp_path / "pairs.csv", index=False)
    flags = [f"--encoder={tiny_bert}", "--epochs=12", "--learning_rate=0.003"]
    result = json.loads(command("train_labeler", tmp_path / "pairs.csv", f"--out={tmp_path / 'whole'}", *flags).out)
    assert result["held_out_title_loss"] < 0.3
    (labels,) = Labeler.load(tmp_path / "whole").stream(
        ["The loan was better than the oven, and we talked about the referee."]
    )
    assert labels.title == "referee"

    settings, write = (LabelerTraining(tiny_bert, epochs=12, learning_rate=0.003), storage.Snapshots.write)

    def write_and_stop(*given):
        write(*given)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(storage, "SNAPSHOT_SECONDS", 0)
        patch.setattr(storage.Snapshots, "write", write_and_stop)
        train_labeler(PAIRS, tmp_path / "resumed", settings)
    assert (tmp_path / "resumed/resume/model.json").exists()
    assert train_labeler(PAIRS, tmp_path / "resumed", settings) == result
    jax.tree.map(np.testing.assert_array_equal, *(load_checkpoint(tmp_path / name)[1] for name in ("whole", "resumed")))


def test_titles_that_are_not_in_their_texts_are_named(tiny_bert, nltk_tagger, tmp_path):
    with pytest.raises(InputError, match="half their words"):
        train_labeler([("unrelated", text) for _, text in PAIRS], tmp_path, LabelerTraining(tiny_bert))
