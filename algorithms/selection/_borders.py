"""How sure it is that the points thin out across the border between two groups."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.special import betainc

from .._nearest import squared_norms
from ..common import Floats, Ints
from ._links import LINKS, LinkedPoints
from ._sample import FEWEST

SURE = 8.0
"""The evidence of a gap beyond doubt. As -log p it is 1/3000: a border is the best of very many."""
_CHANCE_FALL = 1.7  # Standard errors by which the best crossing of a chance border lies below its sides.
_SHALLOWEST = 0.85  # A border this crowded, against its sides, is none, however many points confirm the dip.
_FEW_LINKS = 2
_NEAREST = 12  # Points a side in the closest view.
_STRIPS = np.array([0, 0.02, 0.06, 0.15, 0.3])  # Shares of a side that the strip along the border may take.

Pair = tuple[int, int]


class Borders:
    """Those between the neighbouring groups of one partition, by pair, the lower label first."""

    def __init__(self, linked: LinkedPoints, labels: Ints, strict: bool) -> None:
        """Counts along a line also dip where a shape only narrows or turns. If `strict`, a dip therefore
        counts only as far as the density itself falls too, or if next to no link crosses."""
        self._linked, self._strict, count = linked, strict, int(labels.max()) + 1
        self._groups = {j: np.flatnonzero(labels == j) for j in range(count)}
        sides = labels[linked.links]
        across = np.flatnonzero(sides[0] != sides[1])
        low, high = np.sort(sides[:, across], axis=0)
        by_pair = np.argsort(low * count + high, kind="stable")
        pairs, starts = np.unique((low * count + high)[by_pair], return_index=True)
        found = zip(pairs.tolist(), np.split(across[by_pair], starts)[1:], strict=True)
        self._crossings = {divmod(key, count): links for key, links in found}
        self._tested: dict[Pair, float] = {}

    @cached_property
    def leaks(self) -> Floats:
        """For each group, that of its leakiest border."""
        return np.array([self._leak(pair) for pair in self._leakiest])

    def evidence_around(self, group: int) -> float:
        """That the points thin out across the group's leakiest border."""
        return self._evidence(self._leakiest[group])

    def gap_around(self, group: int) -> float:
        """The same from 0, for a border as crowded as its sides, to 1, for a gap beyond doubt."""
        return min(self.evidence_around(group) / SURE, 1)

    @cached_property
    def _leakiest(self) -> list[Pair]:
        found: dict[int, Pair] = {}
        for pair in sorted(self._crossings, key=self._leak):
            found |= dict.fromkeys(pair, pair)
        return [found[j] for j in self._groups]

    def _leak(self, pair: Pair) -> float:
        """The links across the border, plus one, as a share of the smaller group's."""
        weight = float(self._linked.weights[self._crossings[pair]].sum())
        return (weight + 1) / (LINKS * min(len(self._groups[j]) for j in pair))

    def _evidence(self, pair: Pair) -> float:
        if pair not in self._tested:
            a, b = (self._groups[j] for j in pair)
            self._tested[pair] = max(_thinning(self._linked, self._crossings[pair], a, b, self._strict), 0)
        return self._tested[pair]

    def join_until_sure(self, tick: Callable[[], None]) -> Ints:
        """Join the groups on either side of every doubtful border, and give the labels that are left.

        The leakiest goes first, so fragments join their own group before that is judged against another.
        """
        groups, borders = self._groups, self._crossings
        while untried := sorted(pair for pair in borders if pair not in self._tested):
            tick()
            kept, gone = pair = max(untried, key=self._leak)
            if self._evidence(pair) >= SURE:
                continue
            groups[kept] = np.concatenate([groups[kept], groups.pop(gone)])
            del borders[pair]
            for old in [each for each in borders if gone in each]:
                other, border = sum(old) - gone, borders.pop(old)
                new = min(kept, other), max(kept, other)
                borders[new] = np.append(borders[new], border) if new in borders else border
            self._tested = {each: found for each, found in self._tested.items() if kept not in each}
        labels = np.empty(len(self._linked.points), dtype=np.intp)
        for label, rows in enumerate(groups.values()):
            labels[rows] = label
        return labels


def _thinning(linked: LinkedPoints, across: Ints, a: Ints, b: Ints, strict: bool) -> float:
    """The fall in density at the best crossing, in standard errors, plus -log p of a dip along the border."""
    if min(len(a), len(b)) < FEWEST:
        return 0.0
    # A small group has no more neighbours than itself to show its density.
    crowd = min(linked.crowd, len(a) // 2, len(b) // 2)
    radius = linked.distances[:, crowd - 1]
    cores = [np.partition(radius[side], len(side) // 10)[len(side) // 10] for side in (a, b)]
    # Where two large groups hardly touch, the sparser is no mere fringe of the denser.
    is_closed = min(len(a), len(b)) >= 3 * LINKS and linked.weights[across].sum() <= _FEW_LINKS
    core = min(cores) if is_closed else max(cores)
    passable = np.maximum(linked.lengths[across], radius[linked.links[:, across]].max(axis=0)).min()
    dimension = min(linked.dimension(a), linked.dimension(b))
    fall = np.log(passable / core) * dimension * np.sqrt(crowd) - _CHANCE_FALL
    credit = np.clip(fall / 2, 0, 1) if strict and not is_closed else 1.0
    crossing = linked.points[linked.links[:, across.min()]].mean(axis=0)
    a, b = (side[np.argsort(squared_norms(linked.points[side] - crossing))] for side in (a, b))
    # Ever closer views of the crossing, since a curved border is straight from near enough.
    size, evidence = max(len(a), len(b)), fall
    while credit and evidence < 2 * SURE:
        depth = max(credit * _dip_between(linked, a[:size], b[:size], len(a) + len(b)), 0)
        # One thin place shows in both parts, so half of the lesser would be counted twice.
        twice = 0 if is_closed else np.clip(fall, 0, depth) / 2
        evidence = max(evidence, fall + depth - twice)
        if size <= 2 * _NEAREST:
            break
        size = int(size / 2.5)
    return float(min(evidence, 2 * SURE))


def _dip_between(linked: LinkedPoints, a: Ints, b: Ints, total: int) -> float:
    """The evidence of a dip between the points a and b, which are some of the `total` in two groups."""
    sides = linked.points[a], linked.points[b]
    # A bent side piles up at the end of any straight line. It is known by its mean lying in empty space.
    bend = max(_hollowness(side, linked.reach[rows]) for side, rows in zip(sides, (a, b), strict=True))
    return dip(np.sort(_positions(*sides)), len(a), total, _SHALLOWEST / np.clip(bend**2, 1, 4))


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
