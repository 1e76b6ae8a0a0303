"""The rows that the search judges: in their own order, without idle copies, and with steps filled in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from .._nearest import squared_norms
from .._points import leading_axes
from .._sampling import sample_rows, verdict_rows
from ..common import Floats, Ints
from ._links import LINKS, LinkedPoints, link
from ._steps import spread_over_steps

FEWEST = 6
"""Rows in a group whose border can be tested."""
MOST_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Ints
    """Of the table, in a shuffled order."""
    columns: Floats
    """Those rows, centred and rescaled, in the columns that count."""
    seed: int

    @cached_property
    def _axes(self) -> Floats:
        return leading_axes(self.columns, MOST_COLUMNS)

    @cached_property
    def points(self) -> Floats:
        """`columns`, on their leading axes if they are many."""
        return self.columns @ self._axes

    @cached_property
    def unrounded(self) -> Floats:
        """`points`, with each repeated value spread over its step. Gaps and chance are judged on these."""
        # On the leading axes the heaps of one column do not show, and spreading them would only add noise.
        random, heaps = RandomState(self.seed), self.columns.shape[1] <= MOST_COLUMNS
        return (
            np.column_stack([spread_over_steps(each, random, heaps) for each in self.columns.T]) @ self._axes
        )

    def in_columns(self, X: Floats, scales: Floats) -> "Sample":
        """The same rows, which X holds, with other columns counting."""
        return Sample(self.rows, _centred_and_sorted((X * scales)[:, scales > 0]), self.seed)

    @cached_property
    def linked(self) -> LinkedPoints | None:
        return link(self.unrounded) if len(self.rows) > LINKS else None


def shuffled_rows(X: Floats, k_max: int, random: RandomState) -> Ints:
    """As many as any search needs: the same, in the same order, however X's rows and columns are ordered."""
    table = _centred_and_sorted(X)
    order = np.argsort(table @ random.standard_normal(table.shape[1]), kind="stable")
    return random.permutation(order[sample_rows(table[order], verdict_rows(1, k_max), random, k_max + 1)])


def sample_of(X: Floats, rows: Ints, scales: Floats, k_max: int, random: RandomState) -> Sample:
    """Of the shuffled `rows`, as many as the columns that count allow."""
    columns = (X[rows] * scales)[:, scales > 0] if scales.any() else X[rows]
    kept = sample_rows(columns, verdict_rows(columns.shape[1], k_max), random, k_max + 1)
    return Sample(rows[kept], _centred_and_sorted(columns[kept]), random.randint(2**31))


def draw(X: Floats, k_max: int, random: RandomState) -> Sample:
    """The sample of a table of plain numbers."""
    rows, is_number = shuffled_rows(X, k_max, random), np.ones(X.shape[1], dtype=bool)
    return sample_of(X, rows[without_idle_copies(X[rows], is_number)], np.ones(X.shape[1]), k_max, random)


def _centred_and_sorted(X: Floats) -> Floats:
    """The columns are in the order of a sum over the rows, which only mirror images share."""
    Z = X - X.min(axis=0)
    Z /= Z.max() or 1.0
    # The last digits of a mean depend on the order of the rows, and would break ties.
    Z -= Z.mean(axis=0)
    Z.round(11, out=Z)
    return Z.take(np.argsort(np.cos(3 * squared_norms(Z)) @ Z, kind="stable"), axis=1)


def without_idle_copies(points: Floats, is_number: NDArray[np.bool_]) -> Ints:
    """A row counts no more often than the shares of its numbers explain, as they do in a table of ratings.

    Rows that are equal in their categories or hours are what classes are made of.
    """
    kinds: dict[bytes, int] = {}
    kind = np.array([kinds.setdefault(row.tobytes(), len(kinds)) for row in points + 0.0])
    copies = np.bincount(kind)
    if not FEWEST <= len(copies) < len(points):
        return np.arange(len(points))
    expected = np.full(len(points), float(len(points)))
    for column in points.T[is_number]:
        _, value, counts = np.unique(column, return_inverse=True, return_counts=True)
        expected *= counts[value] / len(points)
    by_kind = np.argsort(kind, kind="stable")
    earlier = np.empty(len(points))
    earlier[by_kind] = np.arange(len(points)) - np.repeat(copies.cumsum() - copies, copies)
    fold = np.gcd.reduce(copies)  # The whole table may have been pasted several times.
    return np.flatnonzero(earlier * fold < np.minimum(copies[kind], np.rint(3 * expected).clip(1)))
