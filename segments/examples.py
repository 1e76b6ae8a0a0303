"""Finding the rows that a user gave as examples."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from algorithms import UserError
from data import Prepared, Table
from data.summarising import Summarised
from data.wording import quoted

from .arrays import Ints
from .language.naming import distinct


def example_positions(
    examples: Mapping[str, Iterable[Any]], table: Table, prepared: Prepared, index: pd.Index | None
) -> dict[str, list[int]]:
    """In X, of rows that are given by their labels, names or IDs. A log's rows are its IDs."""
    if not isinstance(examples, Mapping) or not examples:
        raise UserError('examples must map each name to some rows, such as {"Loyal": [3, 17, 40]}.')
    labels = table.frame.index if index is None else index
    keys = [table.ids if isinstance(table, Summarised) else labels]
    if prepared.row_names is not None:
        keys.append(pd.Index(prepared.row_names))
    keys += [pd.Index(table.frame[name]) for name, each in prepared.profiles.items() if each.role == "ID"]

    positions: dict[str, list[int]] = {}
    owners: dict[int, str] = {}
    for name, rows in zip(distinct(map(str, examples)), examples.values(), strict=True):
        for row in rows if isinstance(rows, Iterable) and not isinstance(rows, str) else [rows]:
            if owners.setdefault(_position(row, keys, prepared.rows), name) != name:
                raise UserError(f"The row {quoted(row)} is an example of two names. Give it to one.")
        positions[name] = [at for at, owner in owners.items() if owner == name]
        if not positions[name]:
            raise UserError(f"{quoted(name)} has no example. Give at least one row for each name.")
    return positions


def _position(row: Any, keys: list[pd.Index], clustered: Ints) -> int:
    is_label = isinstance(row, Hashable) and not isinstance(row, bool | np.bool_)
    tries = [(key, row) for key in keys] if is_label else []
    if isinstance(row, str) and row.strip().isdecimal():  # As the command gives an ID, or a row's number.
        tries += [(key, int(row)) for key in keys[1:] or keys]
    found = next((np.flatnonzero(key.isin([label])) for key, label in tries if label in key), np.empty(0))
    if len(found) != 1:
        problem = "is the label of several rows" if len(found) else "is not a row of the table"
        raise UserError(
            f"The example {quoted(row)} {problem}. Give labels of its index, or rows' names or IDs."
        )
    if found[0] not in clustered:
        raise UserError(f"The example {quoted(row)} is left out of the clustering. Choose another row.")
    return int(np.searchsorted(clustered, found[0]))
