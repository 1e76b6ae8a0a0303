"""Which columns a plain `prepare` uses: a short view of their profiles."""

from dataclasses import dataclass

from ..table import Table
from .profiling import profile_columns


@dataclass(frozen=True)
class ColumnInfo:
    numeric: bool
    """Whether its cells are numbers."""
    left_out: str | None
    """Why it is not used by default; None if it is."""
    can_be_truth: bool
    doubt: str | None = None
    """What its numbers may be instead of measurements, if the user should be told."""


def describe_columns(table: Table) -> dict[str, ColumnInfo]:
    """Tell which columns `prepare` clusters when nothing is "auto". `profile_columns` tells more.

    Parameters
    ----------
    table
        From `read_table` or `table_from_frame`.

    Returns
    -------
    A `ColumnInfo` for each heading, in the table's order.

    Examples
    --------
    >>> table = table_from_frame(pd.DataFrame({"id": [7, 9, 4], "mass": [2.5, 3.1, 2.8]}), "Parts")
    >>> describe_columns(table)["id"].left_out
    'looks like an ID'
    """
    return {
        name: ColumnInfo(
            each.numeric, None if each.role == "clustered" else each.reason, each.can_be_groups, each.doubt
        )
        for name, each in profile_columns(table, automatic=False).items()
    }
