"""Time jaxtopics beside its peers, in one run. It needs the `peers` extra, and an otherwise idle machine.

python -m experiments.speed --parts=training,layouts,describing,embedding

The first three parts need neither data nor a network.
"""

from absl import flags

from experiments import launch
from experiments.benchmarks.speed import (
    coherence,
    describing,
    editing,
    embedding,
    handing_over,
    labeling,
    layouts,
    pipeline,
    questions,
    stages,
    training,
)

PARTS = {
    "training": training,
    "layouts": layouts,
    "describing": describing,
    "embedding": embedding,
    "coherence": coherence,
    "labeling": labeling,
    "pipeline": pipeline,
    "stages": stages,
    "editing": editing,
    "questions": questions,
    "handing_over": handing_over,
}
CHOSEN = flags.DEFINE_list("parts", list(PARTS), f"Any of {', '.join(PARTS)}.")
LIMIT = flags.DEFINE_integer("limit", None, "Embed only so many of each corpus's texts, taken at even steps.")
flags.register_validator("parts", lambda names: set(names) <= PARTS.keys(), f"Any of {', '.join(PARTS)}.")


def _shown(value: object) -> object:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return "" if value is None else value


def main() -> None:
    for name in CHOSEN.value:
        rows = list(PARTS[name].measure(100 if launch.QUICK.value else LIMIT.value))
        cells = [list(map(_shown, row.values())) for row in rows]
        launch.publish(f"speed_{name}", list(rows[0]), cells, rows)


if __name__ == "__main__":
    launch.run(main)
