"""Whether one variable has several peaks, and so holds groups by itself."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression
from scipy.special import chdtri, xlogy

from .common import Floats

MANY_VALUES = 12
"""With fewer different values a column is a flag, a count or a rating, and has neither skew nor peaks."""
_CHANCE, _CHANCE_IF_APART = 0.001, 0.05
"""A valley needs less proof where a few bells also fit far better than one."""
_CLEAR = 0.03
"""In nats a row."""
_ARCS, _FEWEST_VALUES = 24, 5


def peak_evidence(ordered: Floats) -> float:
    """From 0 to 1, how clearly the sorted values have more than one peak."""
    return float(-np.expm1(-_peakedness(ordered) / _CLEAR))


def circle_evidence(turns: Floats) -> float:
    """As `peak_evidence`. Whole hours or months may be few, and then show groups by the ones left empty."""
    ordered = np.sort(unrolled(turns[~np.isnan(turns)]))
    values, counts = np.unique(ordered, return_counts=True)
    if not _FEWEST_VALUES <= len(values) < MANY_VALUES:
        return peak_evidence(ordered)
    steps, below = np.diff(values), counts.cumsum()[:-1] / counts.sum()
    return float(np.any((steps > 2.5 * np.median(steps)) & (np.minimum(below, 1 - below) > 0.1)))


def unrolled(turns: Floats) -> NDArray[np.float64]:
    """Places on a circle, from 0 to 1, as places on a line that starts in its emptiest arc. NaN stays."""
    arcs = (turns[~np.isnan(turns)] * _ARCS + 0.5).astype(np.intp) % _ARCS
    counts = np.bincount(arcs, minlength=_ARCS)
    emptiest = np.argmin(np.roll(counts, 1) + 2 * counts + np.roll(counts, -1))
    return ((turns - (emptiest - 0.5) / _ARCS) % 1).round(9)


def _peakedness(ordered: Floats) -> float:
    """In nats a row, how much better than chance allows a histogram fits than any shape with one peak."""
    values, counts = np.unique(ordered, return_counts=True)
    if len(values) < MANY_VALUES:
        return 0.0
    # A pile on one value, such as zero or a ceiling, is no peak.
    usual = counts <= max(3 * np.partition(counts, -3)[-3], len(ordered) / 20)
    values, counts = values[usual], counts[usual]
    steps = np.diff(values)
    step = float(np.median(steps))
    # Repeats on no grid are codes or copies, and say no more than one value does.
    if step > 2.5 * steps.min() and np.median(counts) > 2:
        counts = np.ones_like(counts)
    # Each value fills its step, so that the steps of whole numbers are no valleys.
    reach = np.minimum(np.concatenate([[step], steps, [step]]), step) / 2
    edges = np.column_stack([values - reach[:-1], values + reach[1:]]).ravel()
    below = np.repeat(np.append(0, np.cumsum(counts)), 2)[1:-1]
    excess = np.zeros(2)
    for bins in (8, 16, 32)[: 1 + (len(values) >= 32) + (len(values) >= 64)]:
        seen = np.diff(np.interp(np.linspace(edges[0], edges[-1], bins + 1), edges, below)).clip(0)
        top = int(seen.argmax())
        rising, falling = (
            isotonic_regression(seen[: top + 1]),
            isotonic_regression(seen[top:], increasing=False),
        )
        fitted = np.append(rising.x[:-1], falling.x)
        deviance = 2 * (xlogy(seen, seen) - xlogy(seen, fitted)).sum()
        freedom = max(1, np.count_nonzero(~np.isclose(fitted, seen) & (seen > 0.5)))
        excess = np.maximum(excess, deviance - chdtri(freedom, [_CHANCE, _CHANCE_IF_APART]))
    best = excess[int(excess[1] > 0 and _separation(values, counts) > 0.2 + 8 / counts.sum())]
    # Among few rows even a bare excess would be much a row, so it counts only in part.
    return float(best * min(1, best / 4) / 2 / counts.sum())


def _separation(values: Floats, counts: NDArray[np.intp] | None = None) -> float:
    """In nats a row, how much better a few bells fit the sorted values than one does. It is no proof."""
    below = np.cumsum(np.ones(len(values)) if counts is None else counts)
    grid = values[np.searchsorted(below, np.linspace(0, below[-1], 97))]
    return evenness(grid) - evenness(grid, 1)


def evenness(grid: Floats, most: int = 4) -> float:
    """The log-likelihood a row of up to `most` bells of one width: skew that groups explain is no skew."""
    span = grid[-1] - grid[0]
    grid, best = (grid - grid[0]) / span, -np.inf
    for k in range(1, most + 1):
        centres = (np.arange(k) + 0.5) / k
        for _ in range(4):
            labels = np.searchsorted((centres[1:] + centres[:-1]) / 2, grid)
            sizes = np.bincount(labels, minlength=k)
            centres = np.where(sizes, np.bincount(labels, grid, k) / np.maximum(sizes, 1), centres)
        shares = sizes / len(grid)
        best = max(best, xlogy(shares, shares).sum() - np.log((grid - centres[labels]).std() + 1e-12))
    return float(best - np.log(span))
