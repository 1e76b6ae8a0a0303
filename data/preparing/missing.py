"""Rows with missing values: which are used, and what the user is told."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from algorithms import UserError

from ..notices import Notice, Remedy
from ..reading.dates import iso_date
from ..table import Table
from ..wording import counted, listed, named, quoted
from .decisions import AUTO, MOST_NAMED, Decision
from .filling import middle_of
from .recipe import Floats, Mask, Recipe, has_enough

MISSING_RULES = {AUTO: "Fill in from similar rows", "skip": "Skip the row", "impute": "Fill in the median"}
Positions = NDArray[np.intp]


def with_medians(recipe: Recipe, values: Floats) -> Recipe:
    columns = zip(recipe.rules, values.T, strict=True)
    rules = (replace(rule, fill=middle_of(rule, column[~np.isnan(column)])) for rule, column in columns)
    return replace(recipe, rules=tuple(rules))


def missing_by_column(recipe: Recipe, is_missing: Mask) -> dict[str, Positions]:
    """The rows in which each column of the table lacks its value, the column with the most first."""
    found: dict[str, Positions] = {}
    for at in np.flatnonzero(is_missing.any(axis=0)).tolist():
        found.setdefault(recipe.rules[at].column, np.flatnonzero(is_missing[:, at]))
    return dict(sorted(found.items(), key=lambda pair: -len(pair[1])))


def usable_rows(recipe: Recipe, is_missing: Mask, missing: str) -> Mask:
    if missing == "impute":
        return np.ones(len(is_missing), dtype=bool)
    used = has_enough(is_missing) if missing == AUTO else np.asarray(~is_missing.any(axis=1))
    if is_missing[used].all(axis=0).any():
        lack = "Too many rows lack values" if missing == AUTO else "Every row lacks a value"
        where = named(list(missing_by_column(recipe, is_missing)))
        raise UserError(f"{lack} in {where}. Leave such columns out, or fill in the missing values.")
    return used


def missing_notices(
    recipe: Recipe, is_missing: Mask, used: Mask, missing: str, table: Table
) -> Iterator[Notice]:
    """`is_missing` and `used` are of the table's rows of data."""
    if coded := [rule for rule in recipe.rules if rule.codes and not rule.part]:
        names = tuple(rule.column for rule in coded)
        codes = [
            f"{iso_date(code) if rule.holds == 'date' else format(code, '.7g')} in {quoted(rule.column)}"
            for rule in coded
            for code in rule.codes
        ]
        sentence = f"Taken as a code for “missing”: {listed(codes, MOST_NAMED)}."
        as_typed = {"curves": dict.fromkeys(names, "line")}
        yield Decision("codes", names, sentence, "Use it as written", as_typed).notice
    if not is_missing.any():
        return
    if missing == "skip":
        names = tuple(missing_by_column(recipe, is_missing))
        text = (
            f"Skipped {np.sum(~used):,} of {counted(len(used), 'row')} for missing values in {named(names)}."
        )
        yield Notice("skipped", "warning", names, text, (Remedy("Fill them in", {"missing": AUTO}),))
        return
    if filled := missing_by_column(recipe, is_missing[used]):
        yield _filled_notice(recipe, filled, int(used.sum()), missing)
    if not used.all():
        rows = np.flatnonzero(table.is_data)[~used]
        sentence = f"Left out {counted(len(rows), 'row')} with too few values: {table.places(rows)}."
        yield Decision("rows", (), sentence, "Fill in medians", {"missing": "impute"}).notice


def _filled_notice(recipe: Recipe, filled: Mapping[str, Positions], n_used: int, missing: str) -> Notice:
    names, cells = tuple(filled), np.concatenate(list(filled.values()))
    values, n_rows = counted(len(cells), "missing value"), len(np.unique(cells))
    if missing == AUTO:
        which = named(names, MOST_NAMED if len(names) <= MOST_NAMED else 4)
        sentence = f"Filled in {values} in {n_rows:,} of {counted(n_used, 'row')} from similar rows: {which}."
        return Decision("gaps", names, sentence, "Leave such rows out", {"missing": "skip"}).notice
    has_words = any(rule.kind == "category" and rule.column in filled for rule in recipe.rules)
    middle = "median or commonest level" if has_words else "median"
    text = f"Filled in {values} in {counted(n_rows, 'row')} with the {middle} of {named(names)}."
    return Notice("imputed", "warning" if n_rows > 0.1 * n_used else "note", names, text)
