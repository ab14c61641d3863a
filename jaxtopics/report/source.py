"""The table that a set of results is about."""

import json
from collections.abc import Sequence
from dataclasses import asdict, astuple, replace
from itertools import compress
from pathlib import Path
from typing import NamedTuple, Self

from jaxtopics.comparing.levels import check_parting, find_levels
from jaxtopics.io.readers import Table
from jaxtopics.io.readers.columns import TEXT, find_columns
from jaxtopics.report.files import EXPLORER, PAGE, WORKBOOK
from jaxtopics.settings import Grouping, Outputs


class Source(NamedTuple):
    """An input's cells, exactly as they were read."""

    title: str
    columns: dict[str, list[str]]
    text_column: str
    group_by: tuple[str, ...] = ()  # the columns that the report compares by
    grouping: Grouping = Grouping()
    outputs: Outputs = Outputs()

    @classmethod
    def of(cls, title: str, table: Table) -> Self:
        """Read a table whole.

        Args:
            title: For the report.
            table: Its rows are used up.

        Returns:
            Its cells, by column. A key that a JSON record lacks is blank.
        """
        rows = list(table.rows)
        names = dict.fromkeys(name for row in rows for name in row)
        columns = {name: [row.get(name, "") for row in rows] for name in names}
        return cls(title, columns | {table.text_column: list(map(table.text, rows))}, table.text_column)

    @classmethod
    def of_texts(cls, texts: list[str]) -> Self:
        """Make a table of texts that came from no file.

        Args:
            texts: One for each row.

        Returns:
            One column, called `text`.
        """
        return cls("the texts", {TEXT: texts}, TEXT)

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        """Undo `to_json`.

        Args:
            content: What that gave.

        Returns:
            The table.
        """
        fields = json.loads(content)
        options = {"grouping": Grouping(**fields["grouping"]), "outputs": Outputs(**fields["outputs"])}
        return cls(**fields | options | {"group_by": tuple(fields["group_by"])})

    def to_json(self) -> str:
        """Every field."""
        return json.dumps(self._asdict() | {"grouping": asdict(self.grouping), "outputs": asdict(self.outputs)})

    def grouped_by(self, columns: Sequence[str], grouping: Grouping, where: Path) -> "Source":
        """Choose the columns to compare by, and refuse now any that could not be used later.

        Args:
            columns: In any case. One that the table lacks may be several, separated by commas.
            grouping: What the user says of dates.
            where: The table's name, for messages.

        Returns:
            The same table.
        """
        group_by = tuple(find_columns(list(self.columns), columns, where))
        for column in group_by:
            check_parting(find_levels(column, self.columns[column], grouping), may_be_constant=True)
        return self._replace(group_by=group_by, grouping=grouping)

    def with_outputs(self, **chosen: bool | None) -> "Source":
        """Choose which files are written.

        Args:
            **chosen: Fields of `Outputs`. One that is None, or left out, stays as it is.

        Returns:
            The same table.
        """
        changes = {name: value for name, value in chosen.items() if value is not None}
        return self._replace(outputs=replace(self.outputs, **changes))

    @property
    def output_files(self) -> list[str]:
        """The names of those files."""
        return list(compress([PAGE, EXPLORER, WORKBOOK], astuple(self.outputs)))

    @property
    def texts(self) -> list[str]:
        """One for each row."""
        return self.columns[self.text_column]
