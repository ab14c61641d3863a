"""A namer is any function. The chat server here is a mock on this machine."""

import json
from copy import deepcopy
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pandas as pd
import pytest

from jaxtopics import ChatNamer, InputError, TopicModel
from jaxtopics.naming.chat import read_reply
from jaxtopics.naming.namers import NamerError

KEY = "sk-not-a-real-key"


@pytest.fixture
def server(monkeypatch):
    """Gives `replies` in turn: a text, a status, or bytes. It keeps each request in `seen`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            mock.seen.append({"path": self.path, "key": self.headers["Authorization"], **body})
            reply = mock.replies.pop(0)
            content = (
                {"error": {"message": KEY}}
                if isinstance(reply, int)
                else {"choices": [{"message": {"content": reply}}]}
            )
            self.send_response(reply if isinstance(reply, int) else 200)
            self.send_header("Content-Type", "text/html" if isinstance(reply, bytes) else "application/json")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(content).encode())

        def log_message(self, *arguments):
            pass

    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr("jaxtopics.naming.chat.RETRIES", 0)
    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.url, mock.replies, mock.seen = f"http://127.0.0.1:{mock.server_port}/v1", [], []
        Thread(target=mock.serve_forever, args=[0.01]).start()
        yield mock
        mock.shutdown()


def test_the_command_names_every_file_and_sends_and_saves_nothing_private(
    model, planted, server, command, tmp_path, caplog
):
    texts = [f"Ring 020 7946 0958 or ann@example.org. {text}" for text in planted.texts]
    deepcopy(model).rename({3: "Mine"}).report(tmp_path, texts, embeddings=planted.embeddings)
    server.replies += [
        "Name: Trains\nDescription: About <b>trains</b>.",
        "=1+1",
        "Boats \x1b[31m" + "long " * 50,
        "Theirs\nSo.",
    ]
    command("edit", tmp_path, f"--llm_url={server.url}", "--llm_model=small")

    topics = TopicModel.load(tmp_path).topics_frame()
    assert topics["name"][[0, 1, 3]].tolist() == ["Trains", "=1+1", "Mine"]
    assert len(topics["name"][2]) <= 60 and topics["name"][2].startswith("Boats long")
    assert topics["description"].tolist() == ["About <b>trains</b>.", "", "", "So."]
    assert pd.read_csv(tmp_path / "topics.csv")["description"][0] == "About <b>trains</b>."
    assert "About &lt;b&gt;trains" in (tmp_path / "report.html").read_text()
    assert {(seen["path"], seen["key"], seen["model"]) for seen in server.seen} == {
        ("/v1/chat/completions", f"Bearer {KEY}", "small")
    }
    sent = json.loads(server.seen[0]["messages"][1]["content"])
    assert len(sent["texts"]) == 5 and all(text.startswith("Ring [removed] or [removed]. ") for text in sent["texts"])
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (429, "rate limit"),
        (500, "status 500"),
        (307, "status 307"),
        ("", "empty"),
        (None, "empty"),
        (b"<p>", "not that of a chat server"),
        ("one", "another topic's"),
    ],
)
def test_a_failure_keeps_the_old_name_and_says_so(model, server, caplog, reply, cause):
    server.replies += ["One", reply, "Three", "Four"]
    named = deepcopy(model).name_topics(ChatNamer(server.url, "small"))
    assert named.names_ == ["One", model.names_[1], "Three", "Four"]
    assert "Topic(s) 1 kept the old name" in caplog.text and cause in caplog.text and KEY not in caplog.text
    assert "Sending each topic's words" in caplog.text and len(server.seen) == 4


@pytest.mark.parametrize(
    "reply", ['{"words": ["schools", "internet"], "texts": []}', '```\n{\n"name": "Schools"\n}\n```']
)
def test_a_reply_that_repeats_the_data_is_no_name(reply):
    with pytest.raises(NamerError, match="no name"):
        read_reply(reply)


def test_a_refused_key_is_not_tried_again(model, server, caplog):
    server.replies += [401]
    assert deepcopy(model).name_topics(ChatNamer(server.url, "small")).names_ == model.names_
    assert len(server.seen) == 1 and "0, 1, 2, 3 kept the old name" in caplog.text


@pytest.mark.parametrize("url", ["", "localhost:11434", "file:///v1", "http://", "http://localhost:port"])
def test_an_address_is_required(url):
    with pytest.raises(InputError, match="address"):
        ChatNamer(url, "small")


def test_any_function_is_a_namer_and_its_names_follow_edits(model):
    named = deepcopy(model).name_topics(lambda words, examples: (words[0].upper(), f"{len(examples)} seen"))
    assert named.names_ == [words[0].upper() for words in model.top_words()]
    first, second = named.names_[:2]
    assert named.merge([0, 1]).names_[0] == f"{first} / {second}"
    assert named.topics_frame()["description"].tolist() == ["", "5 seen", "5 seen"]
    assert named.reset().names_ == model.names_


@pytest.mark.parametrize(
    "reply",
    [
        "Late trains\nThey are late.",
        'Sure!\n\n**Name:** "Late trains"\n**Description:** They are late.\n\nAnything else?',
        "<think>Name: no</think>\nName: Late trains. Description: They are late.",
    ],
)
def test_a_reply_is_read_however_it_is_dressed(reply):
    assert read_reply(reply) == ("Late trains", "They are late.")
