"""Two families of partitions that have no other home: Gaussian mixtures, and the hills of the density."""

from collections.abc import Callable

import numpy as np

from .._common import Floats, Ints
from .._nearest import blocks
from .._points import group_sums
from ._links import LinkedPoints

_MIXTURE_ROWS = 2500
_FAINT_PEAK = 2.0  # Standard errors of log density.


def mixture(points: Floats, labels: Ints, steps: int = 15) -> Callable[[Floats], Ints]:
    """EM from these groups, with each covariance drawn a little towards their mean. Gives what labels rows.

    A Gaussian's log density is linear in 1, x and xxᵀ, so each step is two products for all the components.
    scikit-learn's loop over them would cost more than the rest of the search.
    """
    m, unit, stride = points.shape[1], points.std() or 1.0, 1 + len(points) // _MIXTURE_ROWS
    left, right = np.triu_indices(m)  # xxᵀ is symmetric.

    def terms(rows: Floats) -> Floats:
        X = rows / unit
        return np.column_stack([np.ones(len(X)), X, X[:, left] * X[:, right]])

    labels, every = np.unique(labels, return_inverse=True)[1], terms(points)
    fitted, sums = np.ascontiguousarray(every[::stride]), group_sums(every, labels, labels.max() + 1) / stride
    for _ in range(steps):
        sizes = sums[:, 0, None, None] + 1e-9
        means = sums[:, 1 : m + 1, None] / sizes
        scatters = np.empty((len(sums), m, m))
        scatters[:, left, right] = scatters[:, right, left] = sums[:, m + 1 :]
        scatters -= sizes * means * means.transpose(0, 2, 1)
        pooled = scatters.sum(axis=0) / sizes.sum()
        pooled += (1e-3 * np.trace(pooled) / m + 1e-10) * np.eye(m)
        precisions = np.linalg.inv((scatters + m * pooled) / (sizes + m))
        linear = (precisions @ means)[:, :, 0]
        offsets = np.linalg.slogdet(precisions)[1] - (linear * means[:, :, 0]).sum(axis=1)
        quadratic = -precisions[:, left, right] / (1 + (left == right))
        layer = np.column_stack([np.log(sizes.ravel()) + offsets / 2, linear, quadratic])
        scores = layer @ fitted.T
        shares = np.exp((scores - scores.max(axis=0)).clip(-50))
        sums = shares / shares.sum(axis=0) @ fitted
    return lambda rows: np.concatenate(
        [(terms(rows[block]) @ layer.T).argmax(axis=1) for block in blocks(len(rows), layer.shape[1])]
    )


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
