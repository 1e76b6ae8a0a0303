"""Fitting each column's rule, and judging whether the scaling lets a few values decide the clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms import UserError

from ..wording import named, quoted
from .recipe import LARGEST, Floats, Rule

SCALINGS = {
    "auto": "Automatic",
    "none": "None (raw units)",
    "z-score": "z-score",
    "min-max": "Min-max",
    "robust": "Robust",
    "log": "Log, then z-score",
}
EXPLAINED = {
    "auto": "Each column gets the scale that suits it, and a weight by how clearly it shows groups.",
    "none": "The columns keep their units.",
    "z-score": "Each column is z-scored: its mean is 0 and its standard deviation 1.",
    "min-max": "Each column is scaled to run from 0 to 1.",
    "robust": "Columns are measured from their medians in interquartile ranges, with far outliers drawn in.",
    "log": "Each column is put on a log scale and then z-scored, so that ratios count and not differences.",
}
_NORMAL_IQR = 1.349
"""The interquartile range of a normal distribution, in standard deviations."""
_TAIL, _HEAVY = 0.05, 0.6
"""The furthest 5% of a normal column hold 28% of its variance, and of an exponential one about half."""


@dataclass(frozen=True)
class Offer:
    scaling: str
    reason: str


def fit_numbers(rules: Sequence[Rule], values: Floats, scaling: str) -> list[Rule]:
    """Give each rule of a number its offset and scale, from its column of `values`."""
    columns = [column[~np.isnan(column)] for column in values.T]
    if scaling == "none" and 0 < max(map(np.ptp, columns), default=0) < 1 / LARGEST:
        raise UserError("The values differ too little to measure distances with. Scale the columns.")
    return [_fit_number(rule, column, scaling) for rule, column in zip(rules, columns, strict=True)]


def _fit_number(rule: Rule, values: Floats, scaling: str) -> Rule:
    if scaling == "none":
        return rule
    if scaling == "log":
        rule = replace(rule, curve="log", knee=_knee(values))
        values = np.arcsinh(values / rule.knee)
    low, span = float(values.min()), float(np.ptp(values))
    if scaling == "min-max" or not span:
        return replace(rule, offsets=(low,), scale=span or 1.0)
    # Going through 0…1 first keeps the variance exact for tiny values and for those far from zero.
    unit = (values - low) / span
    deviation = float(unit.std()) * span
    if scaling != "robust":
        return replace(rule, offsets=(low + float(unit.mean()) * span,), scale=deviation)
    first, median, third = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
    # Where most rows hold one value, the quartiles say nothing about the rest.
    spread = third - first if third - first > span / LARGEST else _NORMAL_IQR * deviation
    return replace(rule, curve="fence", offsets=(median,), scale=spread)


def _knee(values: Floats) -> float:
    """Where the log gives way to a line. It follows the data, so that the unit makes no difference."""
    sizes = np.abs(values[values != 0])
    if not len(sizes):
        return 1.0
    # With both signs, a knee among the smallest values would tear the column in two at zero.
    rarer_sign = min(np.count_nonzero(values > 0), np.count_nonzero(values < 0)) / len(sizes)
    return max(float(np.quantile(sizes, np.clip(2 * rarer_sign, 0.05, 0.75))), float(sizes.max()) / LARGEST)


def dominance(X: Floats, columns: Sequence[str], scaling: str) -> str | None:
    """A warning, if one column's unit drowns the others."""
    if scaling not in ("none", "min-max"):
        return None
    variances = np.array([(column - column[0]).var() for column in X.T])
    if np.count_nonzero(variances) < 2:
        return None
    share = variances.max() / variances.sum()
    # In a plane, a long thin shape is ordinary and plain to see.
    if share < (0.98 if len(columns) == 2 else 0.8):
        return None
    percent = "over 99%" if share > 0.99 else f"{share:.0%}"
    return (
        f"{quoted(columns[int(variances.argmax())])} dominates: it has {percent} of the variance, so the "
        "other columns hardly count. If the units differ, use z-score scaling."
    )


def better_scaling(rules: Sequence[Rule], values: Sequence[Floats], scaling: str) -> Offer | None:
    """Log or robust scaling, where a column's furthest few rows would get clusters of their own."""
    if scaling in ("auto", "log", "robust") or len(values[0]) < 1 / _TAIL:
        return None
    heavy, n_skewed = {}, 0
    for rule, column in zip(rules, values, strict=True):
        sample = column[:: 1 + len(column) // 5000]
        if rule.kind != "number" or len(np.unique(sample)) < 10:
            continue
        squares = ((column - column.mean()) / np.ptp(column)) ** 2
        first = len(column) - int(_TAIL * len(column))
        if (share := np.partition(squares, first)[first:].sum() / squares.sum()) >= _HEAVY:
            heavy[rule.column] = share
            # Skew shows in the bulk of the rows, and outliers only at the ends.
            low, median, high = np.quantile(sample, [0.1, 0.5, 0.9])
            n_skewed += bool(high - median > 2 * (median - low) and low >= 0)
    if not heavy:
        return None
    names = sorted(heavy, key=heavy.__getitem__, reverse=True)
    cause = (
        f"In {named(names)}, {_TAIL:.0%} of the rows hold {'up to ' if len(names) > 1 else ''}"
        f"{min(heavy[names[0]], 0.99):.0%} of the variance, so a few extreme rows would decide the clusters."
    )
    if 2 * n_skewed >= len(heavy):
        return Offer("log", f"{cause} Log scaling suits such skewed amounts.")
    return Offer("robust", f"{cause} Robust scaling draws such outliers in.")
