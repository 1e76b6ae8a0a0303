"""Several learners spread the examples' classes to the other points, and vote."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from .._graph import affinity, neighbors_of
from .._points import leading_axes
from ..classifiers import Gaussians
from ..common import Floats, Ints

_NEIGHBOURS = 10
_AXES, _AXES_OF_FULL_COVARIANCE = 30, 10
_EXAMPLES_SHARE = 0.1
"""In a mean, the examples together weigh at least as much as this share of the points."""
_TIGHT = 0.005
"""Classes that leak less than this have gaps between them."""
_CLUSTERS_VOTES, _AGREEING = 2, 0.8
_KMEANS_STEPS, _EM_STEPS, _POISSON_STEPS = 20, 4, 200


@dataclass(frozen=True, eq=False)
class Examples:
    rows: Ints
    classes: Ints

    @property
    def k(self) -> int:
        return int(self.classes.max()) + 1

    def pinned(self, shares: Floats) -> Floats:
        """(n, k) shares in which each example counts for its own class alone, and for more than one row."""
        shares = shares.copy()
        weight = max(1, _EXAMPLES_SHARE * len(shares) / len(self.rows))
        shares[self.rows] = weight * np.eye(self.k)[self.classes]
        return shares


def vote(X: Floats, unrounded: Floats, examples: Examples, clusters: Ints | None) -> tuple[Ints, bool]:
    """Each point's class, and whether gaps part the classes among the `unrounded` points.

    `clusters` were found without the examples, and vote if they agree with them.
    """
    X = X - X.mean(axis=0)
    axes = leading_axes(X, _AXES)
    Z = X @ axes
    graph = _neighbour_graph(Z)
    spread = _poisson(graph, examples)
    start = (_kmeans(Z, 0 * spread, examples) + 2 * spread) / 3
    by_graph = _smoothed(graph, spread, examples)
    votes = (
        _kmeans(Z, start, examples)
        + _gaussians(Z, start, examples, own_shapes=False)
        + _gaussians(Z @ leading_axes(Z, _AXES_OF_FULL_COVARIANCE), start, examples, own_shapes=True)
        + _independent_gaussians(X if X.shape[1] <= 2 * _AXES else Z, start, examples)
        # The more classes there are, the less any is a round cloud, and the more examples the graph has.
        + by_graph * (1 + examples.k / 3)
    )
    if clusters is not None:
        votes += _CLUSTERS_VOTES * _named(clusters, votes, examples)
    if min(_leak(graph, votes), _leak(graph, by_graph)) < _TIGHT:  # Steps may be all that parts them.
        graph = _neighbour_graph(unrounded @ axes)
    leak, graphs_leak = _leak(graph, votes), _leak(graph, by_graph)
    if graphs_leak < min(_TIGHT, leak / 4):  # Curved groups, which the others cut through.
        return by_graph.argmax(axis=1), True
    return votes.argmax(axis=1), leak < _TIGHT


def _named(clusters: Ints, votes: Floats, examples: Examples) -> Floats:
    """Each cluster takes the class of most of its examples, or else of its votes. All 0 if many disagree."""
    members = np.eye(clusters.max() + 1)[clusters]
    support = members.T @ votes / (members.T @ votes).sum(axis=1, keepdims=True).clip(1)
    np.add.at(support, (clusters[examples.rows], examples.classes), 1)
    classes = _hard(support)[clusters]
    return classes if classes[examples.rows, examples.classes].mean() >= _AGREEING else 0 * classes


def _leak(graph: sparse.csr_matrix, scores: Floats) -> float:
    """The mean share of a class's links that lead to another."""
    members = _hard(scores)
    links = members.T @ (graph @ members)
    return float(1 - np.mean(np.diag(links) / links.sum(axis=1).clip(1e-300)))


def _hard(scores: Floats) -> Floats:
    return np.eye(scores.shape[1])[scores.argmax(axis=1)]


def _neighbour_graph(Z: Floats) -> sparse.csr_matrix:
    neighbours, squares = neighbors_of(Z, min(_NEIGHBOURS, len(Z) - 1))
    links = affinity(neighbours, np.exp(-4 * squares / (squares[:, -1:] + 1e-300)))
    return (links + links.T) / 2


def _poisson(graph: sparse.csr_matrix, examples: Examples) -> Floats:
    """Poisson learning (Calder and others, 2020): each example is a source of its class."""
    degrees, sources = np.asarray(graph.sum(axis=1)), np.zeros((graph.shape[0], examples.k))
    own = np.eye(examples.k)[examples.classes] / np.bincount(examples.classes)
    sources[examples.rows] = own - own.mean(axis=0)
    potentials = np.zeros_like(sources)
    for _ in range(_POISSON_STEPS):
        potentials = (potentials + (sources + graph @ potentials) / degrees) / 2
    return _hard(potentials)


def _smoothed(graph: sparse.csr_matrix, shares: Floats, examples: Examples) -> Floats:
    """Diffusing and rounding in turn moves each border to where the graph is thin."""
    degrees = np.asarray(graph.sum(axis=1))
    for _ in range(6):
        shares = _hard(shares)
        for _ in range(10):
            shares[examples.rows] = np.eye(examples.k)[examples.classes]
            shares = graph @ shares / degrees
    return shares


def _sizes_and_means(Z: Floats, shares: Floats) -> tuple[Floats, Floats]:
    sizes = shares.sum(axis=0)
    return sizes, shares.T @ Z / sizes[:, None]


def _kmeans(Z: Floats, shares: Floats, examples: Examples) -> Floats:
    for _ in range(_KMEANS_STEPS):
        means = _sizes_and_means(Z, examples.pinned(shares))[1]
        shares = _hard(Z @ means.T - (means**2).sum(axis=1) / 2)
    return shares


def _independent_gaussians(X: Floats, shares: Floats, examples: Examples) -> Floats:
    floor = 0.1 * X.var(axis=0) + 1e-9 * X.var() + 1e-300
    for _ in range(_EM_STEPS):
        shares = examples.pinned(shares)
        sizes, means = _sizes_and_means(X, shares)
        variances = (shares.T @ X**2 / sizes[:, None] - means**2).clip(0) + floor
        squares = X**2 @ (1 / variances).T - 2 * X @ (means / variances).T
        offsets = (means**2 / variances + np.log(variances)).sum(axis=1)
        shares = softmax(np.log(sizes) - (squares + offsets) / 2, axis=1)
    return shares


def _gaussians(Z: Floats, shares: Floats, examples: Examples, own_shapes: bool) -> Floats:
    """EM with one covariance for all, or with each class's own drawn towards that."""
    d = Z.shape[1]
    for _ in range(_EM_STEPS):
        shares = examples.pinned(shares)
        sizes, means = _sizes_and_means(Z, shares)
        scatters = [
            ((Z - mean) * own[:, None]).T @ (Z - mean) for mean, own in zip(means, shares.T, strict=True)
        ]
        pooled = np.sum(scatters, axis=0) / sizes.sum()
        ridge = (np.trace(pooled) / d + 1e-9 * Z.var() + 1e-300) * np.eye(d)
        if own_shapes:
            covariances = (np.array(scatters) + 2 * d * pooled) / (sizes + 2 * d)[
                :, None, None
            ] + 0.04 * ridge
        else:
            covariances = np.array([pooled + 0.1 * ridge] * examples.k)
        shares = softmax(
            Gaussians.of_covariances(sizes, means, covariances).component_scores(Z, None), axis=1
        )
    return shares
