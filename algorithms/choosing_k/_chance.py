"""The one test against chance: is this cut better than those of like tables that have no groups?"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.random import RandomState
from scipy.special import ndtri

from .._common import Floats, Ints
from .._pace import Pace
from .._points import group_sums
from .._starts import plus_plus
from ._batch_lloyd import lloyd
from ._steps import one_peaked

_REFERENCES = 12
_ROWS = 800  # With more, any slight departure from the reference would count.
_STARTS = 3
_LEEWAY = 0.002


def excess(points: Floats, labels: Ints, random: RandomState, pace: Pace) -> float:
    """In standard deviations of the references, how much more of the variance these groups explain.

    The points are in random order. A reference has their covariance, and each column keeps its spread and
    its skew but has one peak. k-means cuts it into as many groups.
    """
    size = max(_ROWS, 20 * int(labels.max()))
    points, labels = points[:size] - points[:size].mean(axis=0), labels[:size]
    points, labels = points[:, points.std(axis=0) > 1e-9 * points.std()], np.unique_inverse(labels)[1]
    k = int(labels.max()) + 1
    if not (1 < k < len(points) and points.size):
        return 0.0
    errors = []
    for table in islice(_references(points, random), _REFERENCES):
        pace.tick()
        starts = np.array([table[plus_plus(table, k, random)] for _ in range(_STARTS)])
        errors.append(lloyd(table, starts, tolerance=1e-3).sse)
    centres = group_sums(points, labels, k) / np.bincount(labels)[:, None]
    own, *others = np.log(np.array([((points - centres[labels]) ** 2).sum(), *errors]) + 1e-300)
    # The references are only nearly right, and the fewer the rows, the more the choice of k gains by luck.
    return float((np.mean(others) - own) / (np.std(others, ddof=1) + _LEEWAY + 1 / len(points)))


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
