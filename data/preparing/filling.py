"""missing="auto": a row takes what it lacks from a stand-in row that is like the rest of it."""

from dataclasses import replace

import numpy as np

from ..columns.circles import circular_mean
from ..notices import Notice
from .likeness import nearest_rows
from .recipe import Floats, Recipe, Rule

_MOST, _MOST_CELLS = 64, 20_000
_ROWS_EACH = 10
_FEWEST_ROWS = 5
"""A recipe is saved and shared, so none of its values may come from fewer."""
_PASSES = 4


def open_notices(notices: tuple[Notice, ...], recipe: Recipe) -> list[Notice]:
    """A table's notices, less those about codes that the recipe reads as missing."""
    settled = {rule.column for rule in recipe.rules if rule.codes}
    return [each for each in notices if each.kind != "missing code" or not settled.issuperset(each.columns)]


def middle_of(rule: Rule, values: Floats, count: int = 1) -> float:
    """The commonest level, or else the mean of at least `count` middle values: for 1, the median."""
    if rule.kind == "category" or rule.holds == "yes/no":
        levels, counts = np.unique(values, return_counts=True)
        return float(levels[counts.argmax()])
    if rule.levels:
        return float(np.quantile(values, 0.5, method="lower"))
    period = 360.0 if rule.holds == "longitude" else rule.period
    if period:  # Cut the circle open opposite the values.
        start = round(circular_mean(values, period), 6) - period / 2
        values = (values - start) % period + start
    outer = max(len(values) - count, 0) // 2
    middle = float(np.sort(values)[outer : len(values) - outer].mean())
    if rule.holds == "longitude":
        return (middle + 180) % 360 - 180
    return middle % period if period else middle


def with_stand_ins(recipe: Recipe, sample: Floats) -> Recipe:
    """Stand-ins are the middles of many small clusters.

    They spread over the table as its rows do, where the column's median would pile up between its groups.
    """
    X = recipe.encode(sample)[:, np.argsort(recipe.coordinates)]
    present, filled = ~np.isnan(X), np.nan_to_num(X)
    means = filled.sum(axis=0) / np.maximum(present.sum(axis=0), 1)
    count = max(1, min(_MOST, len(X) // _ROWS_EACH, _MOST_CELLS // X.shape[1]))
    # A start that lacks a value would gather rows of several groups that lack it, and settle between them.
    fullness = present.sum(axis=1)
    fullest = np.flatnonzero(fullness >= np.sort(fullness)[-count])
    centres = np.where(present, X, means)[fullest[np.arange(count) * len(fullest) // count]]
    for _ in range(_PASSES):
        members = nearest_rows(X, centres) == np.arange(count)[:, None]
        sizes = members @ present.astype(np.float64)
        centres = np.where(sizes, members @ filled / np.maximum(sizes, 1), centres)
    clusters = [sample[rows] for rows in members if rows.sum() >= _FEWEST_ROWS] or [sample]
    middles = np.array([_middles(recipe, rows, _FEWEST_ROWS) for rows in clusters])
    overall = np.nan_to_num(_middles(recipe, sample, 1), nan=1.0)
    stand_ins = np.where(np.isnan(middles), overall, middles)
    # One that lacks a value borrows it, as the overall middle would set it down between the groups.
    known, whole = recipe.encode(middles), recipe.encode(stand_ins)
    for column, lacks in zip(stand_ins.T, np.isnan(middles).T, strict=True):
        if lacks.any() and not lacks.all():
            column[lacks] = column[~lacks][nearest_rows(known[lacks], whole[~lacks])]
    return replace(recipe, stand_ins=tuple(map(tuple, stand_ins.tolist())))


def _middles(recipe: Recipe, rows: Floats, fewest: int) -> Floats:
    """NaN for a column with fewer than `fewest` values."""
    ordered, counts = np.sort(rows, axis=0), np.count_nonzero(~np.isnan(rows), axis=0)
    outer, places = np.maximum(counts - _FEWEST_ROWS, 0) // 2, np.arange(len(rows))[:, None]
    is_middle = (places >= outer) & (places < counts - outer)
    middles = np.where(is_middle, ordered, 0).sum(axis=0) / np.maximum(is_middle.sum(axis=0), 1)
    for at, rule in enumerate(recipe.rules):
        if counts[at] and (rule.kind != "number" or rule.holds in ("yes/no", "longitude")):
            middles[at] = middle_of(rule, ordered[: counts[at], at], _FEWEST_ROWS)
    return np.where(counts >= fewest, middles, np.nan)
