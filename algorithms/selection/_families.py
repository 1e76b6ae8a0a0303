"""Three families of partitions: Gaussian mixtures, latent classes, and the hills of the density."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from .._points import group_sums
from ..common import Floats, Ints
from ..latent_classes._em import CodedTable, Iteration, iterations
from ._links import LinkedPoints

MIXTURE_COLUMNS, MIXTURE_STEPS = 20, 15
_MIXTURE_ROWS = 2500
_POOLING, _RIDGE = 0.1, 0.01
_SETTLED = 2e-4  # The gain in log-likelihood, for each row and column, under which costly steps stop.
_FAINT_PEAK = 2.0  # Standard errors of log density.


class Mixture(NamedTuple):
    weights: Floats
    means: Floats
    covariances: Floats
    labels: Ints
    log_likelihood: float


class MixtureFitter:
    """EM for Gaussians, from any number of starts on the same centred points.

    A Gaussian's log density is linear in 1, x and xxᵀ, so each step is two products for all the components.
    The loop over them in `_em.py`, which gives scikit-learn's results, would cost more than the whole search.
    """

    def __init__(self, points: Floats) -> None:
        self._columns, self._unit = points.shape[1], float(points.std()) or 1.0
        self._pairs = left, right = np.triu_indices(self._columns)  # xxᵀ is symmetric.
        X, self._stride = points / self._unit, 1 + len(points) // _MIXTURE_ROWS
        self._terms = np.column_stack([np.ones(len(X)), X, X[:, left] * X[:, right]])
        self._fitted = np.ascontiguousarray(self._terms[:: self._stride])

    def fit(self, labels: Ints, steps: int = MIXTURE_STEPS, one_shape: bool = False) -> Mixture:
        """With many columns each covariance is drawn to the pooled one, as in Friedman's regularised
        discriminant analysis. Otherwise a component would follow the tails or the piles of a few columns."""
        m, (left, right) = self._columns, self._pairs
        pooling, ridge, settled = (_POOLING, _RIDGE, _SETTLED * m) if m > 3 else (0.0, 0.0, 0.0)
        labels = np.unique(labels, return_inverse=True)[1]
        sums = group_sums(self._terms, labels, labels.max() + 1) / self._stride
        likelihood = -np.inf
        for _ in range(steps):
            sizes = sums[:, 0, None, None] + 1e-9
            means = sums[:, 1 : m + 1, None] / sizes
            scatters = np.empty((len(sums), m, m))
            scatters[:, left, right] = scatters[:, right, left] = sums[:, m + 1 :]
            scatters -= sizes * means * means.transpose(0, 2, 1)
            pooled = scatters.sum(axis=0) / sizes.sum()
            pooled += (1e-3 * np.trace(pooled) / m + 1e-10) * np.eye(m)
            own = (scatters + m * pooled) / (sizes + m)
            covariances = own + (1 if one_shape else pooling) * (pooled - own) + ridge * np.eye(m)
            precisions = np.linalg.inv(covariances)
            linear = (precisions @ means)[:, :, 0]
            offsets = np.linalg.slogdet(precisions)[1] - (linear * means[:, :, 0]).sum(axis=1)
            quadratic = -precisions[:, left, right] / (1 + (left == right))
            layer = np.column_stack([np.log(sizes.ravel()) + offsets / 2, linear, quadratic])
            scores = layer @ self._fitted.T
            top = scores.max(axis=0)
            shares = np.exp((scores - top).clip(-50))
            totals = shares.sum(axis=0)
            before, likelihood = likelihood, round(float((top + np.log(totals)).mean()), 6)
            if abs(likelihood - before) < settled:
                break
            sums = shares / totals @ self._fitted
        weights, labels = sizes.ravel() / sizes.sum(), (self._terms @ layer.T).argmax(axis=1)
        return Mixture(weights, means[:, :, 0] * self._unit, covariances * self._unit**2, labels, likelihood)


def class_iterations(
    table: CodedTable, labels: Ints, k: int, tol: float = 2e-3, selects: bool = True
) -> Iterator[Iteration]:
    return islice(iterations(table, labels, k, tol, selects, warm_up=2), 40)


def fit_classes(
    table: CodedTable, labels: Ints, k: int, tol: float = 2e-3, selects: bool = True
) -> Iteration:
    return deque(class_iterations(table, labels, k, tol, selects), maxlen=1)[0]


def class_path(
    table: CodedTable, points: Floats, starts: Mapping[int, Sequence[Ints]], tick: Callable[[], None]
) -> Iterator[tuple[Iteration, Ints]]:
    """Each k's fit and its start, from the largest down. Each also starts from the last, less a class."""
    finer: Iteration | None = None
    for k in sorted(starts, reverse=True):
        tick()
        merged = [] if finer is None else [closest_merged(points, finer.labels, k + 1)]
        fits = ((fit_classes(table, each, k), each) for each in [*starts[k], *merged])
        finer, start = max(fits, key=lambda pair: _rounded_score(pair[0]))
        yield finer, start


def _rounded_score(fit: Iteration) -> float:
    """Rounding errors must not choose between equal fits."""
    return round(fit.score, 4)


def closest_merged(points: Floats, labels: Ints, k: int) -> Ints:
    """By Ward's cost."""
    sizes = np.bincount(labels, minlength=k) + 1e-9
    centres = group_sums(points, labels, k) / sizes[:, None]
    costs = cdist(centres, centres, "sqeuclidean") / (1 / sizes[:, None] + 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    kept, gone = sorted(divmod(int(costs.argmin()), k))
    return np.where(labels == gone, kept, labels - (labels > gone))


def peaks(linked: LinkedPoints) -> Ints:
    """Each point climbs to a peak of the density. A peak that barely rises above a pass joins the next."""
    n, dimension = len(linked.points), min(linked.points.shape[1], 4)
    radius, steps = linked.distances[:, -1], np.column_stack([np.arange(n), linked.neighbours])
    peak = steps[np.arange(n), radius[steps].argmin(axis=1)]
    while not np.array_equal(peak, further := peak[peak]):
        peak = further
    tops, basin = np.unique(peak, return_inverse=True)
    sides = basin[linked.links]
    across = np.flatnonzero(sides[0] != sides[1])
    passes = np.maximum(linked.lengths[across], radius[linked.links[:, across]].max(axis=0))
    order = np.argsort(passes, kind="stable")
    low, high = np.sort(sides[:, across[order]], axis=0)
    owner, radii = np.arange(len(tops)), radius[tops]
    faint = np.exp(_FAINT_PEAK / dimension / np.sqrt(linked.crowd))
    for i in np.sort(np.unique(low * len(tops) + high, return_index=True)[1]):
        higher, lower = sorted(owner[[low[i], high[i]]], key=radii.__getitem__)
        if passes[order[i]] < faint * radii[lower]:
            owner[owner == lower] = higher
    return owner[basin]
