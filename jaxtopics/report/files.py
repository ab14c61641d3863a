"""The names of the files that `fit` writes beside its model. Importing this is instant."""

TOPICS, DOCUMENTS, WEIGHTS = "topics.csv", "documents.csv", "weights.npy"
METRICS, PAGE = "metrics.json", "report.html"
RESULTS = TOPICS, DOCUMENTS, WEIGHTS, METRICS, PAGE

KEPT = "kept"  # a folder, which holds these:
INDEX, TABLE, WORDS, ARRAYS, VECTORS = "index.json", "table.json", "words.json", "arrays.npz", "vectors.npy"

FILES = (*RESULTS, *(f"{KEPT}/{name}" for name in (INDEX, TABLE, WORDS, ARRAYS, VECTORS)))
