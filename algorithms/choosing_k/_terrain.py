"""Points with their nearest neighbours: where they are crowded, and the links along which groups meet."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist
from scipy.special import betaincinv, digamma

from .._common import Floats, Ints
from .._points import nearest_rows
from ._grain import grain_lengths, has_grain

LINKS = 10
_INNER = 4  # The neighbour whose distance is compared with the last linked one's.
_STEADIEST = 0.6


@dataclass(frozen=True, eq=False)
class Terrain:
    """More than `LINKS` distinct points. See `survey`."""

    points: Floats
    neighbours: Ints
    """(n, LINKS), nearest first."""
    reach: Floats
    """Each point's distance to its last linked neighbour."""
    crowd: int
    radius: Floats
    """Each point's distance to its `crowd`-th neighbour, which is a smoother measure of emptiness."""
    growth: Floats
    """The log of `reach` over the distance to an inner neighbour."""
    links: Ints
    """(2, e) pairs of points, from the most crowded place to the emptiest. They connect all the points."""
    lengths: Floats
    """Of the links, by the grain of the points if they have one."""

    def dimension(self, rows: Ints) -> float:
        """In how many directions the points spread locally: about 1 along a curve, 2 on a sheet."""
        expected = digamma(LINKS) - digamma(_INNER)
        return float(min(expected / max(self.growth[rows].mean(), 1e-9), 1.5 * self.points.shape[1]))

    def dispersion(self) -> float:
        """The variance of counts over that of random points. Points placed by hand are more even."""
        quartiles = np.array([0.25, 0.5, 0.75])
        # For random points in any dimension d, exp(-d·growth) has this beta distribution.
        both = np.quantile(self.growth, quartiles), -np.log(betaincinv(_INNER, LINKS - _INNER, quartiles))
        seen, chance = (np.ptp(each) / max(each[1], 1e-9) for each in both)
        return float(np.clip((seen / chance) ** 2, _STEADIEST, 1))

    def regrown(self, labels: Ints) -> Ints:
        """Groups grown from the most crowded point of each label, by the most crowded links first."""
        n, order = len(labels), np.argsort(self.reach, kind="stable")
        seeds = order[np.unique(labels[order], return_index=True)[1]]
        # With the seeds tied to one extra node, a spanning tree never joins two of them in another way.
        ends = np.hstack([[seeds, np.full(len(seeds), n)], self.links]).astype(np.int32)
        graph = sparse.csr_array((np.arange(1.0, ends.shape[1] + 1), tuple(ends)), shape=(n + 1, n + 1))
        return connected_components(minimum_spanning_tree(graph)[:n, :n], directed=False)[1]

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


def survey(points: Floats, crowd: int | None = None) -> Terrain:
    """Link each point to its nearest neighbours. Density is judged from `crowd` of them, by default √n/2."""
    crowd = crowd or max(LINKS, int(np.sqrt(len(points)) / 2))
    found = nearest_rows(points, points, crowd + 1)[:, 1:]

    def distances(a: Ints | slice, b: Ints) -> Floats:
        return np.linalg.norm(points[a] - points[b], axis=1).clip(1e-100)

    inner, reach, radius = (distances(slice(None), found[:, rank - 1]) for rank in (_INNER, LINKS, crowd))
    links = _connected(points, np.array([np.arange(len(points)).repeat(LINKS), found[:, :LINKS].ravel()]))
    lengths = distances(*links)
    order = np.argsort(np.maximum(lengths, reach[links].max(axis=0)) + 1e-3 * lengths, kind="stable")
    if has_grain(points):
        lengths = grain_lengths(points, found, links)
    growth = np.log(reach / inner)
    return Terrain(points, found[:, :LINKS], reach, crowd, radius, growth, links[:, order], lengths[order])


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
