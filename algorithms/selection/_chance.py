"""The one test against chance: is this cut better than those of like tables that have no groups?"""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.random import RandomState
from scipy.special import ndtri

from .._batch_lloyd import lloyd
from .._pace import Pace
from .._points import group_sums, leading_axes
from .._starts import plus_plus
from ..common import Floats, Ints
from ._families import MixtureFitter
from ._steps import one_peaked

REFERENCES = 10
ROWS = 1500
_STARTS = 3
_SHAPE_COLUMNS, _SHAPE_STEPS = 12, 8


def beyond(own: float, others: Sequence[float] | Floats, leeway: float) -> float:
    """In standard deviations. The references are only nearly right, so each test adds some `leeway`."""
    return float((own - np.mean(others)) / (np.std(others, ddof=1) + leeway))


def excess(points: Floats, labels: Ints, random: RandomState, pace: Pace) -> float:
    """In standard deviations of the references, how much better these groups fit.

    The points are in random order. A reference has their covariance, and each column keeps its spread and
    its skew but has one peak. It is cut into as many groups. Groups can fit better in two ways: they lie
    closer to their centres, or each has a shape of its own.
    """
    size = max(ROWS, 20 * int(labels.max()))
    points, labels = points[:size] - points[:size].mean(axis=0), labels[:size]
    points, labels = points[:, points.std(axis=0) > 1e-9 * points.std()], np.unique_inverse(labels)[1]
    n, k = len(points), int(labels.max()) + 1
    if not (1 < k < n and points.size):
        return 0.0
    axes = leading_axes(points, _SHAPE_COLUMNS)
    errors, likelihoods = [], []
    for table in islice(_references(points, random), REFERENCES):
        pace.tick()
        starts = np.array([table[plus_plus(table, k, random)] for _ in range(_STARTS)])
        cut = lloyd(table, starts, tolerance=1e-3)
        errors.append(cut.sse + 1e-300)
        likelihoods.append(MixtureFitter(table @ axes).fit(cut.labels, _SHAPE_STEPS).log_likelihood)
    centres = group_sums(points, labels, k) / np.bincount(labels)[:, None]
    error, total = ((points - centres[labels]) ** 2).sum() + 1e-300, (points**2).sum()
    # The fewer the rows, the more the choice of k gains by luck. And an even strip halves a little better
    # than the references, whose ends taper.
    closeness = beyond(-np.log(error), -np.log(errors), 0.002 + 1 / n + 0.02 * (1 - error / total))
    shape = beyond(MixtureFitter(points @ axes).fit(labels, 2).log_likelihood, likelihoods, 0.03 + 10 / n)
    # A core and its long tails have shapes of their own too, but the same centre.
    shape *= np.interp((total - error) / (total - np.mean(errors)), [0.4, 0.6], [0, 1])
    return float(np.hypot(max(closeness, 0), max(shape, 0)))


def _references(points: Floats, random: RandomState) -> Iterator[Floats]:
    """Each column is drawn anew from its one-peaked form, and ordered by correlated bell curves."""
    size, root = len(points), _root(points)
    columns = [one_peaked(column) for column in np.sort(points, axis=0).T]
    dependence = _root(ndtri((_ranks(points) + 0.5) / size))
    while True:
        drawn = [np.interp(np.sort(random.uniform(0, size - 1, size)), np.arange(size), of) for of in columns]
        bells = _with_root(random.standard_normal(points.shape), dependence)
        yield _with_root(np.take_along_axis(np.column_stack(drawn), _ranks(bells), axis=0), root)


def _ranks(table: Floats) -> Ints:
    return table.argsort(axis=0, kind="stable").argsort(axis=0)


def _root(table: Floats, power: float = 0.5) -> Floats:
    """A power of the scatter matrix, within the directions in which the table varies."""
    centred = table - table.mean(axis=0)
    spreads, axes = np.linalg.eigh(centred.T @ centred)
    varies = spreads > 1e-12 * spreads[-1]
    return axes[:, varies] * spreads[varies] ** power @ axes[:, varies].T


def _with_root(table: Floats, root: Floats) -> Floats:
    """The table, centred and moved as little as gives its scatter matrix this root."""
    return (table - table.mean(axis=0)) @ _root(table, -0.5) @ root
