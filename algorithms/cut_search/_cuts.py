"""Partitions of a weighted graph with a small normalised cut.

That is the sum, over the parts, of the share of a part's weight that leaves it. A few strays side by side
lose next to nothing, so every part is also charged for being small.
"""

import numpy as np
from scipy import sparse
from scipy.linalg import qr

from .._eigen import smallest_eigenpairs
from .._graph import components
from .._pace import Pace
from .._points import group_sums
from ..common import Floats, Ints

_FEW_GROUPS = 100
_GROUPS_PER_PART = 8


def normalised_cut(graph: sparse.csr_matrix, labels: Ints) -> float:
    near = np.repeat(labels, np.diff(graph.indptr))
    crossing = np.flatnonzero(near != labels.take(graph.indices))
    volumes = np.bincount(labels, _degrees(graph))
    shares = np.bincount(near[crossing], graph.data[crossing], len(volumes)) / volumes
    return float((shares + _charge(np.bincount(labels), len(labels) / len(volumes))).sum())


def _charge(sizes: Floats | Ints, mean_size: float) -> Floats:
    """1 for a pair of nodes, 0.008 for ten, and less where the parts must be small anyway."""
    return np.minimum(min(2, mean_size / 10) / sizes, 1) ** 3


def cut_by_merging(graph: sparse.csr_matrix, count: int, pace: Pace, sizes: Floats | None = None) -> Ints:
    """Merge nodes into `count` parts, then undo the merges level by level and polish the borders on each."""
    pace.tick()
    sizes = np.ones(graph.shape[0]) if sizes is None else sizes
    if graph.shape[0] <= max(_FEW_GROUPS, _GROUPS_PER_PART * count):
        return polished(graph, _merged_one_by_one(graph.toarray(), sizes.copy(), count, pace), 3)
    groups = _closest_groups(graph)
    rows, size = np.repeat(groups, np.diff(graph.indptr)), groups.max() + 1
    coarse = sparse.csr_matrix((graph.data, (rows, groups[graph.indices])), shape=(size, size))
    return polished(
        graph, cut_by_merging(coarse, count, pace, np.bincount(groups, sizes).astype(float))[groups], 3
    )


def cut_by_eigenvectors(graph: sparse.csr_matrix, count: int) -> Ints:
    """Spectral clustering. It sees the whole graph at once, which helps where blobs overlap."""
    vectors = smallest_eigenpairs(graph, components(graph)[1], count, normalised=True)[1]
    pivots = qr(vectors.T * np.sqrt(_degrees(graph)), mode="r", pivoting=True)[1][:count]
    directions = _unit(vectors)
    centres = directions[pivots]
    for _ in range(15):
        labels = (directions @ centres.T).argmax(axis=1)
        centres = _unit(group_sums(directions, labels, count))
    return polished(graph, labels, 8)


def _closest_groups(graph: sparse.csr_matrix) -> Ints:
    """Join each node to the neighbour with whom it shares most, but for the most loosely held quarter."""
    size, starts = graph.shape[0], graph.indptr[:-1]
    rows, inverse = np.repeat(np.arange(size), np.diff(graph.indptr)), 1 / _degrees(graph)
    shares = graph.data * (inverse[rows] + inverse[graph.indices]) * (rows != graph.indices)
    best = np.maximum.reduceat(shares, starts)
    partners = np.minimum.reduceat(np.where(shares == best[rows], graph.indices, size), starts)
    joining = np.argsort(-best, kind="stable")[: size * 3 // 4]
    joins = sparse.csr_matrix((np.ones(len(joining)), (joining, partners[joining])), shape=graph.shape)
    return components(joins)[1]


def _merged_one_by_one(weights: Floats, sizes: Floats, count: int, pace: Pace) -> Ints:
    """Always merge the two linked groups whose union lowers the cut most."""
    size, mean_size = len(weights), sizes.sum() / count
    volumes, inside, labels = weights.sum(axis=1), weights.diagonal().copy(), np.arange(size)

    kept = inside / volumes - _charge(sizes, mean_size)

    def gains_with(group: int | Ints) -> Floats:
        links = weights[group]
        union = (inside[group, None] + inside + 2 * links) / (volumes[group, None] + volumes)
        union -= _charge(sizes[group, None] + sizes, mean_size)
        return union - kept[group, None] - kept - 4 * (links == 0)

    gains, alive = gains_with(labels), np.ones(size, dtype=bool)
    np.fill_diagonal(gains, -np.inf)
    for merge in range(size - count):
        if merge % 100 == 99:
            pace.tick()
        stays, goes = divmod(int(gains.argmax()), size)
        inside[stays] += inside[goes] + 2 * weights[stays, goes]
        volumes[stays] += volumes[goes]
        sizes[stays] += sizes[goes]
        kept[stays] = inside[stays] / volumes[stays] - _charge(sizes[stays], mean_size)
        weights[stays] = weights[:, stays] = weights[stays] + weights[goes]
        labels[labels == goes], alive[goes] = stays, False
        gains[stays] = gains[:, stays] = np.where(alive, gains_with(stays), -np.inf)
        gains[goes] = gains[:, goes] = gains[stays, stays] = -np.inf
    return np.unique(labels, return_inverse=True)[1]


def polished(graph: sparse.csr_matrix, labels: Ints, rounds: int) -> Ints:
    """Move every node to the linked part that lowers the cut most; keep the best of a few such rounds."""
    count, nodes = int(labels.max()) + 1, np.arange(len(labels))
    degrees, loops = _degrees(graph), graph.diagonal()
    best, most_kept = labels, -np.inf
    for _ in range(rounds):
        links = graph @ np.eye(count)[labels]
        own = links[nodes, labels]
        volumes, inside = np.bincount(labels, degrees, count), np.bincount(labels, own, count)
        if not volumes.all():
            break
        kept = inside / volumes
        if kept.sum() > most_kept:
            best, most_kept = labels, kept.sum()
        gains = (inside + 2 * links + loops[:, None]) / (volumes + degrees[:, None]) - kept
        rest = volumes[labels] - degrees
        without = np.divide(inside[labels] - 2 * own + loops, rest, out=np.zeros(len(rest)), where=rest > 0)
        gains[nodes, labels] = kept[labels] - without
        moved = np.where(links > 0, gains, -np.inf).argmax(axis=1)
        if (moved == labels).all():
            break
        labels = moved
    return best


def _degrees(graph: sparse.csr_matrix) -> Floats:
    return graph @ np.ones(graph.shape[0])


def _unit(rows: Floats) -> Floats:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), np.finfo(float).tiny)
