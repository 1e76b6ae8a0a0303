"""Four ways to weigh the links between near rows. Each makes one kind of border cheap to cut."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from .._graph import neighbors_of
from .._nodes import Nodes
from .._pace import Pace
from ..common import Floats, Ints

VIEWS = ("gaps", "valleys", "density steps", "directions")
"""In the order of `views`. The last needs two or three columns."""

_LINKS = 30
_SPACING_LINKS = 24
_DENSITY_LINKS = 16
_DIRECTION_LINKS = 8
_DIRECTION_COLUMNS = 3  # With more, eight neighbours say nothing about a direction.
_FAINT = 1e-3
_TINY = 1e-12


def views(nodes: Nodes, n_clusters: int, pace: Pace) -> list[sparse.csr_matrix]:
    """Symmetric weights between the nodes, all on the same links. A node sums the links of its rows."""
    count = min(_LINKS, max(len(nodes.sample) // n_clusters, 2), len(nodes.sample) - 1)
    neighbors, squared = neighbors_of(nodes.sample, count, pace=pace)
    size, near, far = len(nodes.points), np.repeat(nodes.sample_nodes, count), nodes.sample_nodes[neighbors]
    pairs, pair_of_link = np.unique(near * size + far.ravel(), return_inverse=True)
    graphs = []
    for weights in _weights(nodes.sample, neighbors, squared):
        pace.tick()
        # Many slight links would add up to a bridge.
        weights[weights < _FAINT * weights[:, :1]] = 0
        # No link vanishes, so every node has some weight and a faint bridge still beats none.
        summed = np.bincount(pair_of_link, weights.ravel() + _TINY)
        one_way = sparse.csr_matrix((summed, np.divmod(pairs, size)), shape=(size, size))
        graphs.append(one_way + one_way.T)
    return graphs


def _weights(rows: Floats, neighbors: Ints, squared: Floats) -> Iterator[Floats]:
    def spacing(count: int) -> Floats:
        return squared[:, :count].mean(axis=1) + _TINY**2

    own = spacing(_SPACING_LINKS)[:, None]
    theirs = own[neighbors, 0]
    shared = np.sqrt(own * theirs)
    # A stray row keeps faint links to the rows nearest to it, or it would be a cluster that costs nothing.
    faint = _FAINT * np.exp(-squared / own)

    # Gaps: a link must be short for both of its ends, so a stray row cannot bridge two groups.
    yield np.exp(-squared / np.minimum(own, theirs)) + faint
    # Valleys: one length for the whole data, so that sparse regions count for little.
    yield np.exp(-squared / np.median(own)) + faint / 10
    # Steps in density, as between a patch and the haze around it.
    level = np.log(spacing(_DENSITY_LINKS))
    alike = np.exp(-2 * (level[:, None] - level[neighbors]) ** 2) + _FAINT
    yield (np.exp(-squared / shared) + faint) * alike
    # Directions: a link along a curve is short, and one across to the next curve is long.
    if 1 < rows.shape[1] <= _DIRECTION_COLUMNS:
        yield np.exp(-_stretched(rows, neighbors) / shared) + faint * (np.arange(neighbors.shape[1]) < 3)


def _stretched(rows: Floats, neighbors: Ints) -> Floats:
    """Each link's squared Mahalanobis length, by the shape of the neighbourhoods at both of its ends."""
    columns = rows.shape[1]
    patches = np.concatenate([rows[:, None], rows[neighbors[:, :_DIRECTION_LINKS]]], axis=1)
    patches -= patches.mean(axis=1, keepdims=True)
    shapes = patches.transpose(0, 2, 1) @ patches
    shapes *= columns / (np.trace(shapes, axis1=1, axis2=2)[:, None, None] + _TINY**2)
    metrics = np.linalg.inv(shapes + 0.01 * np.eye(columns)) / 2
    offsets = rows[neighbors] - rows[:, None]
    return np.einsum("nki,nkij,nkj->nk", offsets, metrics[:, None] + metrics[neighbors], offsets)
