"""Fitting a classifier to labels that came from anywhere."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.special import log_softmax

from .._batch_lloyd import lloyd
from .._points import group_sums, leading_axes, nearest_rows
from ..common import Floats, Ints
from ._classifier import FEWEST_ROWS, Classifier
from ._records import Gaussians, Linear, Prototypes, projected

_FITTED_ROWS = 4000
_GAUSSIAN_COLUMNS = 20
_STORED_NUMBERS = 8000
"""Prototypes stop at about this many coordinates, so that a model still fits in a link."""
_MOST_PROTOTYPES = 400
_CORRECTIONS = 4
_COVER, _FINE_COVER = 24, 100
"""The most prototypes that first fill a cluster. Long, thin curves need the finer cover."""


def fit_classifier(X: Floats, labels: Ints) -> Classifier:
    """The classifier that gives back most of the labels, and of equals the simplest. Noise (-1) is ignored.

    It holds no row, so it may not give back all: `predict` tells.
    """
    X, labels = X[labels >= 0], labels[labels >= 0]
    present, labels = np.unique(labels, return_inverse=True)
    best: Classifier = fit_means(X, labels)
    fewest = np.count_nonzero(best.predict(X) != labels)
    rows = _sample(labels)
    rivals = _rivals(X[rows], labels[rows])
    while fewest and (rival := next(rivals, None)):
        if (errors := np.count_nonzero(rival.predict(X) != labels)) < fewest:
            best, fewest = rival, errors
    return best.relabelled(present)


def _rivals(X: Floats, labels: Ints) -> Iterator[Classifier]:
    yield _fit_linear(X, labels)
    yield fit_gaussians(X, labels)
    yield fit_prototypes(X, labels)
    if _most_prototypes(X) // 2 >= 2 * _COVER * (labels.max() + 1):
        yield fit_prototypes(X, labels, _FINE_COVER)
    if X.shape[1] > 2:  # For borders that were drawn on the map of the principal components.
        axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2][:2].T
        yield replace(fit_prototypes(X @ axes, labels), axes=axes)


def _sample(labels: Ints) -> Ints:
    """Evenly spaced rows of each cluster: in proportion, but enough to fit a small one."""
    share, rows = min(_FITTED_ROWS / len(labels), 1), []
    for cluster in range(labels.max() + 1):
        members = np.flatnonzero(labels == cluster)
        count = min(len(members), max(round(share * len(members)), 10 * FEWEST_ROWS))
        rows.append(members[np.arange(count) * len(members) // count])
    return np.sort(np.concatenate(rows))


def fit_means(X: Floats, labels: Ints) -> Prototypes:
    """Each cluster's mean. Here and below, the labels run from 0 and none is unused."""
    return Prototypes.of_centres(_means(X, labels))


def _means(X: Floats, labels: Ints) -> Floats:
    return group_sums(X, labels, int(labels.max()) + 1) / np.bincount(labels)[:, None]


def fit_gaussians(X: Floats, labels: Ints) -> Gaussians:
    """A Gaussian for each cluster, with its covariance drawn a little towards the pooled one."""
    axes = leading_axes(X, _GAUSSIAN_COLUMNS) if X.shape[1] > _GAUSSIAN_COLUMNS else None
    Z, sizes = projected(X, axes), np.bincount(labels)
    means, d = _means(Z, labels), Z.shape[1]
    residuals = [Z[labels == cluster] - mean for cluster, mean in enumerate(means)]
    scatters = np.array([each.T @ each for each in residuals])
    # The scatter of very few rows would let them be worked out.
    scatters[sizes < FEWEST_ROWS] = 0
    pooled = scatters.sum(axis=0) / len(Z) + 1e-6 * (Z.var(axis=0).mean() or 1) * np.eye(d)
    covariances = (scatters + d * pooled) / (sizes + d)[:, None, None]
    return Gaussians.of_covariances(sizes / len(Z), means, covariances, axes)


def _fit_linear(X: Floats, labels: Ints) -> Linear:
    """Multinomial logistic regression, hardly regularised."""
    origin, unit = X.mean(axis=0), np.sqrt(X.var(axis=0).mean()) or 1
    inputs = np.column_stack([(X - origin) / unit, np.ones(len(X))])
    targets = np.eye(labels.max() + 1)[labels]
    shape, penalty = (inputs.shape[1], targets.shape[1]), 1e-4

    def loss(flat: Floats) -> tuple[float, Floats]:
        logs = log_softmax(inputs @ flat.reshape(shape), axis=1)
        gradient = (inputs.T @ (np.exp(logs) - targets)).ravel()
        return penalty * flat @ flat / 2 - (logs * targets).sum(), gradient + penalty * flat

    found = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxfun": 100})
    layer = found.x.reshape(shape)
    return Linear(np.arange(shape[1]), origin, layer[:-1] / unit, layer[-1])


def fit_cover(X: Floats, labels: Ints, fineness: int = _COVER) -> Prototypes:
    """Points that fill each cluster. Each is a mean of `FEWEST_ROWS` or more, or of a smaller cluster."""
    rows, k = _sample(labels), int(labels.max()) + 1
    members = [X[rows[labels[rows] == cluster]] for cluster in range(k)]
    each = int(np.clip(_most_prototypes(X) // 2 // k, 1, fineness))
    covers = [_cover(points, min(each, max(len(points) // (2 * FEWEST_ROWS), 1))) for points in members]
    return Prototypes(np.repeat(np.arange(k), [len(cover) for cover in covers]), np.vstack(covers))


def _most_prototypes(X: Floats) -> int:
    return min(_MOST_PROTOTYPES, _STORED_NUMBERS // X.shape[1])


def fit_prototypes(X: Floats, labels: Ints, fineness: int = _COVER) -> Prototypes:
    """For clusters of any shape: `fit_cover`, and more means of a few rows where it errs."""
    cover, rows, most = fit_cover(X, labels, fineness), _sample(labels), _most_prototypes(X)
    X, labels, points, owners = X[rows], labels[rows], cover.points, cover.owners
    members = [X[labels == cluster] for cluster in range(cover.k)]
    squares = cdist(X, points, "sqeuclidean")
    given, nearest = owners[squares.argmin(axis=1)], squares.min(axis=1)
    for _ in range(_CORRECTIONS):
        count = len(points)
        for cluster, own in enumerate(members):
            wrong = X[(labels == cluster) & (given != cluster)][:most]
            if not len(wrong) or len(own) < FEWEST_ROWS:
                continue
            for point in own[nearest_rows(wrong, own, FEWEST_ROWS)].mean(axis=1):
                to_point = cdist(point[None], X, "sqeuclidean")[0]
                won = to_point < nearest
                gain = np.count_nonzero(labels[won] == cluster) - np.count_nonzero(labels[won] == given[won])
                if gain > 0 and len(points) < most:
                    points, owners = np.vstack([points, point]), np.append(owners, cluster)
                    given[won], nearest[won] = cluster, to_point[won]
        if len(points) == count:
            break
    return Prototypes(owners, points)


def _cover(points: Floats, count: int) -> Floats:
    """Up to `count` k-means centres, started as far apart as can be. Cells of too few rows are joined."""
    starts, distances = list[Floats](), cdist(points.mean(axis=0)[None], points)[0]
    while len(starts) < count and distances.max() > 0:
        starts.append(points[distances.argmax()])
        distances = np.minimum(distances, cdist(starts[-1][None], points)[0])
    if len(starts) < 2:
        return points.mean(axis=0)[None]
    cells = lloyd(points - points[0], (np.array(starts) - points[0])[None], steps=10).labels
    while True:
        cells = np.unique(cells, return_inverse=True)[1]
        centres, sizes = _means(points, cells), np.bincount(cells)
        if sizes.min() >= FEWEST_ROWS or len(sizes) == 1:
            return centres
        small = cells == sizes.argmin()
        apart = cdist(points[small], centres)
        apart[:, sizes.argmin()] = np.inf
        cells[small] = apart.argmin(axis=1)
