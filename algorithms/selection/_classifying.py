"""From a partition of the sample to a classifier of all the table's rows."""

from dataclasses import replace

import numpy as np

from .._batch_lloyd import lloyd
from .._eigen import principal_axis
from .._points import group_sums, leading_axes
from ..classifiers import Classifier, Gaussians, Linear, Prototypes, fit_classifier
from ..common import Floats
from ._agreement import SAME, adjusted_rand
from ._candidates import Candidate
from ._families import MIXTURE_COLUMNS, MixtureFitter, fit_classes
from ._run import Run

_POLISHED_CELLS = 1_000_000


def classifier_for(candidate: Candidate, run: Run) -> Classifier:
    """The family's own model, or for a free-form partition the one that gives most of it back."""
    labels, scales = candidate.labels, run.view_of(candidate)[0]
    X = run.rows.X * scales
    if candidate.family == "latent classes":
        coded = run.coded()
        fit = fit_classes(coded, labels, candidate.k, tol=1e-5)
        if adjusted_rand(labels, fit.labels) >= SAME and len(np.unique(fit.labels)) == candidate.k:
            return coded.classifier(fit.classes)
        shares = (labels == np.arange(candidate.k)[:, None]).astype(np.float64)
        return coded.classifier(coded.maximise(shares, selects=False))
    if candidate.family == "mixture":
        axes = np.eye(len(scales))[:, scales > 0] @ leading_axes(X[:, scales > 0], MIXTURE_COLUMNS)
        origin = X.mean(axis=0)
        fitter = MixtureFitter((X - origin) @ axes)
        weights, means, covariances, *_ = fitter.fit(labels, 1, candidate.has_one_shape)
        is_plain = axes.shape[0] == axes.shape[1]
        fitted = Gaussians.of_covariances(
            weights, means + origin @ axes, covariances, None if is_plain else axes
        )
        return _after_scaling(fitted, scales)
    if candidate.family == "kmeans":
        return _after_scaling(Prototypes.of_centres(_centres(candidate, run)), scales)
    return _after_scaling(fit_classifier(X, labels), scales)


def _centres(candidate: Candidate, run: Run) -> Floats:
    """Where k-means settles on all the rows, if they are not too many and it stays the same partition."""
    X, scales, labels = run.request.table.X, run.weighting.scales, candidate.labels
    centres = group_sums(run.rows.X * scales, labels, candidate.k) / np.bincount(labels)[:, None]
    if X.size > _POLISHED_CELLS:
        return centres
    origin = centres.mean(axis=0)
    settled = lloyd(X * scales - origin, (centres - origin)[None])
    is_kept = np.bincount(settled.labels).min() >= np.bincount(labels).min() / 2
    is_kept &= np.bincount(settled.labels).min() >= run.request.min_share * len(X)
    if is_kept and adjusted_rand(labels, settled.labels[run.sample.rows]) >= SAME:
        return settled.centers + origin
    return centres


def equal_slices(X: Floats, scales: Floats, k: int) -> Classifier:
    """Of the longest axis, for when nothing else leaves every group large enough."""
    origin = X.mean(axis=0)
    axis = principal_axis((X - origin) * scales)[1] * scales
    along, firsts = np.sort((X - origin) @ axis), -(-np.arange(1, k) * len(X) // k)
    # Slice j scores j times the position, less the borders below it.
    borders = np.append(0, (along[firsts - 1] + along[firsts]) / 2)
    return Linear(np.arange(k), origin, np.outer(axis, np.arange(k)), -borders.cumsum())


def _after_scaling(classifier: Classifier, scales: Floats) -> Classifier:
    """One that takes X where this takes X times the scales."""
    if (scales == 1).all():
        return classifier
    if isinstance(classifier, Linear):
        origin = np.divide(classifier.origin, scales, out=np.zeros(len(scales)), where=scales > 0)
        return replace(classifier, origin=origin, weights=scales[:, None] * classifier.weights)
    assert isinstance(classifier, Prototypes | Gaussians)
    return replace(classifier, axes=scales if classifier.axes is None else (scales * classifier.axes.T).T)
