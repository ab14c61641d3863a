"""Time jaxtopics beside its peers, in one run. It needs the `peers` extra, and an otherwise idle machine.

python -m experiments.speed --parts=training,embedding,coherence,labeling,pipeline
"""

from absl import flags

from experiments import launch
from experiments.speed import coherence, embedding, labeling, pipeline, training

PARTS = {
    "training": training,
    "embedding": embedding,
    "coherence": coherence,
    "labeling": labeling,
    "pipeline": pipeline,
}
CHOSEN = flags.DEFINE_list("parts", list(PARTS), f"Any of {', '.join(PARTS)}.")
LIMIT = flags.DEFINE_integer("limit", None, "Embed only so many of each corpus's texts, taken at even steps.")
flags.register_validator("parts", lambda names: set(names) <= PARTS.keys(), f"Any of {', '.join(PARTS)}.")


def main() -> None:
    for name in CHOSEN.value:
        rows = list(PARTS[name].measure(100 if launch.QUICK.value else LIMIT.value))
        cells = [[f"{value:.3g}" if isinstance(value, float) else value for value in row.values()] for row in rows]
        launch.publish(f"speed_{name}", list(rows[0]), cells, rows)


if __name__ == "__main__":
    launch.run(main)
