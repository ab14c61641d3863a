import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from absl import flags
from absl.testing import flagsaver

from experiments import datasets, launch
from experiments.paper import grid
from jaxtopics import InputError


@pytest.fixture
def host(tmp_path):
    (tmp_path / "corpus.txt").write_text("one\ntwo\n")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("checksum", [None, hashlib.sha256(b"one\ntwo\n").hexdigest()])
def test_a_download_is_kept(host, tmp_path, checksum):
    download = partial(datasets.download, datasets.Source("corpus.txt", 2, checksum), tmp_path / "cache", host)
    download()
    (tmp_path / "corpus.txt").unlink()
    assert download().read_text() == "one\ntwo\n"


@pytest.mark.parametrize("source", [("corpus.txt", 3), ("corpus.txt", 2, "0" * 64), ("absent.txt", 2)])
def test_a_wrong_download_is_refused_and_not_kept(host, tmp_path, source):
    with pytest.raises(InputError, match="--data_dir"):
        datasets.download(datasets.Source(*source), tmp_path / "cache", host)
    assert not list((tmp_path / "cache").iterdir())


@pytest.fixture
def wiki(host, tmp_path, monkeypatch):
    """Wiki20K's raw abstracts are `corpus.txt` on the local host."""
    monkeypatch.setattr(datasets, "HOST", host)
    monkeypatch.setattr(datasets, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setitem(datasets.SOURCES, "wiki20k/texts.txt", datasets.Source("corpus.txt", 2))
    monkeypatch.setattr(launch, "_notes", [])
    flags.FLAGS.mark_as_parsed()
    grid.embedded_file.cache_clear()
    with flagsaver.flagsaver(data_dir=""):
        yield lambda: grid.settings("wiki20k", "zeroshot", "none", 5)["embedded"]


def test_the_raw_abstracts_are_downloaded_to_embed(wiki, capsys):
    assert datasets.corpus_lines("wiki20k", wiki()) == ["one", "two"] and not launch._notes


@pytest.mark.parametrize("reason", ["--quick", "could not be downloaded"])
def test_else_the_prepared_text_is_embedded_and_the_launch_says_so(wiki, tmp_path, capsys, reason):
    if reason != "--quick":
        (tmp_path / "corpus.txt").unlink()
    with flagsaver.flagsaver(quick=reason == "--quick"):
        assert wiki() == "prepared.txt"
    assert reason in capsys.readouterr().err


def test_raw_abstracts_that_do_not_line_up_are_an_error(wiki, tmp_path):
    (tmp_path / "corpus.txt").write_text("one\n")
    with pytest.raises(InputError, match="1 lines, not 2"):
        wiki()


def test_the_tables_run_from_their_flagfiles_share_cells_and_resume(python, data_dir, tmp_path):
    def table(name, *flags):
        flagfile = f"--flagfile=experiments/flags/{name}.flags"
        return python("-m", f"experiments.{name}", flagfile, "--quick", "--num_seeds=2", f"--out={tmp_path}", *flags)

    def cells():
        return {file: file.stat().st_mtime_ns for file in (tmp_path / "cells").iterdir()}

    first, finished = table("table1", "--datasets=20ng", "--models=lda,zeroshot", "--jobs=2"), cells()
    assert len(finished) == 4 and "ZeroShotTM + W_D" in first and "0.148" in first and "±" in first
    assert "of its prepared text" in first
    assert table("table1", "--datasets=20ng", "--models=lda,zeroshot") == first
    assert "| 0.7 |" in table("table3", "--lambda_ds=0.5,0.7") and (tmp_path / "table3.png").exists()
    assert table("table5").count("ZeroShotTM") == 15 and cells() == finished
    assert "W_D + MDKP" in table("table4", "--uniqueness=0.7")
    assert {"settings", "versions", "hardware", "results"} == json.loads((tmp_path / "table4.json").read_text()).keys()


@pytest.mark.parametrize(("module", "expected"), [("title_path", "| Span index |"), ("gradient_check", "Passed")])
def test_the_papers_other_launches_run(python, data_dir, tmp_path, module, expected):
    assert expected in python("-m", f"experiments.{module}", "--quick", f"--out={tmp_path}")


@pytest.mark.benchmarks
@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("quality --parts=given --datasets=20ng --methods=kmeans,nmf,lda,paper --runs=2", "| 20ng | paper |"),
        ("names --named=clinc --runs=2 --scorer=sentence-transformers/all-MiniLM-L6-v2", "| clinc |"),
        ("quality --parts=no_flags --corpora=clinc --peers= --runs=2", "| 100.0% |"),
        ("keyphrases --peers=", "| jaxtopics, constant path |"),
        ("scale --sizes=600 --words=300", "| 600 |"),
        ("own_loss --num_topics=8 --num_seeds=2 --shares=1", "| 1.0 |"),
        ("speed --parts=training --data_dir=", "| made up, shaped like 20ng, K = 50 | zeroshot | 1 |"),
        ("edits --datasets=20ng", "| 20ng | 1.000 |"),
        ("questions --coded=bills --runs=1", "| bills: macro-F1, five examples |"),
    ],
)
def test_the_benchmarks_run(python, data_dir, tmp_path, module, expected):
    assert expected in python("-m", *f"experiments.{module}".split(), "--quick", f"--out={tmp_path}")
