"""What one column's sorted values show: skew, stray values, and more than one peak."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression
from scipy.special import chdtri, xlogy

from ..recipe import Floats

_MANY_VALUES = 12
"""With fewer different values a column is a flag, a count or a rating, and has neither skew nor peaks."""
_LOG_GAIN = 0.05
"""In nats a row. A log-normal column with a deviation of 0.35 gains about this much."""
_GROUP = 5
"""The fewest far values that can be a group rather than slips."""
_CHANCE, _CHANCE_IF_APART = 0.001, 0.05
"""A valley needs less proof where a few bells also fit far better than one."""


def usual_step(ordered: Floats) -> float:
    """The usual distance from one value to the next different one, or from a value that most rows have."""
    steps, away = np.diff(ordered), np.abs(ordered - ordered[len(ordered) // 2])
    if 2 * np.count_nonzero(away) < len(ordered):
        steps = away
    return float(np.median(steps[steps > 0])) if steps.any() else 0.0


def log_knee(ordered: Floats, forced: bool = False) -> float | None:
    """The knee of the log, if the values are more evenly spread on a log scale than as they are."""
    amounts = ordered[ordered != 0]
    if not len(amounts) or not (forced or np.count_nonzero(np.diff(ordered)) >= _MANY_VALUES):
        return None
    grid = amounts[np.linspace(0.02 * len(amounts), 0.98 * len(amounts), 97).astype(np.intp)]
    if not forced and grid[-4] - grid[48] <= 1.5 * (grid[48] - grid[3]):
        return None
    # A lower knee would open a gap beside the zeros, or between the first few whole numbers.
    place = np.clip(2 * np.mean(ordered <= 0), 0.05, 0.6)
    knee = max(
        float(np.quantile(np.abs(amounts), place)),
        4 * float(np.diff(np.unique(grid)).min(initial=np.ptp(grid))),
    )
    if forced:
        return knee
    gain = _evenness(np.arcsinh(grid / knee)) - np.log(np.hypot(grid, knee)).mean() - _evenness(grid)
    return knee if gain > _LOG_GAIN else None


def _evenness(grid: Floats, most: int = 4) -> float:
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


def usual_ends(ordered: Floats, fence: float) -> tuple[int, int, bool]:
    """The positions of the first and the last value that is no stray, and whether a far group is among them.

    A stray lies over `fence` deviations of the bulk from its mean, and in no tight group of its own.
    """
    count = len(ordered)
    if count < 2 * _GROUP or np.count_nonzero(np.diff(ordered)) < 2:
        return 0, count - 1, False
    cut = -(-count // 20)
    bulk = np.clip(ordered, ordered[cut], ordered[-1 - cut])
    is_one_value = bulk[0] == bulk[-1]
    scaled = (ordered - bulk.mean()) / deviation(ordered if is_one_value else bulk)
    (last, above), (first, below) = (
        _upper_end(side, fence, not is_one_value) for side in (scaled, -scaled[::-1])
    )
    return count - 1 - first, last, above or below


def _upper_end(scaled: Floats, fence: float, may_group: bool) -> tuple[int, bool]:
    inside = int(np.searchsorted(scaled, fence, "right")) - 1
    tail = scaled[inside:]
    gaps, widths = np.diff(tail), tail[_GROUP:] - tail[1 : 1 - _GROUP]
    starts = np.flatnonzero((widths <= 4) & (gaps[: len(widths)] >= np.maximum(2, 3 * widths)))
    if not (may_group and len(starts)):
        # Bounds are worth setting, and telling of, only for a value well beyond the fence.
        return inside if tail[-1] > 1.4 * fence else len(scaled) - 1, False
    start = starts[-1] + 1
    return inside + start + int(np.argmax(np.append(gaps[start:], np.inf) > 4)), True


def deviation(values: Floats) -> float:
    """Going through 0…1 first keeps the variance exact for tiny values and for those far from zero."""
    span = float(np.ptp(values))
    return span and span * float(((values - values.min()) / span).std())


def peakedness(ordered: Floats) -> float:
    """In nats a row, how much better than chance allows a histogram fits than any shape with one peak."""
    values, counts = np.unique(ordered, return_counts=True)
    if len(values) < _MANY_VALUES:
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
    best = excess[int(excess[1] > 0 and separation(values, counts) > 0.2 + 8 / counts.sum())]
    # Among few rows even a bare excess would be much a row, so it counts only in part.
    return float(best * min(1, best / 4) / 2 / counts.sum())


def separation(values: Floats, counts: NDArray[np.intp] | None = None) -> float:
    """In nats a row, how much better a few bells fit the sorted values than one does. It is no proof."""
    below = np.cumsum(np.ones(len(values)) if counts is None else counts)
    grid = values[np.searchsorted(below, np.linspace(0, below[-1], 97))]
    return _evenness(grid) - _evenness(grid, 1)
