"""The table that is searched, and how much each of its variables counts."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..common import Floats, Ints
from ..latent_classes._em import CodedTable
from ..variables import Variable
from . import _dependence
from ._circles import Circle
from ._steps import FEW_VALUES

_LEVELS_APART = 1.7
"""Between two levels of a category, in deviations of a number: a little over a random pair's."""
_IDLE_NUMBER = 0.1
"""The least that a number counts, since it may hold groups by itself. A category cannot."""
_DISCRETE_SHARE = 0.1
"""Of what all the variables count. From here on, latent classes are the model."""
_SPARSE = 0.8


@dataclass(frozen=True, eq=False)
class Table:
    X: Floats
    known: NDArray[np.bool_]
    variables: tuple[Variable, ...]

    def take(self, rows: Ints) -> Self:
        return replace(self, X=self.X[rows], known=self.known[rows])

    def by_column(self, values: Floats | NDArray[np.bool_]) -> Floats:
        """One value for each variable, repeated for each of its columns."""
        spread = np.empty(self.X.shape[1])
        for each, value in zip(self.variables, values, strict=True):
            spread[each.span] = value
        return spread

    @property
    def is_discrete(self) -> NDArray[np.bool_]:
        return np.array([each.is_discrete for each in self.variables])

    @cached_property
    def is_rating(self) -> NDArray[np.bool_]:
        """For each variable, whether it is a number with only a few values. A rare count is none."""

        def has_few_values(values: Floats) -> bool:
            counts = np.unique(values, return_counts=True)[1]
            return len(counts) <= min(FEW_VALUES, len(values) // 4) and counts.max() <= _SPARSE * len(values)

        return np.array(
            [each.kind == "number" and has_few_values(self.X[:, each.start]) for each in self.variables]
        )

    @cached_property
    def _circles(self) -> dict[Variable, Circle]:
        return {
            each: Circle(self.X[:, each.span], self.known[:, each.start])
            for each in self.variables
            if each.kind == "circle" and self.known[:, each.start].any()
        }

    @property
    def is_circle_with_gaps(self) -> NDArray[np.bool_]:
        return np.array([each in self._circles and self._circles[each].has_gaps for each in self.variables])

    def with_circles_unrounded(self, seed: int) -> Floats:
        X = self.X.copy()
        for variable, circle in self._circles.items():
            X[:, variable.span] = circle.unrounded(seed)
        return X

    def levels(self, category: Variable) -> Ints:
        """A number for each row's level of a category or a rating. A missing value is a level too."""
        values = self.X[:, category.span]
        if category.kind == "number":
            return np.where(self.known[:, category.start], np.unique_inverse(values[:, 0])[1] + 1, 0)
        has = (values > (values.min(axis=0) + values.max(axis=0)) / 2) * np.arange(2, values.shape[1] + 2)
        return np.where(self.known[:, category.start], has.max(axis=1), 1)

    def told_by(self, labels: Ints) -> Floats:
        """For each variable, the nats a row by which these groups make its values likelier."""
        coded = CodedTable(self.X, self.known, [replace(each, weight=1.0) for each in self.variables])
        shares = (labels == np.unique(labels)[:, None]).astype(np.float64)
        return coded.maximise(shares, selects=False).gains.clip(0) / len(labels)


@dataclass(frozen=True, eq=False)
class Weighting:
    scales: Floats
    """(m,) multiplies X, for distances. At 0 a column is left out."""
    variables: tuple[Variable, ...]
    """With their weights in the likelihood."""
    is_discrete: bool
    """Whether categories and flags carry enough of the structure for latent classes to be the model."""

    @property
    def counts(self) -> NDArray[np.bool_]:
        """For each variable, whether it counts at all."""
        return np.array([self.scales[each.span].any() for each in self.variables])


def weigh(table: Table, used: NDArray[np.bool_]) -> Weighting:
    """Of the `used` variables, a category, a list of flags or a circle counts as far as it goes with others.

    Alone, any of them splits the rows perfectly, and that is no finding.
    """
    variables, is_discrete = table.variables, table.is_discrete & used
    needs_support = is_discrete | (used & [each.kind == "circle" for each in variables])
    is_rating = used & table.is_rating
    if not (needs_support | is_rating).any():
        return Weighting(table.by_column(used), variables, is_discrete=False)

    information, copied = _dependence.ties(table.X, table.known, variables)
    support = _dependence.support(information, used)
    asked = np.array([each.weight for each in variables])
    support[(asked > 1) & used] = 1
    is_measure, stepped = used & ~needs_support, support @ (is_discrete | is_rating)
    support[is_measure] = support[is_measure].clip(_IDLE_NUMBER)
    if not support.any():
        with_gaps = used & table.is_circle_with_gaps
        support = (with_gaps if with_gaps.any() else used).astype(np.float64)
        stepped = support @ (needs_support & ~with_gaps)
    once = used / (1 + copied @ used)
    once = np.sqrt(once / once.max())

    leads = stepped >= _DISCRETE_SHARE * support.sum()
    scales = np.sqrt(support) * once if leads else np.where(is_measure, 1, np.sqrt(support))
    columns, spans = table.by_column(scales), np.ptp(table.X, axis=0)
    unit = table.X[:, table.by_column(is_measure) > 0].std(axis=0).max(initial=0) or 1.0
    for each in (each for each in variables if each.is_discrete):
        # Two rows with different levels differ in two columns, unless there is only one.
        differing = min(each.stop - each.start, 2)
        step = unit * each.weight * _LEVELS_APART / np.sqrt(differing)
        columns[each.span] *= step / np.where(spans[each.span] > 0, spans[each.span], np.inf)
    # A circle has two columns, but is one measure.
    powers = asked * once * np.where([each.kind == "circle" for each in variables], np.sqrt(0.5), 1)
    weighted = tuple(replace(each, weight=float(w)) for each, w in zip(variables, powers, strict=True))
    return Weighting(columns, weighted, bool(leads))
