"""What a model remembers of the run that fitted it."""

from importlib.metadata import version

import jax

from jaxtopics import __version__, ntm
from jaxtopics.features.learning import Learned
from jaxtopics.training.ensemble import Ensemble
from jaxtopics.training.own_loss import loss_name
from jaxtopics.training.planning import Plan


def run_record(
    learned: Learned, plan: Plan | None, ensemble: Ensemble, auxiliary: ntm.Auxiliary | None, seconds: dict[str, float]
) -> dict:
    """Note a fit's circumstances, for metrics.json.

    Args:
        learned: The corpus.
        plan: Has the curve that chose the number of topics. None if no network was trained.
        ensemble: The trained seeds.
        auxiliary: The user's own loss, of which only the name is kept.
        seconds: The time of each stage.

    Returns:
        Plain values, which JSON can hold.
    """
    return {
        "versions": {"jaxtopics": __version__} | {name: version(name) for name in ("jax", "flax", "optax", "numpy")},
        "devices": f"{jax.device_count()} x {jax.local_devices()[0].device_kind}",
        "rows": len(learned.documents.texts),
        "usable_rows": int(learned.documents.usable.sum()),
        "texts_cut": learned.texts_cut,
        "epochs": len(ensemble.networks[0].losses) if plan else 0,
        "auxiliary": None if auxiliary is None else loss_name(auxiliary),
        "num_topics_curve": plan and plan.curve,
        "seconds": seconds,
    }
