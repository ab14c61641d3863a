"""Write the sample of the current topic model format, with a theme, every kind of edit and an update.

Never run this on a released format.

python -m tests.saved.make_sample
"""

import json
import shutil
from itertools import permutations
from pathlib import Path

import numpy as np

from jaxtopics import TopicModel
from jaxtopics.io.storage import FORMATS
from tests.planted import THEMES, sentences

if __name__ == "__main__":
    folder = Path(__file__).parents[1] / f"data/topic_model_{FORMATS['topic model']}"
    texts, themes = sentences()
    embeddings = np.eye(4)[[list(THEMES).index(theme) for theme in themes]]
    embeddings = (embeddings + np.random.default_rng(0).normal(0, 0.1, embeddings.shape)).round(3)
    model = TopicModel(3, model="combined", num_seeds=2, epochs=60, hidden_sizes=[6], codebook=["Garlic or oven"])
    model.fit(texts, embeddings=embeddings)
    model.split([0, 1]).merge([2, 3]).drop(4).rename({1: "Ours"}).rename({0: "Our group"}, group=True)
    music = [
        f"We played the {one} and the {other}."
        for one, other in permutations(["harp", "drum", "piano", "flute", "horn"], 2)
    ]
    model.update(texts + music, embeddings=np.vstack([embeddings, embeddings[:20] + [-1, 0, 0, 1]]))
    assert model.topics_frame()["origin"].tolist() == ["codebook", "found", "codebook", "new"]
    shutil.rmtree(folder, ignore_errors=True)
    model.save(folder)
    texts, embeddings = texts[::6], embeddings[::6]
    expected = {
        "words": [each.top_words() for each in [model, *model.seeds_]],
        "names": model.names_,
        "texts": texts,
        "embeddings": embeddings.tolist(),
        "weights": model.transform(texts, embeddings=embeddings).astype(float).round(5).tolist(),
    }
    (folder / "expected.json").write_text(json.dumps(expected))
