"""A map that keeps neighbours together, for rows that no flat view shows apart. It is only ever a picture."""

import numpy as np
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors

from algorithms.progress import Progress, no_progress, reporting_calls, stage
from data.preparing.recipe import Floats
from data.view import principal_axes, sample_rows

from ..arrays import Ints

MAPPED_ROWS = 2000
DOING = "Drawing the neighbour map"
_NEIGHBOURS, _LEAST_ROWS = 10, 60
_HIDDEN = 0.15
"""The share of neighbours from a row's own segment that PCA must lose."""
_STEPS = 500
_GUIDES, _BLOCK = 4, 20_000


def pca_hides(X: Floats, labels: Ints) -> bool:
    """Whether segments that lie apart in all the columns lie on top of each other in the plane of PCA."""
    if X.shape[1] <= 2 or len(X) < _LEAST_ROWS:
        return False
    centred = X - X.mean(axis=0)
    return _company(centred, labels) - _company(centred @ principal_axes(X)[0].T, labels) >= _HIDDEN


def _company(X: Floats, labels: Ints) -> float:
    search = NearestNeighbors(n_neighbors=_NEIGHBOURS, algorithm="brute").fit(X)
    return float((labels[search.kneighbors(return_distance=False)] == labels[:, None]).mean())


def neighbour_plane(X: Floats, progress: Progress = no_progress) -> Floats:
    """t-SNE. It is not told the segments, so it cannot be led to part them."""
    steps = 0

    def report(function: str) -> None:
        nonlocal steps
        steps += function.startswith("_kl_divergence")
        progress(steps / _STEPS, DOING)

    centred = X - X.mean(axis=0)
    if len(X) < 4 or not centred.any():
        return centred[:, :2]
    model = TSNE(perplexity=min(30, (len(X) - 1) / 3), max_iter=_STEPS, angle=0.7, random_state=0)
    with reporting_calls(report):
        return model.fit_transform(centred / np.abs(centred).max()).astype(np.float64)


def neighbour_map(X: Floats, progress: Progress = no_progress) -> Floats:
    """A place for every row. A sample is laid out, and each other row goes among the nearest of those."""
    laid = sample_rows(len(X), MAPPED_ROWS)
    if len(laid) == len(X):
        return neighbour_plane(X, progress)
    plane = neighbour_plane(X[laid], stage(progress, 0, 0.7))
    search, places = NearestNeighbors(n_neighbors=_GUIDES, algorithm="brute").fit(X[laid]), []
    for start in range(0, len(X), _BLOCK):
        progress(0.7 + 0.3 * start / len(X), DOING)
        distances, nearest = search.kneighbors(X[start : start + _BLOCK])
        guides = plane[nearest]
        # A guide in another cloud than the nearest's would pull the row into the space between.
        is_close = np.abs(guides - guides[:, :1]).max(axis=2) <= np.ptp(plane) / 20
        weights = is_close / (distances + 1e-9 * distances.max() + 1e-300)
        places.append(np.einsum("ng,ngc->nc", weights / weights.sum(axis=1, keepdims=True), guides))
    return np.concatenate(places)
