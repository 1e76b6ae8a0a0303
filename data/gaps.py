"""Rows with missing values: which are used, and what the user is told."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from algorithms import UserError

from .decisions import AUTO
from .recipe import Floats, Rule, has_enough
from .wording import Notes, counted, named

MISSING_RULES = {AUTO: "Fill in from similar rows", "skip": "Skip the row", "impute": "Fill in the median"}


def middle_of(rule: Rule, column: Floats) -> float:
    present = column[~np.isnan(column)]
    if rule.kind == "category":
        return float(np.bincount(present.astype(np.intp)).argmax())
    return float(np.quantile(present, 0.5, method="lower") if rule.levels else np.median(present))


def usable(
    values: Floats, rules: Sequence[Rule], missing: str, notes: Notes
) -> tuple[Floats, NDArray[np.intp], dict[str, NDArray[np.intp]]]:
    """The values that are used, their rows, and where among those each column has gaps to fill."""
    rows, gaps = np.arange(len(values)), np.isnan(values)
    incomplete = gaps.any(axis=1)
    if not incomplete.any():
        return values, rows, {}
    per_column = gaps.sum(axis=0)
    worst = np.argsort(-per_column, kind="stable")[: np.count_nonzero(per_column)]
    where = named([rules[position].column for position in worst])
    if missing == "impute":
        np.copyto(values, np.array([rule.fill for rule in rules]), where=gaps)
        tell = notes.warn if incomplete.mean() > 0.1 else notes.add
        cells, in_rows = (
            counted(int(per_column.sum()), "missing value"),
            counted(int(incomplete.sum()), "row"),
        )
        middle = "median" + " or commonest level" * any(rules[at].kind == "category" for at in worst)
        tell(f"Filled in {cells} in {in_rows} with the {middle} of {where}.")
    else:
        used = has_enough(gaps) if missing == AUTO else ~incomplete
        if gaps[used].all(axis=0).any():
            lack = "Too many rows lack values" if missing == AUTO else "Every row lacks a value"
            raise UserError(f"{lack} in {where}. Leave such columns out, or fill in the gaps.")
        if missing == "skip":
            skipped = f"{int(incomplete.sum()):,} of {counted(len(values), 'row')}"
            notes.warn(f"Skipped {skipped} for missing values in {where}.")
        values, rows, gaps = np.compress(used, values.T, axis=1).T, rows[used], gaps[used]
    to_fill = np.flatnonzero(gaps.any(axis=0)).tolist()
    return values, rows, {rules[at].column: np.flatnonzero(gaps[:, at]) for at in to_fill}
