"""missing="auto": a gap takes its value from a stand-in row that is like the rest of its own."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..decisions import MOST_NAMED, Decision
from ..likeness import nearest_rows
from ..recipe import Floats, Recipe, Rule
from ..table import Table
from ..totals_and_codes import missing_codes
from ..wording import counted, listed, named, quoted

_MOST, _MOST_CELLS = 64, 20_000
_ROWS_EACH, _FEWEST_ROWS = 6, 3
_PASSES = 4


def with_codes(rules: Sequence[Rule], frame: pd.DataFrame, as_typed: Container[str]) -> list[Rule]:
    """The rules, reading suspected codes such as -999 as gaps."""
    found = missing_codes(
        frame[[rule.column for rule in rules if not rule.levels and rule.column not in as_typed]]
    )
    return [
        replace(rule, codes=tuple(float(code) for name, code in found if name == rule.column))
        for rule in rules
    ]


def code_decisions(rules: Sequence[Rule]) -> list[Decision]:
    codes = [f"{code:.7g} in {quoted(rule.column)}" for rule in rules for code in rule.codes]
    if not codes:
        return []
    names = tuple(rule.column for rule in rules if rule.codes)
    sentence = f"Taken as a code for “missing”: {listed(codes, MOST_NAMED)}."
    return [
        Decision("codes", names, sentence, "Use it as a number", {"curves": dict.fromkeys(names, "line")})
    ]


def open_doubts(table: Table, recipe: Recipe) -> list[str]:
    """The table's warnings, less those about codes that the recipe reads as gaps."""
    settled = tuple(f"{code:.7g} in {quoted(rule.column)} " for rule in recipe.rules for code in rule.codes)
    return [sentence for sentence in table.warnings if not sentence.startswith(settled)]


def gap_decisions(
    filled: Mapping[str, NDArray[np.intp]], n_used: int, left_out: NDArray[np.intp], table: Table
) -> list[Decision]:
    """`filled` has the rows of each column's gaps, and `left_out` the table's rows with too few values."""
    decisions = []
    if filled:
        rows = np.concatenate(list(filled.values()))
        names = sorted(filled, key=lambda name: -len(filled[name]))
        sentence = (
            f"Filled in {counted(len(rows), 'gap')} in {len(np.unique(rows)):,} of {counted(n_used, 'row')} "
            f"from similar rows: {named(names, MOST_NAMED if len(names) <= MOST_NAMED else 4)}."
        )
        decisions.append(Decision("gaps", tuple(names), sentence, "Leave such rows out", {"missing": "skip"}))
    if len(left_out):
        sentence = f"Left out {counted(len(left_out), 'row')} with too few values: {table.places(left_out)}."
        decisions.append(Decision("rows", (), sentence, "Fill in medians", {"missing": "impute"}))
    return decisions


def with_stand_ins(recipe: Recipe, sample: Floats) -> Recipe:
    """Stand-ins are the medians of many small clusters, so a filled value is one that the column holds.

    They spread over the table as its rows do, where the column's median would pile up between its groups.
    """
    X = recipe.encode(sample)[:, np.argsort(recipe.coordinates)]
    present, filled = ~np.isnan(X), np.nan_to_num(X)
    means = filled.sum(axis=0) / np.maximum(present.sum(axis=0), 1)
    count = max(1, min(_MOST, len(X) // _ROWS_EACH, _MOST_CELLS // X.shape[1]))
    # A start with a gap would gather rows of several groups that share the gap, and settle between them.
    fullness = present.sum(axis=1)
    fullest = np.flatnonzero(fullness >= np.sort(fullness)[-count])
    centres = np.where(present, X, means)[fullest[np.arange(count) * len(fullest) // count]]
    for _ in range(_PASSES):
        members = nearest_rows(X, centres) == np.arange(count)[:, None]
        sizes = members @ present.astype(np.float64)
        centres = np.where(sizes, members @ filled / np.maximum(sizes, 1), centres)
    # The median of fewer rows would put a real row into a saved file.
    clusters = [sample[rows] for rows in members if rows.sum() >= _FEWEST_ROWS] or [sample]
    medians = np.array([_medians(rows) for rows in clusters])
    overall = np.nan_to_num(_medians(sample), nan=1.0)
    stand_ins = np.where(np.isnan(medians), overall, medians)
    # One that lacks a value borrows it, as the overall median would set it down between the groups.
    known, whole = recipe.encode(medians), recipe.encode(stand_ins)
    for column, lacks in zip(stand_ins.T, np.isnan(medians).T, strict=True):
        if lacks.any() and not lacks.all():
            column[lacks] = column[~lacks][nearest_rows(known[lacks], whole[~lacks])]
    return replace(recipe, stand_ins=tuple(map(tuple, stand_ins.tolist())))


def _medians(rows: Floats) -> Floats:
    middle = np.maximum(np.count_nonzero(~np.isnan(rows), axis=0) - 1, 0) // 2
    return np.sort(rows, axis=0)[middle, np.arange(rows.shape[1])]
