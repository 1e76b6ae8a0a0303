"""The low end of a neighbour graph's Laplacian spectrum, and the partitions that it gives for every k."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState
from scipy import sparse
from scipy.linalg import qr
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import NearestNeighbors

from ._batch_lloyd import lloyd
from ._eigen import smallest_eigenpairs
from ._local_metric import local_lengths
from ._points import nearest_row
from ._sampling import distinct_rows, sample_rows
from .common import Floats, Ints
from .progress import Progress

NEIGHBOUR_COUNTS = (7, 11, 16, 25)
_PLAIN_NEIGHBOURS = 15
_ONE_SIDED = 0.05
_FLOOR = 0.002


def graph_rows(Z: Floats, random: RandomState, enough: int) -> Ints:
    """The rows to build a graph on: distinct, since copies would be each other's only neighbours."""
    # With more columns the graph's eigenvectors cost more.
    rows = sample_rows(Z, max(enough, 4000 if Z.shape[1] <= 3 else 2000), random, enough)
    return rows[distinct_rows(Z[rows])]


def _graph(distances: Floats, neighbours: Ints) -> sparse.csr_array:
    """Symmetric weights. Each point shares out 1, from most for its nearest neighbour to none for its last.

    Weights that fade to 0 make the graph independent of how ties between neighbours are broken.
    """
    n, count = distances.shape
    weights = 1 - distances / np.maximum(distances[:, -1:], np.finfo(float).tiny)
    weights[weights < 1e-4] = 0
    weights[~weights.any(axis=1)] = 1
    weights /= weights.sum(axis=1, keepdims=True)
    choices = sparse.csr_array(
        (weights.ravel(), neighbours.flatten(), np.arange(n + 1) * count), shape=(n, n)
    )
    # A stray point chooses neighbours that do not choose it back; such links must not bridge two groups.
    return sparse.csr_array(choices.multiply(choices.T).sqrt() + _ONE_SIDED * (choices + choices.T) / 2)


@dataclass(frozen=True)
class Spectrum:
    points: Floats
    values: Floats
    """Eigenvalues from the lowest up. Each connected piece gives one 0; the largest pieces come first."""
    vectors: Floats

    @property
    def separation(self) -> dict[int, float]:
        """By k from 2: log(λ_{k+1}/λ_k), less the 2·log(k/(k − 1)) that one long, even strip reaches."""
        # Without a floor, any stray piece would give an infinite ratio. It is a sliver of one link's cut.
        jumps = np.diff(np.log(self.values + _FLOOR / len(self.points)))
        return {k: float(jumps[k - 1] - 2 * np.log(k / (k - 1))) for k in range(2, len(self.values))}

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


def _spectrum(Z: Floats, graph: sparse.csr_array, count: int) -> Spectrum:
    piece = connected_components(graph, directed=False)[1]
    # Lanczos can miss copies of a repeated eigenvalue, so each piece is solved alone.
    largest = np.argsort(-np.bincount(piece), kind="stable")[:count]
    pairs = []
    for rows in (np.flatnonzero(piece == j) for j in largest):
        wanted = min(count - len(largest) + 1, len(rows))
        values, vectors = smallest_eigenpairs(graph[rows][:, rows], np.zeros_like(rows), wanted, True)
        values[1:] = values[1:].clip(1e-15)
        pairs += [(value, rows, vector) for value, vector in zip(values, vectors.T, strict=True)]
    pairs = sorted(pairs, key=lambda pair: pair[0])[:count]
    embedding = np.zeros((len(Z), len(pairs)))
    for column, (_, rows, vector) in enumerate(pairs):
        embedding[rows, column] = vector
    return Spectrum(Z, np.array([pair[0] for pair in pairs]), embedding)


def spectra(Z: Floats, count: int, progress: Progress) -> list[Spectrum]:
    """The lowest `count` eigenpairs of several graphs on the distinct points Z, sparsest first.

    No one number of neighbours suits all data: thin arms need few, and noisy clouds many.
    """
    sizes = sorted({min(size, max(2, len(Z) // 4)) for size in NEIGHBOUR_COUNTS})
    distances, neighbours = NearestNeighbors(n_neighbors=sizes[-1]).fit(Z).kneighbors()
    found = []
    for done, size in enumerate(sizes):
        progress(done / len(sizes), f"Linking each point to {size} neighbours")
        found.append(_spectrum(Z, _graph(distances[:, :size], neighbours[:, :size]), count))
    return found


def plain_spectrum(Z: Floats, count: int) -> Spectrum:
    """Of the usual graph, in which a link counts whether or not it is returned. It suits noisy clouds."""
    links = NearestNeighbors(n_neighbors=min(_PLAIN_NEIGHBOURS, len(Z) // 6)).fit(Z).kneighbors_graph()
    return _spectrum(Z, sparse.csr_array(links + links.T) / 2, count)


def curve_spectrum(Z: Floats, count: int) -> Spectrum:
    """Of a sparse graph whose links follow the direction in which the points run. It suits thin curves."""
    near = NearestNeighbors(n_neighbors=NEIGHBOUR_COUNTS[-1]).fit(Z).kneighbors(return_distance=False)
    links = np.array([np.arange(len(Z)).repeat(near.shape[1]), near.ravel()])
    lengths = local_lengths(Z, near, links).reshape(near.shape)
    kept = np.argsort(lengths, axis=1, kind="stable")[:, : min(NEIGHBOUR_COUNTS[1], len(Z) // 4)]
    graph = _graph(np.take_along_axis(lengths, kept, axis=1), np.take_along_axis(near, kept, axis=1))
    return _spectrum(Z, graph, count)


def separation(graphs: list[Spectrum]) -> dict[int, float]:
    """The graphs' mean separation by k. A graph that sees nothing at some k counts as 0, not against."""
    each = [graph.separation for graph in graphs]
    return {k: float(np.mean([max(0.0, values[k]) for values in each])) for k in each[0]}


def clearest(graphs: list[Spectrum]) -> Spectrum:
    """The graph that shows best the k on which the graphs agree most."""
    agreed = separation(graphs)
    k = max(agreed, key=lambda k: round(agreed[k], 3))
    return max(graphs, key=lambda graph: round(graph.separation[k], 3))
