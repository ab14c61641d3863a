"""A preset is only data, and each of its stages can be switched alone."""

import numpy as np
import pytest

from jaxtopics import TopicModel
from jaxtopics.settings import PAPER_STAGES, PAPER_TRAINING, Settings
from jaxtopics.training import planning
from tests.planted import sentences

SIGNATURE = ". Kind regards, Maria Lopez, senior adviser, Acme customer care"


@pytest.fixture(scope="module")
def fit():
    """On a corpus that gives every stage something to do."""
    texts = sentences()[0]
    texts[:30:2] = [f"{text} From a{row} b{row} c{row}{SIGNATURE}" for row, text in enumerate(texts[:30:2])]
    texts[30:60:2] = [text.replace("loan", "loans") for text in texts[30:60:2]]
    texts[60:90:2] = [f"{text} It has no 5G." for text in texts[60:90:2]]
    texts += texts[1:2] * 10 + ["Nothing to add"]
    embeddings = np.eye(4)[[row // 30 % 3 for row in range(101)]] + np.random.default_rng(0).normal(0, 0.2, (101, 4))

    def run(**settings):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(planning, "DECODED", 1)
            patch.setattr(planning, "DECODED_FOR_EACH_TOPIC", 1)
            model = TopicModel(3, **{"num_seeds": 2, "epochs": 10} | settings)
            weights = model.fit_transform(texts, embeddings=embeddings)
        stray = model.assign(["garlic"], embeddings=-np.ones((1, 4)))["topic_status"][0]
        found = {"weights": weights.tobytes(), "words": model.top_words(), "names": model.names_}
        return found | {"stray": stray, "groups": len(model.groups_frame())}

    return run


@pytest.fixture(scope="module")
def default(fit):
    return fit()


@pytest.mark.parametrize("stage", sorted(PAPER_STAGES.keys() - {"join_twins"}))  # which needs num_topics=auto
def test_a_stage_can_be_switched_alone(fit, default, stage):
    switched = fit(**{stage: PAPER_STAGES[stage]})
    changed = {name for name in default if switched[name] != default[name]}
    if only := {"topic_names": "names", "flag_unclear": "stray", "groups": "groups"}.get(stage):
        assert changed == {only}
    elif stage in ("one_form", "skip_boilerplate", "topic_words"):
        assert "words" in changed and "weights" not in changed
    else:
        assert "weights" in changed


def test_the_paper_preset_is_nothing_but_its_settings(fit):
    spelt_out = PAPER_STAGES | PAPER_TRAINING | {"epochs": 10, "num_seeds": 2}
    assert fit(**spelt_out) == fit(preset="paper")


def test_a_command_s_model_leaves_its_stages_to_the_preset():
    arguments = Settings.resolve(consensus=False).as_arguments()
    assert arguments["consensus"] is False and not Settings.resolve(**arguments | {"preset": "paper"}).guidance


def test_python_leaves_every_setting_of_a_preset_to_it():
    defaults = TopicModel().get_params()
    assert [name for name in PAPER_STAGES | PAPER_TRAINING if defaults[name] is not None] == []
