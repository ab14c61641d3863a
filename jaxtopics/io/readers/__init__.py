"""Files as people save them, to rows of text."""

from jaxtopics.io.readers.columns import find_column
from jaxtopics.io.readers.lines import Lines
from jaxtopics.io.readers.table import Table, is_table, read_table
from jaxtopics.io.readers.topic_lists import read_topics

__all__ = ["Lines", "Table", "find_column", "is_table", "read_table", "read_topics"]
