"""The table that a set of results is about."""

from typing import NamedTuple, Self

from jaxtopics.io.readers import Table
from jaxtopics.io.readers.columns import TEXT


class Source(NamedTuple):
    """An input's cells, exactly as they were read."""

    title: str
    columns: dict[str, list[str]]
    text_column: str
    group_by: str | None = None  # the column that the report breaks shares down by

    @classmethod
    def of(cls, title: str, table: Table, group_by: str | None = None) -> Self:
        """Read a table whole.

        Args:
            title: For the report.
            table: Its rows are used up.
            group_by: One of its columns.

        Returns:
            Its cells, by column. A key that a JSON record lacks is blank.
        """
        rows = list(table.rows)
        names = dict.fromkeys(name for row in rows for name in row)
        columns = {name: [row.get(name, "") for row in rows] for name in names}
        return cls(title, columns | {table.text_column: list(map(table.text, rows))}, table.text_column, group_by)

    @classmethod
    def of_texts(cls, texts: list[str]) -> Self:
        """Make a table of texts that came from no file.

        Args:
            texts: One for each row.

        Returns:
            One column, called `text`.
        """
        return cls("the texts", {TEXT: texts}, TEXT)

    @property
    def texts(self) -> list[str]:
        """One for each row."""
        return self.columns[self.text_column]
