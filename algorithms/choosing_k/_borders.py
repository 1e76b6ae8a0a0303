"""The one test of whether a border between two groups is real: do the points thin out across it?

Evidence is -log p, for the null hypothesis that the border is about as crowded as the emptier of its sides.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from .._common import Floats, Ints
from .._nearest import squared_norms
from ._terrain import LINKS, Terrain

SEARCHED = 8.0
"""The evidence that a border needs, p = 1/3000, if it is the best of many that were tried."""

_FEWEST = 6  # Points in a group.
_SHALLOWEST = 0.85  # A border this crowded, against its sides, is none, however many points confirm the dip.
_BEND = 2.0
_NEAREST = 12  # Points a side in the closest view.
_STRIPS = np.array([0, 0.02, 0.06, 0.15, 0.3])  # Shares of a side that the strip along the border may take.
_PLAIN_DROP = 2.0  # Standard errors by which the best crossing of a chance border lies below its sides.
_LEAST_DROP = 1.7


@dataclass(frozen=True)
class _Border:
    link: int
    """The most crowded link across it."""
    radius: float
    """The least `Terrain.radius` at which it can be crossed."""
    weight: float
    """The links across it. One that is long, for the points at either end, counts for little."""

    def __or__(self, other: "_Border") -> "_Border":
        return _Border(min(self.link, other.link), min(self.radius, other.radius), self.weight + other.weight)


def joined_until_real(
    terrain: Terrain, labels: Ints, named: float | None, tick: Callable[[], None]
) -> tuple[Ints, float]:
    """The labels once every border that fails is gone, and the weight of the links that they still cut.

    The pair that is most closely linked for its size is tried first, so fragments join their own group
    before that is judged against another. A partition that was singled out beforehand is no search, so it
    stands whole if every border has the lesser evidence `named`.
    """
    labels = np.unique(labels, return_inverse=True)[1]
    borders, dispersion = _borders(terrain, labels), terrain.dispersion()
    groups = {j: np.flatnonzero(labels == j) for j in range(labels.max() + 1)}

    def is_real(pair: tuple[int, int], named: float | None = None) -> bool:
        tick()
        return _is_real(terrain, groups[pair[0]], groups[pair[1]], borders[pair], named, dispersion)

    def closeness(pair: tuple[int, int]) -> float:
        return borders[pair].weight / min(len(groups[j]) for j in pair)

    untried = set() if named and all(is_real(pair, named) for pair in borders) else set(borders)
    while untried:
        kept, gone = pair = max(sorted(untried), key=closeness)
        untried.remove(pair)
        if is_real(pair):
            continue
        groups[kept] = np.concatenate([groups[kept], groups.pop(gone)])
        labels[groups[kept]] = kept
        del borders[pair]
        for old in [each for each in borders if gone in each]:
            other, border = sum(old) - gone, borders.pop(old)
            new = min(kept, other), max(kept, other)
            borders[new] = borders[new] | border if new in borders else border
        untried = {each for each in borders if each in untried or kept in each}
    return np.unique(labels, return_inverse=True)[1], sum(border.weight for border in borders.values())


def _borders(terrain: Terrain, labels: Ints) -> dict[tuple[int, int], _Border]:
    """By pair of neighbouring groups, the lower label first."""
    sides, count = labels[terrain.links], labels.max() + 1
    across = np.flatnonzero(sides[0] != sides[1])
    low, high = np.sort(sides[:, across], axis=0)
    pairs, first, pair = np.unique(low * count + high, return_index=True, return_inverse=True)
    ends, lengths = terrain.links[:, across], terrain.lengths[across]
    radii = np.full(len(pairs), np.inf)
    np.minimum.at(radii, pair, np.maximum(lengths, terrain.radius[ends].max(axis=0)))
    weights = np.bincount(pair, np.minimum(1, terrain.reach[ends].min(axis=0) / lengths) ** 2)
    found = zip(pairs.tolist(), across[first], radii, weights, strict=True)
    return {divmod(key, int(count)): _Border(*border) for key, *border in found}


def _is_real(
    terrain: Terrain, a: Ints, b: Ints, border: _Border, named: float | None, dispersion: float
) -> bool:
    if min(len(a), len(b)) < _FEWEST:
        return False
    needed = named
    if needed is None:
        # Counts along a line also fall where a shape only narrows, so the density itself must fall too.
        core = max(np.partition(terrain.radius[side], len(side) // 10)[len(side) // 10] for side in (a, b))
        dimension = min(terrain.dimension(a), terrain.dimension(b))
        drop = np.log(border.radius / core) * dimension * np.sqrt(terrain.crowd)
        if drop < _LEAST_DROP:
            return False
        needed = dispersion * (SEARCHED - 0.6 * max(0, drop - _PLAIN_DROP) ** 2)
        if needed <= 0:
            return True
    crossing = terrain.points[terrain.links[:, border.link]].mean(axis=0)
    a, b = (side[np.argsort(squared_norms(terrain.points[side] - crossing))] for side in (a, b))
    # Ever closer views of the crossing, since a curved border is straight from near enough.
    views = [max(len(a), len(b))]
    while views[-1] > 2 * _NEAREST:
        views.append(int(views[-1] / 2.5))
    return any(_evidence(terrain, a[:size], b[:size], len(a) + len(b)) >= needed for size in views)


def _evidence(terrain: Terrain, a: Ints, b: Ints, total: int) -> float:
    """Of a dip between the points a and b, which are some of the `total` in two groups."""
    sides = terrain.points[a], terrain.points[b]
    # A bent side piles up at the end of any straight line. It is known by its mean lying in empty space.
    bend = max(_hollowness(side, terrain.reach[rows]) for side, rows in zip(sides, (a, b), strict=True))
    return dip(np.sort(_positions(*sides)), len(a), total, _SHALLOWEST / np.clip(bend**_BEND, 1, 4))


def _hollowness(points: Floats, reach: Floats) -> float:
    """The reach at the points' mean, over their usual reach."""
    rank, middle = min(LINKS, len(points)) - 1, len(reach) // 2
    at_mean = np.sqrt(np.partition(squared_norms(points - points.mean(axis=0)), rank)[rank])
    return float(at_mean / np.partition(reach, middle)[middle])


def _positions(A: Floats, B: Floats) -> Floats:
    """Each point's place along the line that best tells A from B, which is Fisher's discriminant.

    Each point gets the line that is fitted without it. With many columns, a line fitted to the points
    themselves would open a gap between any two groups.
    """
    sizes, means = (len(A), len(B)), (A.mean(axis=0), B.mean(axis=0))
    offsets = np.vstack([A - means[0], B - means[1]])
    scatter = offsets.T @ offsets
    scatter.flat[:: len(scatter) + 1] += np.trace(scatter) / len(offsets) + 1e-100
    inverse, apart = np.linalg.inv(scatter), means[1] - means[0]
    line, pulls = inverse @ apart, offsets @ inverse
    others, side = np.repeat(sizes, sizes) - 1, np.repeat([-1, 1], sizes)
    # The Sherman-Morrison formula takes one point out of the scatter and of its own side's mean.
    leverage = (1 + 1 / others) * np.einsum("ij,ij->i", pulls, offsets)
    change = ((1 + 1 / others) * (offsets @ line) - side / others) / (1 - leverage).clip(0.05)
    lines = line + pulls * change[:, None]
    spreads = np.sqrt(np.einsum("ij,ij->i", lines @ scatter, lines)).clip(1e-100)
    return np.einsum("ij,ij->i", offsets + side[:, None] * apart / 2, lines) / spreads


def dip(positions: Floats, left: int, total: int, level: float) -> float:
    """The evidence that sorted positions are less than `level` times as dense after the first `left`.

    Strips of several widths around that place are each compared with the fullest of three windows on either
    side, by the exact test for two Poisson rates, and the weaker side counts. A narrow strip could lie in
    many places among the `total` points, so its p is multiplied by their number.
    """
    sides = positions[left - 1 :: -1], positions[left:]
    edges, counts, widths = [], [], []
    for side in sides:
        edge = (_STRIPS * len(side)).astype(int)
        starts = np.column_stack([edge, edge, np.full_like(edge, int(0.3 * len(side)))])
        ends = (np.array([0.5, 0.9, 0.8]) * len(side)).astype(int)
        edges.append(edge)
        counts.append(ends - starts)
        widths.append(np.abs(side[ends] - side[starts]) + 1e-100)
    # The axes are the strip's left edge, its right edge and the window.
    inside = (edges[0][:, None] + edges[1] + 1)[..., None]
    strip = (sides[1][edges[1]] - sides[0][edges[0], None])[..., None]
    count, width = (np.array(np.broadcast_arrays(a[:, None], b[None])) for a, b in (counts, widths))
    p = betainc(count, inside, width / (width + level * strip)).min(axis=3).max(axis=0)
    expected = (count / width * strip).max(axis=3).min(axis=0)
    places = (total / (4 * expected.clip(1))).clip(1)
    return float(-np.log((p * places).min() + 1e-300))
