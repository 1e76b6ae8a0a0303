"""EM for latent classes. A log density is linear in 1, v and v², so each half of a step is one product."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ..classifiers import FEWEST_ROWS
from ..common import Floats, Ints
from ..variables import Variable
from ._classifier import ClassScores, coded

VARIANCE_FLOOR = 0.1
"""Added to each class's variance, as a share of the table's, so that no class shrinks onto one value."""
_PRIOR_ROWS = 1.0
"""Each class also holds this many rows that are like the whole table, so that no share is 0."""
WARM_UP = 4
"""Iterations in which every variable counts, since a poor start would find none relevant."""


@dataclass(frozen=True, eq=False)
class Classes:
    """The parameters after an M step, for the coded values."""

    weights: Floats
    """(k,)"""
    means: Floats
    """(k, m) for a level or a flag, its share."""
    variances: Floats
    """(k, m) of the numbers."""
    coefficients: Floats
    """(3, k, m) of the log density, less that of the whole table."""
    gains: Floats
    """(variables,) the log-likelihood that each gains by differing among the classes, or 0."""
    penalty: float
    """Half of log n for each parameter that one class would not need."""


class CodedTable:
    """The rows as sufficient statistics.

    A *factor* is a set of columns with one distribution and one relevance: a variable, or one of its flags.
    """

    def __init__(self, X: Floats, known: NDArray[np.bool_], variables: Sequence[Variable]) -> None:
        m = X.shape[1]
        self.variables, self.n_rows = tuple(variables), len(X)
        self.variable_of, first = np.empty(m, np.intp), np.empty(m, np.intp)
        for number, each in enumerate(variables):
            self.variable_of[each.span] = number
            first[each.span] = np.arange(each.start, each.stop) if each.kind == "flags" else each.start
        self._factor_of = np.unique(first, return_inverse=True)[1]
        self._starts, self._widths = np.unique(first), np.bincount(self._factor_of)
        self.is_number = np.array([not each.is_discrete for each in variables])[self.variable_of]
        self._is_binary = ~self.is_number & (self._widths[self._factor_of] == 1)
        self._powers = np.array([each.weight**2 for each in variables])[self.variable_of]

        rows = known.sum(axis=0).clip(1)
        means = X.sum(axis=0, where=known) / rows
        lows, highs = X.min(axis=0, where=known, initial=np.inf), X.max(axis=0, where=known, initial=-np.inf)
        varies = highs > lows
        self.origins = np.where(self.is_number, means, X.max(axis=0))
        self.origins[varies & ~self.is_number] = (lows[varies] + highs[varies])[~self.is_number[varies]] / 2
        deviations = np.sqrt(self._factor_means(((X - means) ** 2).sum(axis=0, where=known) / rows))
        self.units = np.where(self.is_number, np.where(self._factor_means(varies) > 0, deviations, 1), 0)
        self.values = np.where(known, coded(X, self.origins, self.units), 0)

        # Columns that miss the same rows share one column of ones.
        packed = np.packbits(known, axis=0).T
        patterns: dict[bytes, int] = {}
        self._pattern_of = np.array([patterns.setdefault(each.tobytes(), len(patterns)) for each in packed])
        self._patterns = np.eye(len(patterns))[self._pattern_of]
        present = known[:, np.unique(self._pattern_of, return_index=True)[1]]
        self._terms = np.hstack([present, self.values, self.values[:, self.is_number] ** 2])

        self._floors = np.maximum(VARIANCE_FLOOR, self._step_variances(known))
        self._shares = (self.values.sum(axis=0) + 0.5) / (rows + 1)
        self._centres = np.where(self.is_number, 0, self._shares)
        self._whole = self._fitted(self._sums(np.ones((1, len(X)))))
        free = np.add.reduceat(varies.astype(int), self._starts)
        is_category = ~(self.is_number | self._is_binary)[self._starts]
        self._parameters = (free + self.is_number[self._starts] - is_category).clip(1)

    def _factor_means(self, values: NDArray[np.generic]) -> Floats:
        """Along the last axis, each column's value becomes the mean over its factor."""
        sums = np.add.reduceat(np.asarray(values, dtype=np.float64), self._starts, axis=-1)
        return (sums / self._widths)[..., self._factor_of]

    def _step_variances(self, known: NDArray[np.bool_]) -> Floats:
        """A bell this wide gives one value of a count a probability of 1. None may be narrower."""
        steps = np.zeros(len(self.units))
        for column in np.flatnonzero(self.is_number & (self._widths[self._factor_of] == 1)):
            if len(between := np.diff(np.unique(self.values[known[:, column], column]))):
                steps[column] = np.median(between)
        return steps**2 / (2 * np.pi)

    def _sums(self, shares: Floats) -> Floats:
        """(3, k, m): each class's known rows, and their sums of v and of v²."""
        totals, (m, patterns) = shares @ self._terms, self._patterns.shape
        sums = np.zeros((3, len(shares), m))
        sums[0], sums[1] = totals[:, self._pattern_of], totals[:, patterns : patterns + m]
        sums[2][:, self.is_number] = totals[:, patterns + m :]
        return sums

    def _fitted(self, sums: Floats) -> tuple[Floats, Floats, Floats]:
        """The means, the variances and the coefficients of the log density."""
        rows = sums[0] + _PRIOR_ROWS
        means = (sums[1] + _PRIOR_ROWS * self._centres) / rows
        variances = self._factor_means(((sums[2] + _PRIOR_ROWS) / rows - means**2).clip(0)) + self._floors
        shares = np.where(self.is_number, 0.5, means)
        absent = np.log1p(-shares) * self._is_binary
        bell = (
            np.array([means**2 / variances + np.log(variances), -2 * means / variances, 1 / variances]) / -2
        )
        levels = np.array([absent, np.log(shares) - absent, np.zeros_like(absent)])
        return means, variances, np.where(self.is_number, bell, levels)

    def maximise(self, shares: Floats, selects: bool = True) -> Classes:
        """The M step, from (k, n) responsibilities. If it `selects`, a factor must gain more than BIC charges
        for it, or else it has the whole table's distribution in every class."""
        sums, sizes = self._sums(shares), shares.sum(axis=1)
        # Where missing values leave a class very few, their mean would be noise, and would give them away.
        is_own = sums[0] >= np.minimum(FEWEST_ROWS, sizes[:, None] - 0.5)
        means, variances, coefficients = self._fitted(sums)
        coefficients = (coefficients - self._whole[2]) * is_own * self._powers
        gains = np.add.reduceat((sums * coefficients).sum(axis=(0, 1)), self._starts)
        cost = (len(shares) - 1) * np.log(self.n_rows) / 2
        is_relevant = gains > cost * self._parameters if selects else np.ones(len(gains), dtype=bool)
        is_own &= is_relevant[self._factor_of]
        return Classes(
            weights=(sizes + 1e-9) / (sizes + 1e-9).sum(),
            means=np.where(is_own, means, self._whole[0]),
            variances=np.where(is_own, variances, self._whole[1]),
            coefficients=coefficients * is_own,
            gains=np.bincount(self.variable_of[self._starts], gains * is_relevant).astype(np.float64),
            penalty=float(cost * (1 + self._parameters @ is_relevant)),
        )

    def expect(self, classes: Classes) -> tuple[float, Floats]:
        """The E step: the log-likelihood over that of one class, and the (k, n) responsibilities."""
        constant, linear, square = classes.coefficients
        layer = np.hstack([constant @ self._patterns, linear, square[:, self.is_number]])
        scores = layer @ self._terms.T + np.log(classes.weights)[:, None]
        top = scores.max(axis=0)
        # Subnormal numbers would slow every later product.
        joint = np.exp((scores - top).clip(-50))
        total = joint.sum(axis=0)
        return float((top + np.log(total)).sum()), joint / total

    def classifier(self, classes: Classes) -> ClassScores:
        owners = np.arange(len(classes.weights))
        return ClassScores(owners, self.origins, self.units, np.log(classes.weights), classes.coefficients)


@dataclass(frozen=True, eq=False)
class Iteration:
    """An M step and the E step after it."""

    classes: Classes
    log_likelihood: float
    """Over that of one class, summed over the rows."""
    shares: Floats
    """(k, n) responsibilities."""
    converged: bool

    @property
    def score(self) -> float:
        """What EM raises: half of the fall in BIC from one class."""
        return self.log_likelihood - self.classes.penalty

    @property
    def labels(self) -> Ints:
        return self.shares.argmax(axis=0)


def iterations(
    table: CodedTable, labels: Ints, k: int, tol: float, selects: bool = True, warm_up: int = WARM_UP
) -> Iterator[Iteration]:
    """From these groups, until an iteration gains less than `tol` a row."""
    shares, before = (labels == np.arange(k)[:, None]).astype(np.float64), -np.inf
    for done in count():
        classes = table.maximise(shares, selects and done >= warm_up)
        log_likelihood, shares = table.expect(classes)
        score = log_likelihood - classes.penalty
        converged = done > warm_up * selects and abs(score - before) < tol * table.n_rows
        yield Iteration(classes, log_likelihood, shares, converged)
        if converged:
            return
        before = score
