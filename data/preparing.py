"""From a table to the matrix that is clustered: columns, missing values, scaling and the known grouping."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import UserError

from .columns import ColumnInfo, describe_columns, likely_truth
from .table import Table, as_text, is_number_column
from .wording import Notes, counted, listed, named, quoted

Floats = NDArray[np.float64]
SCALINGS = {"none": "None (raw units)", "z-score": "z-score", "min-max": "Min-max"}
MISSING_RULES = {"skip": "Skip the row", "impute": "Fill in the median"}
_LARGEST = 1e140
"""Sums of squared distances stay finite below this, and above zero beyond its inverse."""
_SUMMARY = re.compile(r"((grand )?totals?|sum|average|summe|gesamt|合计|总计):?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Prepared:
    X: Floats
    """(n, m), finite, read-only and in C order. The original values are `X * scale + offset`."""
    columns: tuple[str, ...]
    rows: NDArray[np.intp]
    """(n,) positions in the table's frame, ascending."""
    scaling: str
    offset: Floats
    scale: Floats
    truth_column: str | None
    truth: NDArray[np.intp] | None
    """(n,) positions in `truth_names`, or -1 where the group is unknown."""
    truth_names: tuple[str, ...]
    left_out: Mapping[str, str]
    """The reason for each column that is not used."""
    n_skipped: int
    """Rows of the table that are not in `X`."""
    n_imputed: int
    """Cells of `X` that were filled in."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    """The notes that need the user's attention."""


def prepare(
    table: Table,
    columns: Sequence[str] | None = None,
    *,
    scaling: str | None = None,
    missing: str = "skip",
    truth: str | None = "auto",
) -> Prepared:
    """Make the matrix to cluster, in time and memory linear in its cells.

    columns: by default, those that `describe_columns` does not leave out.
    scaling: "none", "z-score" (by the population standard deviation) or "min-max" (to 0…1). By default
        one or two columns keep their units and more are z-scored.
    missing: "skip" leaves out a row with a gap in a chosen column; "impute" fills in the column's median.
    truth: the column with the known grouping, None, or "auto" to look for one.
    """
    _check_choice("missing", missing, MISSING_RULES)
    infos = describe_columns(table)
    if not len(table.frame):
        raise UserError("There are no points yet. Add some, or choose other data.")
    chosen = _choose_columns(infos, columns)
    scaling = ("none" if len(chosen) <= 2 else "z-score") if scaling is None else scaling
    _check_choice("scaling", scaling, SCALINGS)

    notes = Notes()
    left_out = {name: info.left_out or "not chosen" for name, info in infos.items() if name not in chosen}
    if left_out:
        reasons = [f"{quoted(name)} ({reason})" for name, reason in left_out.items()]
        notes.add(f"Columns left out: {listed(reasons, most=12)}.")
    X, rows, n_imputed = _usable_rows(table, chosen, missing, notes)
    offset, scale = _rescale(X, chosen, scaling, notes)
    _warn_of_dominance(X, chosen, scaling, notes)

    if truth == "auto":
        truth = likely_truth(
            {name: info for name, info in infos.items() if name not in chosen or not info.left_out}
        )
    elif truth is not None:
        _check_known(truth, infos)
        if truth in chosen:
            notes.warn(f"{quoted(truth)} is both clustered and the known grouping, which flatters any score.")
    codes, names = (None, ()) if truth is None else _groups(table.frame[truth].iloc[rows])
    for array in (X, rows, offset, scale, codes):
        if array is not None:
            array.setflags(write=False)
    return Prepared(
        X=X,
        columns=chosen,
        rows=rows,
        scaling=scaling,
        offset=offset,
        scale=scale,
        truth_column=truth,
        truth=codes,
        truth_names=names,
        left_out=left_out,
        n_skipped=len(table.frame) - len(rows),
        n_imputed=n_imputed,
        notes=tuple(notes.all),
        warnings=tuple(notes.warnings),
    )


def _check_choice(name: str, value: object, choices: Mapping[str, str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise UserError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def _check_known(name: object, infos: dict[str, ColumnInfo]) -> None:
    if not isinstance(name, str) or name not in infos:
        raise UserError(f"The table has no column {quoted(name)}. It has {named(list(infos))}.")


def _choose_columns(infos: dict[str, ColumnInfo], columns: Sequence[str] | None) -> tuple[str, ...]:
    if not any(info.numeric for info in infos.values()):
        raise UserError(
            "The table has no column of numbers to cluster. If it should, check the separator and the header."
        )
    if columns is None:
        defaults = [name for name, info in infos.items() if info.left_out is None]
        return tuple(defaults or (name for name, info in infos.items() if info.numeric))
    columns = [columns] if isinstance(columns, str) else list(columns)
    if not columns:
        raise UserError("Choose at least one column to cluster.")
    for name in columns:
        _check_known(name, infos)
        if not infos[name].numeric:
            raise UserError(f"{quoted(name)} does not hold numbers, so it cannot be clustered. Leave it out.")
    return tuple(dict.fromkeys(columns))


def _usable_rows(
    table: Table, columns: tuple[str, ...], missing: str, notes: Notes
) -> tuple[Floats, NDArray[np.intp], int]:
    X = np.empty((len(table.frame), len(columns)))
    for position, name in enumerate(columns):
        X[:, position] = table.frame[name].to_numpy(dtype=np.float64, na_value=np.nan)
    X[np.isinf(X)] = np.nan
    if (too_large := (X > _LARGEST) | (X < -_LARGEST)).any():
        row, column = np.argwhere(too_large)[0]
        raise UserError(
            f"{quoted(columns[column])} holds {X[row, column]:.3g} in row {row + 1:,}, which is too large to "
            "measure distances with. Correct the value, change the unit or leave the column out."
        )
    X = _without_totals(table, X, notes)
    rows, gaps = np.arange(len(X)), np.isnan(X)
    incomplete = gaps.any(axis=1)
    if not incomplete.any():
        return X, rows, 0
    per_column = gaps.sum(axis=0)
    worst = np.argsort(-per_column, kind="stable")[: np.count_nonzero(per_column)]
    where = named([columns[position] for position in worst])
    if missing == "impute":
        for position in worst:
            X[gaps[:, position], position] = np.median(X[~gaps[:, position], position])
        n_imputed = int(per_column.sum())
        tell = notes.warn if incomplete.mean() > 0.1 else notes.add
        in_rows = counted(int(incomplete.sum()), "row")
        tell(f"Filled in {counted(n_imputed, 'missing value')} in {in_rows} with the median of {where}.")
        return X, rows, n_imputed
    if incomplete.all():
        raise UserError(f"Every row lacks a value in {where}. Leave such columns out, or fill in the gaps.")
    notes.warn(
        f"Skipped {int(incomplete.sum()):,} of {counted(len(X), 'row')} for missing values in {where}."
    )
    return X[~incomplete], rows[~incomplete], 0


def _without_totals(table: Table, X: Floats, notes: Notes) -> Floats:
    """Leave out a last row that is called a total and is one; it would be a cluster of its own."""
    if table.source is None or len(X) < 3 or np.isnan(X[:-1]).all(axis=0).any():
        return X
    cells = (as_text(column[-1:])[0].as_py().strip() for column in table.source.columns[:5])
    if word := next(filter(_SUMMARY.fullmatch, cells), None):
        if np.isclose(np.nansum(X[:-1], axis=0), X[-1], rtol=1e-3, atol=0)[X[-1] != 0].any():
            notes.warn("The last row holds the totals of the others and is left out.")
            return X[:-1]
        notes.warn(f"The last row says {quoted(word)}. If it sums up the others, remove it from the file.")
    return X


def _rescale(X: Floats, columns: tuple[str, ...], scaling: str, notes: Notes) -> tuple[Floats, Floats]:
    """Scale X in place, and give the offset and scale that undo it."""
    low = np.array([column.min() for column in X.T])
    span = np.array([column.max() for column in X.T]) - low
    if len(X) > 1 and not span.all():
        notes.add(f"The same in every row used: {named([columns[at] for at in np.flatnonzero(span == 0)])}.")
    if scaling == "none":
        if 0 < span.max() < 1 / _LARGEST:
            raise UserError("The values differ too little to measure distances with. Scale the columns.")
        return np.zeros(len(columns)), np.ones(len(columns))
    # Going through 0…1 first keeps the variance exact for tiny values and for those far from zero.
    span[span == 0] = 1.0
    X -= low
    X /= span
    if scaling == "min-max":
        notes.add("Each column is scaled to run from 0 to 1.")
        return low, span
    mean = np.array([column.mean() for column in X.T])
    deviation = np.array([column.std() or 1.0 for column in X.T])
    X -= mean
    X /= deviation
    notes.add("Each column is z-scored: its mean is 0 and its standard deviation 1.")
    return low + mean * span, deviation * span


def _warn_of_dominance(X: Floats, columns: tuple[str, ...], scaling: str, notes: Notes) -> None:
    if scaling == "z-score":
        return
    variances = np.array([(column - column[0]).var() for column in X.T])
    if np.count_nonzero(variances) < 2:
        return
    share = variances.max() / variances.sum()
    # In a plane, a long thin shape is ordinary and plain to see.
    if share >= (0.98 if len(columns) == 2 else 0.8):
        percent = "over 99%" if share > 0.99 else f"{share:.0%}"
        notes.warn(
            f"{quoted(columns[int(variances.argmax())])} dominates: it has {percent} of the variance, so the "
            "other columns hardly count. If the units differ, use z-score scaling."
        )


def _groups(values: pd.Series) -> tuple[NDArray[np.intp], tuple[str, ...]]:
    if is_number_column(values):
        codes, numbers = pd.factorize(values, sort=True)
        return codes.astype(np.intp), tuple(f"{number:.15g}" for number in numbers)
    codes, found = pd.factorize(values.astype("string"))
    # An accent can be typed as one character or two; both name the same group.
    tidy = [unicodedata.normalize("NFC", text).strip() for text in found]
    names = sorted(set(tidy) - {""})
    positions = {name: position for position, name in enumerate(names)}
    return np.array([*(positions.get(text, -1) for text in tidy), -1], dtype=np.intp)[codes], tuple(names)
