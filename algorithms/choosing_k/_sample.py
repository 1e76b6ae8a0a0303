"""The rows that the rule judges: in an order of their own, without idle copies, and with steps filled in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import RandomState

from .._common import Floats, Ints
from .._nearest import squared_norms
from .._points import leading_axes
from .._sampling import sample_rows, verdict_rows
from ._links import LINKS, LinkedPoints, link
from ._steps import spread_over_steps

FEWEST = 6
"""Rows in a group whose border can be tested."""
_MOST_COLUMNS = 30
_MIXTURE_COLUMNS = 10


@dataclass(frozen=True, eq=False)
class Sample:
    table: Floats
    """Every row, centred and rescaled, and on its leading axes if the columns are many."""
    rows: Ints
    """Those of `table` that are judged."""
    unrounded: Floats
    """The same rows, with each repeated value spread over its step. Gaps and chance are judged on these."""
    is_whole: bool
    """Whether every row of the table is among them, or a copy of one."""
    notes: tuple[str, ...]

    @cached_property
    def points(self) -> Floats:
        return self.table[self.rows]

    @cached_property
    def linked(self) -> LinkedPoints | None:
        return link(self.unrounded) if len(self.rows) > LINKS else None

    @cached_property
    def main_axes(self) -> Floats:
        """Few enough for a mixture's covariances to be estimated."""
        return leading_axes(self.points, _MIXTURE_COLUMNS)


def draw(X: Floats, k_max: int, random: RandomState) -> Sample:
    """The same points in the same shuffled order, however the rows and columns of X are ordered."""
    table = _centred_and_sorted(X)
    order = np.argsort(table @ random.standard_normal(table.shape[1]), kind="stable")
    drawn = sample_rows(table[order], verdict_rows(X.shape[1], k_max), random, k_max + 1)
    rows = random.permutation(order[drawn])
    notes = [f"The answer was found on a sample of {len(rows):,} rows."] * (len(rows) < len(X))
    rows = rows[_without_idle_copies(table[rows])]
    # On the leading axes the heaps of one column do not show, and spreading them would only add noise.
    is_wide = X.shape[1] > _MOST_COLUMNS
    unrounded = np.column_stack([spread_over_steps(each, random, not is_wide) for each in table[rows].T])
    if is_wide:
        axes = leading_axes(table[rows], _MOST_COLUMNS)
        table, unrounded = table @ axes, unrounded @ axes
        notes.append(f"The answer was found in the {_MOST_COLUMNS} main directions.")
    return Sample(table, rows, unrounded, len(drawn) == len(X), tuple(notes))


def _centred_and_sorted(X: Floats) -> Floats:
    """The columns are in the order of a sum over the rows, which only mirror images share."""
    Z = X - X.min(axis=0)
    Z /= Z.max() or 1.0
    # The last digits of a mean depend on the order of the rows, and would break ties.
    Z -= Z.mean(axis=0)
    Z.round(11, out=Z)
    return Z.take(np.argsort(np.cos(3 * squared_norms(Z)) @ Z, kind="stable"), axis=1)


def _without_idle_copies(points: Floats) -> Ints:
    """A row counts no more often than the shares of its values explain, as they do in a table of ratings."""
    _, kind, copies = np.unique(points + 0.0, axis=0, return_inverse=True, return_counts=True)
    if not FEWEST <= len(copies) < len(points):
        return np.arange(len(points))
    expected = np.full(len(points), float(len(points)))
    for column in points.T:
        _, value, counts = np.unique(column, return_inverse=True, return_counts=True)
        expected *= counts[value] / len(points)
    by_kind = np.argsort(kind, kind="stable")
    earlier = np.empty(len(points))
    earlier[by_kind] = np.arange(len(points)) - np.repeat(copies.cumsum() - copies, copies)
    fold = np.gcd.reduce(copies)  # The whole table may have been pasted several times.
    return np.flatnonzero(earlier * fold < np.minimum(copies[kind], np.rint(3 * expected).clip(1)))
