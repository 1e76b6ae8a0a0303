"""How large a table may be, and the refusals past that."""

from algorithms import UserError

MAX_BYTES = 50 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000


class TooLargeError(UserError):
    """A limit was passed. Its own type keeps it from being reported as damage to the file."""


def check_shape(rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    """Refuse a table known to have at least this many rows, columns or cells."""
    for count, limit, unit, fewer in (
        (columns, MAX_COLUMNS, "columns", "columns"),
        (rows, MAX_ROWS, "rows", "rows"),
        (max(cells, rows * columns), MAX_CELLS, "cells", "rows or columns"),
    ):
        if count > limit:
            raise TooLargeError(
                f"The table has more than {limit:,} {unit}, which is the limit. Keep fewer {fewer}."
            )


def check_bytes(size: int, what: str, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise TooLargeError(
            f"{what} is larger than {limit // 2**20} MB, which is the limit. Keep fewer rows or columns."
        )
