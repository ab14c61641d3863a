"""The files that `fit` writes beside its model."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from jaxtyping import Float

from jaxtopics.report.tables import document_rows, write_csv

if TYPE_CHECKING:
    import pandas as pd

FILES = TOPICS, DOCUMENTS, WEIGHTS, METRICS, PAGE = (
    "topics.csv",
    "documents.csv",
    "weights.npy",
    "metrics.json",
    "report.html",
)


def write_files(
    folder: Path,
    topics: "pd.DataFrame",
    rows: Sequence[dict[str, str]],
    weights: Float[np.ndarray, "rows topics"],
    metrics: dict,
    page: str,
) -> None:
    write_csv(folder / TOPICS, [list(topics), *topics.itertuples(index=False)])
    write_csv(folder / DOCUMENTS, document_rows(weights, topics["name"].tolist(), rows))
    np.save(folder / WEIGHTS, weights)
    (folder / METRICS).write_text(json.dumps(metrics, indent=1))
    (folder / PAGE).write_text(page, encoding="utf-8", errors="replace")
