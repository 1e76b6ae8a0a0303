"""What a rule says about a column."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...table import Table
from ..evidence import Column


@dataclass(frozen=True)
class Verdict:
    """The first four are as in `ColumnProfile`."""

    kind: str
    role: str = "clustered"
    reason: str = ""
    doubt: str | None = None
    is_sure: bool = True
    """If not, a number column is clustered after all where the table has nothing else."""


Verdicts = dict[str, Verdict]


@dataclass(frozen=True)
class Judged:
    """A table, with the verdict so far on each column."""

    table: Table
    columns: Mapping[str, Column]
    verdicts: Mapping[str, Verdict]

    def clustered(self, *kinds: str) -> list[Column]:
        """Of these kinds, or of any."""
        return [
            self.columns[name]
            for name, verdict in self.verdicts.items()
            if verdict.role == "clustered" and (not kinds or verdict.kind in kinds)
        ]

    def doubted_numbers(self) -> list[Column]:
        """Those that were left out on weak evidence."""
        return [
            self.columns[name]
            for name, verdict in self.verdicts.items()
            if verdict.role != "clustered" and not verdict.is_sure and self.columns[name].numeric
        ]

    def kind(self, column: Column) -> str:
        return self.verdicts[column.name].kind
