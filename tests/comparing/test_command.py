import copy
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from jaxtopics import InputError, TopicModel

COLUMNS = ["topic", "name", "level", "documents", "share", "low", "high", "difference", "q_value"]


@pytest.fixture(scope="module")
def frame(planted):
    random = np.random.default_rng(0)
    site = np.where(random.random(240) < np.where(planted.labels == 0, 0.95, 0.3), "=north", "south")
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(360, size=240), "D")
    vague = random.choice(["03/04/2024", "05/06/2024"], 240)
    return pd.DataFrame({"text": planted.texts, "topic": site, "When, exactly": when, "vague": vague, "id": "x"})


@pytest.fixture(autouse=True)
def folder(model, planted, frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copy.copy(model).report("out", frame, embeddings=planted.embeddings, group_by=["topic", "When, exactly"])


def test_the_command_and_python_agree_after_an_edit_and_a_new_saving(command, frame, planted):
    command("edit", "out", "--merge=1,3", "--drop=2")
    pd.read_csv("out/documents.csv").sort_values("text").to_csv("out/documents.csv", sep=";", index=False)
    said = command("compare", "out", "--by=TOPIC", "--adjust=When, exactly", "--out=table.csv").out
    table, model = pd.read_csv("table.csv").replace("'=north", "=north"), TopicModel.load("out")
    ours = model.compare(by="topic", adjust="When, exactly")
    pd.testing.assert_frame_equal(table, ours, rtol=1e-5)
    assert list(table) == COLUMNS and all(finding in said for finding in ours.attrs["findings"]) and "=north" in said
    by_value = model.compare(frame["text"], embeddings=planted.embeddings, by=frame["topic"], adjust=frame.iloc[:, 2])
    pd.testing.assert_frame_equal(by_value, ours)
    counts = pd.crosstab(model.assign()["topic"].fillna(9), frame["topic"], normalize="columns")
    np.testing.assert_allclose(ours["share"], counts[:-1].to_numpy().ravel())


def test_the_report_has_every_column_and_a_workbook_s_dates_are_dates(command, frame, planted):
    page = Path("out/report.html").read_text()
    assert "by topic" in page and "by When, exactly" in page and "2024-12" in page
    frame.to_excel("in.xlsx", index=False)
    np.save("vectors.npy", planted.embeddings)
    command("update", "out", "in.xlsx", "--out=next", "--embeddings=vectors.npy", "--text_column=text")
    command("compare", "next", "--by=When, exactly", "--period=quarter", "--out=table.csv")
    assert pd.read_csv("table.csv")["level"][:4].tolist() == [f"2024-Q{quarter}" for quarter in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "Name one column"),
        ("--by=site", "no column 'site'"),
        ("--by=vague", "--day_first"),
        ("--by=text", "its own value"),
        ("--by=id", "Every row has x"),
        ("--by=topic --adjust=topic", "both compared and held fixed"),
        ("--by=topic --adjust=text", "its own value"),
        ("--by=topic --period=month", "no column of dates"),
        ("--by=topic --out=out/documents.csv", "would overwrite"),
    ],
)
def test_a_mistake_gets_one_line(command, flags, message):
    said = command("compare", "out", *flags.split(), status=2)
    assert message in said.err and said.err.count("\n") == 1 and not said.out


def test_a_folder_of_0_2_0_is_compared_and_a_model_alone_is_not(command):
    shutil.copytree(Path(__file__).parents[1] / "data/folder_1", "old")
    command("compare", "old", "--by=year", "--out=table.csv")
    assert pd.read_csv("table.csv")["documents"].sum() == pd.read_csv("old/documents.csv")["topic"].count()
    assert "whole folder" in command("compare", "out/model", "--by=topic", status=2).err
    with pytest.raises(InputError, match="3 values of 'by' for 240 texts"):
        TopicModel.load("out").compare(by=[1, 2, 3])
