"""Undoing the rounding of a column, so that its steps do not pass for gaps."""

import numpy as np
from numpy.random import RandomState
from scipy.optimize import isotonic_regression

from ..common import Floats, Ints

FEW_VALUES = 7
_FEWEST_HEAPS = 3


def spread_over_steps(column: Floats, random: RandomState, heaps: bool) -> Floats:
    """Each repeated value, moved to a random place within the step that it was rounded to.

    With `heaps`, values that are far commoner than their neighbours go further. A flag or a rating has no
    gaps at all, even if its codes are uneven or a middle value is rare.
    """
    values, value, counts = np.unique(column, return_inverse=True, return_counts=True)
    if len(values) in (1, len(column)):
        return column
    place, copy = np.modf(counts[value] * random.uniform(size=len(column)))
    reach = _reach(values, counts)[:, value]
    if heaps and len(values) > FEW_VALUES:
        _widen_for_heaps(reach, column, copy)
    spread = column - reach[0] + place * reach.sum(axis=0)
    if len(values) <= FEW_VALUES and len(values) < len(column) / 2:
        order = np.argsort(spread, kind="stable")
        spread[order] = one_peaked(spread[order])
    return spread


def _widen_for_heaps(reach: Floats, column: Floats, copy: Floats) -> None:
    """People round unevenly, some to 1 and some to 10, and shares of small counts heap up at 0, 1/2 and 1.

    So the n-th copy of a value takes its step among the values that are about n deep. Where too few are that
    deep to have steps, it is a pile, such as zero among amounts or 100 among marks.
    """
    values, value, counts = np.unique(column, return_inverse=True, return_counts=True)
    depth = 2
    while (is_heap := counts >= depth).sum() >= _FEWEST_HEAPS:
        deeper, alike = copy > depth, np.full(is_heap.sum(), depth)
        reach[:, deeper] = _reach(values[is_heap], alike)[:, is_heap.cumsum()[value[deeper]] - 1]
        depth += 1 + depth // 10
    for pile in values[is_heap]:
        rows = (column == pile) & (copy > depth)
        # At an end it goes outwards, where its rows would lie but for the limit.
        sides = np.array([[pile < values[-1]], [pile > values[0]]])
        reach[:, rows] = np.maximum(reach[:, rows], sides * _pile_width(column, pile, rows.sum()))


def _pile_width(column: Floats, value: float, count: int) -> float:
    """As wide as so many of the nearest other rows are, up to a deviation. A gap before them stays a gap."""
    away = np.sort(np.abs(column[column != value] - value))
    return float(min(away[min(count, len(away) - 1)] - away[0], column.std()))


def _reach(values: Floats, counts: Ints) -> Floats:
    """(2, v) below and above. Neighbours share their step, and the rarer takes more, so few rows move far.

    No value reaches further than its shorter step, so a gap among many whole numbers stays a gap.
    """
    steps = np.diff(values)
    down = steps * counts[:-1] / (counts[:-1] + counts[1:])
    up = steps - down
    shorter = np.minimum(np.r_[np.inf, steps], np.r_[steps, np.inf]) * (counts > 1)
    return np.minimum([np.r_[up[0], down], np.r_[up, down[-1]]], shorter)


def one_peaked(ordered: Floats) -> Floats:
    """The sorted values, moved to thin out steadily from where they crowd most (Grenander's estimate)."""
    reach, steps = max(len(ordered) // 10, 1), np.diff(ordered)
    peak = int(np.argmin((ordered[reach:] - ordered[:-reach]).round(9))) + reach // 2
    before, after = isotonic_regression(steps[:peak], increasing=False), isotonic_regression(steps[peak:])
    return ordered[0] + np.concatenate([[0], before.x, after.x]).cumsum()
