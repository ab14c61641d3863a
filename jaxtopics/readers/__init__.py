"""Files as people save them, to rows of text."""

from jaxtopics.readers.columns import find_column
from jaxtopics.readers.lines import read_lines
from jaxtopics.readers.table import Table, is_table, read_table
from jaxtopics.readers.topic_lists import read_topics

__all__ = ["Table", "find_column", "is_table", "read_lines", "read_table", "read_topics"]
