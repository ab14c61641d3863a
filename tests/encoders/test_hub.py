import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub as hub
import pytest

from jaxtopics import InputError
from jaxtopics.encoders import Pretrained
from jaxtopics.settings import ENGLISH_ENCODER

WHOLE = {"pooling": "mean", "normalize": True, "window": 256, "lower_case": False}
online = pytest.mark.skipif(os.environ.get("HF_HUB_OFFLINE") == "1", reason="it asks a hub")


@pytest.fixture
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path))


def go_offline(monkeypatch):
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)


def as_transformers_leaves_it():
    for file in "tokenizer_config.json", "config.json", "tokenizer.json":
        hub.hf_hub_download(ENGLISH_ENCODER, file)


def interrupted():
    (Pretrained(ENGLISH_ENCODER).root / "modules.json").unlink()


@online
@pytest.mark.parametrize("half_fill", [as_transformers_leaves_it, interrupted])
def test_a_half_filled_cache_is_refused_offline_and_completed_online(fresh_cache, monkeypatch, half_fill):
    half_fill()
    with monkeypatch.context() as patch, pytest.raises(InputError, match="not cached and could not"):
        go_offline(patch)
        Pretrained(ENGLISH_ENCODER)
    assert Pretrained(ENGLISH_ENCODER).recipe == WHOLE
    go_offline(monkeypatch)
    assert Pretrained(ENGLISH_ENCODER).recipe == WHOLE


@online
def test_a_whole_cache_asks_the_hub_nothing(monkeypatch):
    first = Pretrained(ENGLISH_ENCODER)
    monkeypatch.delattr(hub.HfApi, "repo_info")
    monkeypatch.delattr(hub.HfApi, "list_repo_tree")
    assert Pretrained(ENGLISH_ENCODER).root == Pretrained(ENGLISH_ENCODER, first.revision).root == first.root


class Refusing(BaseHTTPRequestHandler):
    """A hub whose answer is the model's name, and a proxy that lets nothing through."""

    def do_GET(self):
        status, _, code = self.path.split("/")[4].partition("-")
        self.send_response(int(status))
        self.send_header("X-Error-Code", code)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *_):
        pass


@pytest.fixture
def refusing():
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@online
@pytest.mark.parametrize(
    ("answer", "cause"),
    [("403-GatedRepo", "is gated"), ("404-RepoNotFound", "neither a folder"), ("429", "429 Too Many"), ("503", "503")],
)
def test_the_hub_s_refusal_is_named(fresh_cache, refusing, monkeypatch, answer, cause):
    monkeypatch.setattr(hub.constants, "ENDPOINT", f"http://{refusing}")
    with pytest.raises(InputError, match=cause):
        Pretrained(f"someone/{answer}")


@online
def test_a_proxy_s_refusal_is_one_line(refusing, python, tmp_path):
    script = "import pytest, jaxtopics as j; print(pytest.raises(j.InputError, j.Embedder).value)"
    proxy = {"HF_ENDPOINT": f"https://{refusing}", "HF_HUB_CACHE": str(tmp_path), "NO_PROXY": "", "no_proxy": ""}
    proxy |= dict.fromkeys(["HTTPS_PROXY", "https_proxy"], f"http://{refusing}")
    assert "the proxy refused" in python("-c", script, **proxy)
