"""Points with their nearest neighbours: where they are crowded, and the links along which groups meet."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import RandomState
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from scipy.special import digamma

from .._local_metric import has_directions, local_lengths
from .._nearest import squared_norms
from .._points import nearest_rows
from ..common import Floats, Ints

LINKS = 10
_INNER = 4  # The neighbour whose distance is compared with the last linked one's.


@dataclass(frozen=True, eq=False)
class LinkedPoints:
    """More than `LINKS` distinct points. See `link`."""

    points: Floats
    neighbours: Ints
    """(n, LINKS), nearest first."""
    distances: Floats
    """(n, crowd) from each point to its nearest neighbours, in order."""
    links: Ints
    """(2, e) pairs of points, from the most crowded place to the emptiest. They connect all the points."""
    lengths: Floats
    """Of the links, in the local metric if the points have directions."""

    @property
    def shows_density(self) -> bool:
        """With many columns, the distance to a neighbour says more about the point than about the crowd."""
        return self.points.shape[1] <= 3

    @property
    def crowd(self) -> int:
        """The neighbours from which density is judged."""
        return self.distances.shape[1]

    @property
    def reach(self) -> Floats:
        """Each point's distance to its last linked neighbour."""
        return self.distances[:, LINKS - 1]

    @cached_property
    def weights(self) -> Floats:
        """Of the links. One that is long, for the points at either end, counts for little."""
        return np.minimum(1, self.reach[self.links].min(axis=0) / self.lengths) ** 2

    def dimension(self, rows: Ints) -> float:
        """In how many directions the points spread locally: about 1 along a curve, 2 on a sheet."""
        expected = digamma(LINKS) - digamma(_INNER)
        growth = np.log(self.reach[rows] / self.distances[rows, _INNER - 1]).mean()
        return float(min(expected / max(growth, 1e-9), 1.5 * self.points.shape[1]))

    def background_reach(self, labels: Ints, random: RandomState) -> Floats:
        """For each group, the reach above which one of its points is background.

        That is three times the reach in its core, and nearly that of a random spot among the points. So the
        fringe of a group that stands alone is not background.
        """
        low, high = np.quantile(self.points, [0.005, 0.995], axis=0)
        spots = random.uniform(low, high, (200, len(low)))
        last = nearest_rows(spots, self.points, LINKS)[:, -1]
        empty = np.median(np.linalg.norm(spots - self.points[last], axis=1))
        cores = np.array([np.quantile(self.reach[labels == j], 0.25) for j in range(labels.max() + 1)])
        return np.maximum(0.7 * empty, 3 * cores)


def link(points: Floats) -> LinkedPoints:
    """Link each point to its nearest neighbours. Density is judged from √n/2 of them."""
    crowd = max(LINKS, int(np.sqrt(len(points)) / 2))
    found = nearest_rows(points, points, crowd + 1)[:, 1:]

    def between(a: Ints | slice, b: Ints) -> Floats:
        return np.sqrt(squared_norms(points[a] - points[b])).clip(1e-100)

    distances = np.array([between(slice(None), rank) for rank in found.T]).T
    links = _connected(points, np.array([np.arange(len(points)).repeat(LINKS), found[:, :LINKS].ravel()]))
    lengths = between(*links)
    order = np.argsort(
        np.maximum(lengths, distances[links, LINKS - 1].max(axis=0)) + 1e-3 * lengths, kind="stable"
    )
    if has_directions(points):
        lengths = local_lengths(points, found, links)
    return LinkedPoints(points, found[:, :LINKS], distances, links[:, order], lengths[order])


def _connected(points: Floats, links: Ints) -> Ints:
    """The links, and a short one from each separate piece to its nearest other, until one piece is left."""
    graph = sparse.csr_array((np.ones(links.shape[1]), tuple(links)), shape=(len(points),) * 2)
    count, piece = connected_components(graph, directed=False)
    if count == 1:
        return links
    bridges = []
    for j in range(count):
        inside, outside = np.flatnonzero(piece == j), np.flatnonzero(piece != j)
        inside, outside = inside[:: 1 + len(inside) // 200], outside[:: 1 + len(outside) // 2000]
        a, b = divmod(cdist(points[inside], points[outside]).argmin(), len(outside))
        bridges.append((inside[a], outside[b]))
    return _connected(points, np.hstack([links, np.transpose(bridges)]))
