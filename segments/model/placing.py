"""The rows that a model is applied to, and where it places them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from data import Prepared, Table
from data.keys import digest
from data.preparing.recipe import Floats, Recipe
from data.writing.packing import labels_from_text, labels_to_text

from ..arrays import Ints, Mask

BORDERLINE = 0.18
"""A row is borderline if its depth in its segment is at most this."""


@dataclass(frozen=True, eq=False)
class Points:
    """Rows of a table, as a recipe prepared them."""

    table: Table
    recipe: Recipe
    rows: Ints
    """(n,) positions in the table's frame."""
    X: Floats
    known: Mask
    """In the shape of X: False where a value was filled in."""

    @classmethod
    def of(cls, table: Table, prepared: Prepared) -> "Points":
        return cls(table, prepared.recipe, prepared.rows, prepared.X, prepared.known)

    @cached_property
    def fingerprint(self) -> str:
        """Tells the table again. The last digits, which differ between machines, play no part."""
        applied = self.recipe.apply(self.table.frame)
        return digest(np.arcsinh(applied.X).astype(np.float32) + 0.0, applied.complete)

    def only(self, rows: Mask) -> "Points":
        return Points(self.table, self.recipe, self.rows[rows], self.X[rows], self.known[rows])

    def under(self, recipe: Recipe) -> tuple["Points", Mask]:
        """Those of the rows that another recipe can prepare, and which they are."""
        applied = recipe.apply(self.table.frame.iloc[self.rows])
        usable = applied.complete
        return Points(self.table, recipe, self.rows[usable], applied.X, applied.known), usable


@dataclass(frozen=True)
class Exceptions:
    """The rows of one table whose labels, being given, are not the predicted ones. It holds no value."""

    fingerprint: str
    packed: str
    """For each row of the table its label plus one, or -1 if it is as predicted."""

    @classmethod
    def between(cls, points: Points, predicted: Ints, given: Ints) -> "Exceptions | None":
        if np.array_equal(predicted, given):
            return None
        codes = np.full(len(points.table.frame), -1)
        codes[points.rows] = np.where(predicted == given, -1, given.astype(np.intp) + 1)
        return cls(points.fingerprint, labels_to_text(codes))

    def applied(self, points: Points, predicted: Ints) -> Ints:
        """The given labels on that very table, and the predicted ones on any other."""
        if points.fingerprint != self.fingerprint:
            return predicted
        codes = labels_from_text(self.packed, len(points.table.frame))[points.rows]
        return np.where(codes < 0, predicted, codes - 1)


@dataclass(frozen=True, eq=False)
class Placed:
    labels: Ints
    """(n,) from 0, with -1 for noise."""
    runner_up: Ints
    """(n,) the segment that fits next best, or -1."""
    depth: Floats
    """(n,) the margin over the runner-up: 0 on their border, and 1 for a usual row of the segment."""

    @property
    def borderline(self) -> Mask:
        return (self.depth <= BORDERLINE) & (self.labels >= 0)

    def renumbered(self, order: Ints) -> "Placed":
        """Segment j becomes `order[j]`. No border is left between two that become one."""
        order = np.append(order, -1)
        labels, runner_up = order[self.labels], order[self.runner_up]
        is_inside = labels == runner_up
        return Placed(labels, np.where(is_inside, -1, runner_up), np.where(is_inside, np.inf, self.depth))
