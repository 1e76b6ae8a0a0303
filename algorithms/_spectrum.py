"""The low end of a neighbour graph's Laplacian spectrum, and the partitions that it gives for every k."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState
from scipy import sparse
from scipy.linalg import eigh, qr
from scipy.sparse.csgraph import connected_components, laplacian
from scipy.sparse.linalg import ArpackError, eigsh
from sklearn.neighbors import NearestNeighbors

from ._common import Floats, Ints
from ._kmeans_path import lloyd
from ._points import distinct_rows, nearest_row, sample_rows

_DENSE_ROWS = 250


def graph_rows(Z: Floats, random: RandomState, enough: int) -> Ints:
    """The rows to build a graph on: distinct, since copies would be each other's only neighbours."""
    # Factorising the Laplacian is nearly linear in a plane or in space, and cubic in many dimensions.
    rows = sample_rows(Z, max(enough, 6000 if Z.shape[1] <= 3 else 1500), random, enough)
    return rows[distinct_rows(Z[rows])]


def neighbour_graph(Z: Floats, n_neighbors: int) -> sparse.csr_array:
    """Symmetric weights. Each point shares out 1, from most for its nearest to none just past its last.

    Weights that fade to 0 make the graph independent of how ties between neighbours are broken.
    """
    count = min(n_neighbors + 1, len(Z) - 1)
    distances, neighbours = NearestNeighbors(n_neighbors=count).fit(Z).kneighbors()
    weights = 1 - distances / np.maximum(distances[:, -1:], np.finfo(float).tiny)
    weights[weights < 1e-4] = 0
    weights[~weights.any(axis=1)] = 1
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(len(Z) + 1) * count
    graph = sparse.csr_array((weights.ravel(), neighbours.ravel(), starts), shape=(len(Z), len(Z)))
    return (graph + graph.T) / 2


def _lowest(graph: sparse.csr_array, count: int) -> tuple[Floats, Floats]:
    """The lowest eigenpairs of a connected graph's random-walk Laplacian, from 0 up."""
    size = graph.shape[0]
    count = min(count, size)
    matrix, root_degrees = laplacian(graph, normed=True, return_diag=True)
    pairs = None
    if size > max(_DENSE_ROWS, 4 * count):
        start = RandomState(0).uniform(-1, 1, size)
        try:
            pairs = eigsh(matrix.tocsc(), count, sigma=-1e-5, v0=start, tol=1e-8)
        except ArpackError:
            pairs = None
    values, vectors = pairs or eigh(matrix.toarray(), subset_by_index=(0, count - 1))
    order = np.argsort(values)
    return np.append(0.0, values[order[1:]].clip(1e-15)), vectors[:, order] / root_degrees[:, None]


@dataclass(frozen=True)
class Spectrum:
    points: Floats
    graph: sparse.csr_array
    values: Floats
    """Eigenvalues from the lowest up. Each connected piece gives one 0; the largest pieces come first."""
    vectors: Floats

    def partition(self, k: int) -> Ints:
        """k groups by k-means on the first k eigenvectors, started from the most independent rows."""
        lengths = np.linalg.norm(self.vectors[:, :k], axis=1)
        placed = lengths > 0
        rows = self.vectors[placed, :k] / lengths[placed, None]
        pivots = qr(self.vectors[placed, :k].T, mode="r", pivoting=True)[1][:k]
        labels = np.empty(len(placed), dtype=np.intp)
        labels[placed] = lloyd(rows, rows[None, pivots]).labels
        if not placed.all():  # More pieces than k: the small ones join the nearest group.
            labels[~placed] = labels[placed][nearest_row(self.points[~placed], self.points[placed])]
        return labels


def spectrum(Z: Floats, count: int, n_neighbors: int = 9) -> Spectrum:
    """The lowest `count` eigenpairs for distinct points Z."""
    graph = neighbour_graph(Z, n_neighbors)
    piece = connected_components(graph, directed=False)[1]
    # Lanczos can miss copies of a repeated eigenvalue, so each piece is solved alone.
    largest = np.argsort(-np.bincount(piece), kind="stable")[:count]
    pairs = []
    for rows in (np.flatnonzero(piece == j) for j in largest):
        values, vectors = _lowest(graph[rows][:, rows], count - len(largest) + 1)
        pairs += [(value, rows, vector) for value, vector in zip(values, vectors.T, strict=True)]
    pairs = sorted(pairs, key=lambda pair: pair[0])[:count]
    embedding = np.zeros((len(Z), len(pairs)))
    for column, (_, rows, vector) in enumerate(pairs):
        embedding[rows, column] = vector
    return Spectrum(Z, graph, np.array([pair[0] for pair in pairs]), embedding)
