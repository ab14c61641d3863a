import copy

import numpy as np
import pandas as pd
import pytest

from jaxtopics import InputError, TopicModel, metrics
from tests.planted import plant


@pytest.fixture(scope="module")
def fitted():
    """Twelve domains of two subjects each."""
    texts, embeddings, labels = plant(24, 720, width=48)
    embeddings += 1.5 * np.random.default_rng(1).normal(size=(12, 48))[labels // 2]
    return TopicModel(24, num_seeds=2, topic_names="words").fit(texts, embeddings=embeddings), labels // 2


@pytest.fixture
def grouped(fitted):
    return copy.deepcopy(fitted[0])


def assert_groups_add_up(model):
    groups, topics, rows = model.groups_frame().set_index("group"), model.topics_frame(), model.assign()
    assert topics["group_name"].tolist() == groups["name"][topics["group"]].tolist()
    assert sorted(groups["topics"].sum()) == topics["topic"].tolist()
    sizes = rows[rows["topic_status"] == "assigned"].groupby("topic_group").size()
    assert sizes.to_dict() == groups["documents"].to_dict()


def test_groups_are_the_planted_domains_by_falling_share(fitted):
    model, domains = fitted
    assert metrics.nmi(domains, model.assign()["topic_group"]) == pytest.approx(1)
    assert model.groups_frame()["share"].is_monotonic_decreasing
    assert_groups_add_up(model)


def test_with_few_topics_each_is_its_own_group(model):
    topics = model.topics_frame()
    assert topics["group"].tolist() == [0, 1, 2, 3] and topics["group_name"].tolist() == model.names_


def test_groups_follow_edits(grouped):
    before = grouped.groups_frame()
    first, second, third = before["topics"][:3]
    grouped.rename({0: "Ours"}, group=True).drop(second).split(third[0]).merge(first[0], third[1])
    after = grouped.groups_frame().set_index("group")
    assert 1 not in after.index and 24 in after["topics"][2] and after["name"][0] == "Ours"
    assert_groups_add_up(grouped)
    with pytest.raises(InputError, match="no group 1. The groups are 0, 2 to 11"):
        grouped.rename({1: "Gone"}, group=True)
    pd.testing.assert_frame_equal(grouped.reset().groups_frame(), before)


def test_the_command_renames_a_group_in_every_file(grouped, command, tmp_path):
    grouped.report(tmp_path)
    command("rename", tmp_path, "3", "<b>Money</b>", "--group")
    topics = pd.read_csv(tmp_path / "topics.csv")
    assert set(topics["group_name"][topics["group"] == 3]) == {"<b>Money</b>"}
    assert topics["name"].tolist() == grouped.names_ and "&lt;b&gt;Money" in (tmp_path / "report.html").read_text()
    assert ": <b>Money</b>\n" in command("edit", tmp_path, "--split=0").out
    command("edit", tmp_path, "--reset")
    assert TopicModel.load(tmp_path / "model.backup-1").groups_frame()["name"][3] == "<b>Money</b>"
