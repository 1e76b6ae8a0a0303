"""A few labelled points that stand for the segments, so that new rows need no refit.

A row takes the segment of its nearest anchor. Where the segments' means give back the labels, as after
k-means, they are the anchors. Segments of any other shape are each covered by several.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from algorithms import SteppedKMeans, nearest_center
from data.recipe import Floats
from data.view import sample_rows

from ..arrays import Ints

MOST_ANCHORS = 2000
_COVER, _ROWS_AN_ANCHOR = 16, 12
"""The most anchors that cover one segment, and the fewest rows for each."""
_COVERED_ROWS = 1000
_CHECKED_ROWS = 10_000
"""Anchors are added until this many rows get their own labels back."""
BORDERLINE = 0.18
"""A row is borderline if its depth in its segment is at most this."""
_NEARLY_FLAT = 0.9
"""Borders are nearly flat if this share of the anchors lie nearest to their own segment's middle."""
_MARGIN, _FEW_ROWS = 1.3, 30
_BLOCK_CELLS = 2**18


@dataclass(frozen=True, eq=False)
class Anchors:
    points: Floats
    labels: Ints
    reach: Floats
    """(k,) how far from its anchors a row can lie and still be like the segment."""
    agreement: float
    """The share of the clustered rows that get their own label back."""
    added: int = 0
    """How many of the last points are single rows, which the others labelled wrongly."""

    def assign(self, X: Floats) -> tuple[Ints, NDArray[np.bool_]]:
        """Each row's segment, and whether it is beyond the reach of all of them."""
        nearest = nearest_center(X, self.points)
        labels, reach = self.labels[nearest], self.reach[self.labels]
        unlike = distances_to(X, self.points, nearest) > reach[nearest]
        # A wide segment may reach a row that lies nearest to a tight one.
        for rows in _blocks(np.flatnonzero(unlike), len(self.points)):
            unlike[rows] = (cdist(X[rows], self.points) > reach).all(axis=1)
        return labels, unlike

    def borderline(self, X: Floats, labels: Ints) -> NDArray[np.bool_]:
        """Whether each row lies near the border between its assigned segment and another."""
        # The added rows lie on the borders, where they would pass for a segment's inside.
        covering = slice(len(self.points) - self.added)
        return _placed(X, labels, self.points[covering], self.labels[covering]).borderline

    def offsets(self, X: Floats) -> Floats:
        """From each row's nearest anchor to the row."""
        return X - self.points[nearest_center(X, self.points)]


@dataclass(frozen=True, eq=False)
class Cover:
    """Points that fill each segment evenly, and where every row stands among them."""

    points: Floats
    labels: Ints
    own: Floats
    """(n,) the distance to the nearest point of the row's own segment; NaN for noise."""
    neighbour: Ints
    """(n,) the nearest other segment."""
    depth: Floats
    """(n,) how far inside its segment: 0 on the border with that neighbour, 1 level with its own point."""

    @property
    def borderline(self) -> NDArray[np.bool_]:
        return self.depth <= BORDERLINE


def centres(X: Floats, labels: Ints) -> Floats:
    groups = labels.astype(np.intp) + 1
    sums = np.column_stack([np.bincount(groups, column) for column in X.T])
    return sums[1:] / np.bincount(groups)[1:, None]


def distances_to(X: Floats, points: Floats, which: Ints) -> Floats:
    """From each row to one of the points."""
    squares = np.zeros(len(X))
    for column, coordinates in zip(X.T, points.T, strict=True):
        squares += (column - coordinates[which]) ** 2
    return np.sqrt(squares)


def follows_means(X: Floats, labels: Ints) -> bool:
    """Whether each row is nearest to its own segment's mean, as after k-means."""
    present, compact = np.unique(np.append(labels, -1), return_inverse=True)
    labels = compact[:-1] - 1
    # On many rows k-means stops a few rows short of its fixed point.
    enough = 1 if len(X) <= _CHECKED_ROWS else 0.995
    return _agreement(X, labels, centres(X, labels), np.arange(len(present) - 1)) >= enough


def cover(X: Floats, labels: Ints) -> Cover:
    points = centres(X, labels)
    owners = np.arange(len(points))
    if not follows_means(X, labels):
        most = max(1, min(_COVER, MOST_ANCHORS // 2 // len(points)))
        parts = [_spread_over(X[labels == cluster], most) for cluster in owners]
        points, owners = np.vstack(parts), np.repeat(owners, [len(part) for part in parts])
    return _placed(X, labels, points, owners)


def _placed(X: Floats, labels: Ints, points: Floats, owners: Ints) -> Cover:
    """The border between many points is jagged, so a row deep on its side of a flat one is deep too."""
    among, means = _among(X, labels, points, owners), centres(points, owners)
    segments = np.arange(len(means))
    if len(points) == len(means) or _agreement(points, owners, means, segments) < _NEARLY_FLAT:
        return among
    return replace(among, depth=np.fmax(among.depth, _among(X, labels, means, segments).depth))


def _among(X: Floats, labels: Ints, points: Floats, owners: Ints) -> Cover:
    """Depth counts only the way across the border, since in many columns all distances are alike."""
    own, depth, neighbour = np.empty(len(X)), np.empty(len(X)), np.empty(len(X), dtype=np.intp)
    for rows in _blocks(np.arange(len(X)), len(points)):
        squares, is_own = cdist(X[rows], points, "sqeuclidean"), labels[rows, None] == owners
        inside, outside = np.where(is_own, squares, np.inf), np.where(is_own, np.inf, squares)
        near, far = inside.argmin(axis=1), outside.argmin(axis=1)
        own[rows], neighbour[rows] = np.sqrt(inside.min(axis=1)), owners[far]
        with np.errstate(divide="ignore", invalid="ignore"):
            apart = ((points[near] - points[far]) ** 2).sum(axis=1)
            depth[rows] = (outside.min(axis=1) - inside.min(axis=1)) / apart
    own[labels < 0] = depth[labels < 0] = np.nan
    return Cover(points, owners, own, neighbour, depth)


def fit_anchors(X: Floats, labels: Ints, covered: Cover) -> Anchors:
    k = int(labels.max()) + 1
    usual = np.nanquantile(covered.own, 0.99)
    distances = [covered.own[labels == cluster] for cluster in range(k)]
    # A few rows understate how far their segment spreads, so it gets at least the usual reach.
    reach = [max(np.quantile(each, 0.99), usual * (len(each) < _FEW_ROWS)) for each in distances]
    points, owners = covered.points, covered.labels
    if len(points) > k or len(X) <= _CHECKED_ROWS:
        rows = sample_rows(len(X), _CHECKED_ROWS)
        rows = rows[labels[rows] >= 0]
        points, owners = _corrected(points, owners, X[rows], labels[rows])
    # The mean of identical rows can be a rounding error away from them.
    rounding = 1e-12 * np.abs(points).max()
    agreement, added = _agreement(X, labels, points, owners), len(points) - len(covered.points)
    return Anchors(points, owners, _MARGIN * np.array(reach) + rounding, agreement, added)


def _spread_over(members: Floats, most: int) -> Floats:
    members = members[sample_rows(len(members), _COVERED_ROWS)]
    count = min(most, max(1, len(np.unique(members, axis=0)) // _ROWS_AN_ANCHOR))
    return SteppedKMeans(count, random_state=0).fit(members).cluster_centers_.astype(float)


def _corrected(points: Floats, owners: Ints, X: Floats, labels: Ints) -> tuple[Floats, Ints]:
    """Hart's condensed nearest neighbour: a row that gets the wrong label becomes an anchor."""
    nearest = nearest_center(X, points)
    distances, given, added = distances_to(X, points, nearest), owners[nearest], list[int]()
    while len(points) + len(added) < MOST_ANCHORS:
        # No anchor can part a row from a twin that has another label.
        if not len(wrong := np.flatnonzero((given != labels) & (distances > 0))):
            break
        added.append(row := int(wrong[distances[wrong].argmax()]))
        to_row = cdist(X[row : row + 1], X)[0]
        given[to_row < distances] = labels[row]
        np.minimum(distances, to_row, out=distances)
    return np.vstack([points, X[added]]), np.concatenate([owners, labels[added]])


def _agreement(X: Floats, labels: Ints, points: Floats, owners: Ints) -> float:
    return float((owners[nearest_center(X, points)] == labels)[labels >= 0].mean())


def _blocks(rows: Ints, width: int) -> list[Ints]:
    return np.array_split(rows, 1 + len(rows) * width // _BLOCK_CELLS) if len(rows) else []
