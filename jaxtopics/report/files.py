"""The names of the files that `fit` writes beside its model, and of their columns. Importing this is instant."""

TOPICS, DOCUMENTS, WEIGHTS = "topics.csv", "documents.csv", "weights.npy"
METRICS = "metrics.json"
TABLES = TOPICS, DOCUMENTS, WEIGHTS, METRICS  # which every folder has
PAGE, EXPLORER, WORKBOOK = "report.html", "explore.html", "topics.xlsx"  # unless the user leaves them out
PASSAGES, CHANGES = "passages.csv", "changes.csv"  # with --unit=sentence, and after an update
OPTIONAL = PAGE, EXPLORER, WORKBOOK, PASSAGES, CHANGES

KEPT = "kept"  # a folder, which holds these:
INDEX, TABLE, WORDS, ARRAYS, VECTORS = "index.json", "table.json", "words.json", "arrays.npz", "vectors.npy"

FILES = (*TABLES, *(f"{KEPT}/{name}" for name in (INDEX, TABLE, WORDS, ARRAYS, VECTORS)))

FIRST_COLUMNS = "row", "topic", "topic_name", "weight"  # of documents.csv, before the input's own and after them
LAST_COLUMNS = "topic_status", "nearest_topic", "topic_group", "all_topics"
PASSAGE_COLUMNS = "row", "start", "end", "topic", "weight", "text"
