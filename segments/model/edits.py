"""What a user can do to segments. Each edit places rows anew, given where they were."""

import msgspec
import numpy as np

from data.conditions import AnyOf

from ..arrays import Ints
from .clustering import Clustering
from .membership import Membership
from .placing import Exceptions, Placed, Points


class _Edit(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, tag=str.lower):
    outcome_seen: str | None = None
    """The outcome that was on show, and so may have led the user's hand."""


class Split(_Edit, frozen=True):
    """The largest part keeps the segment's number, and the others come last."""

    cluster: int
    name: str
    clustering: Clustering

    def k_after(self, k: int) -> int:
        return k + self.clustering.k - 1

    def parts(self, k: int) -> Ints:
        """The new number of each of the clustering's clusters."""
        places = np.argsort(np.argsort(np.negative(self.clustering.sizes), kind="stable"))
        return np.append(self.cluster, np.arange(k, self.k_after(k)))[places]

    def place(self, points: Points, before: Placed, k: int) -> Placed:
        """A row with too few values for the split's own recipe stays in the largest part."""
        own_points, usable = points.under(self.clustering.recipe)
        own, rows = self.clustering.place(own_points).renumbered(self.parts(k)), np.flatnonzero(usable)
        labels, runner_up, depth = before.labels.copy(), before.runner_up.copy(), before.depth.copy()
        is_inside, is_beside = labels[rows] == self.cluster, runner_up[rows] == self.cluster
        is_closer = is_inside & (own.depth < depth[rows])
        labels[rows[is_inside]] = own.labels[is_inside]
        runner_up[rows[is_beside]] = own.labels[is_beside]
        runner_up[rows[is_closer]], depth[rows[is_closer]] = own.runner_up[is_closer], own.depth[is_closer]
        return Placed(labels, runner_up, depth)


class Merge(_Edit, frozen=True):
    """The union takes the lowest of the numbers, and later segments move up."""

    clusters: tuple[int, ...]
    names: tuple[str, ...]

    def k_after(self, k: int) -> int:
        return k - len(self.clusters) + 1

    def place(self, points: Points, before: Placed, k: int) -> Placed:
        return before.renumbered(_joined(k, self.clusters, min(self.clusters)))


class HandMade(_Edit, frozen=True):
    """The new segment comes last."""

    name: str
    membership: Membership
    size: int
    caught: int
    others: int
    """How many rows were chosen; how many of them `membership` takes; and how many others it takes."""
    is_fitted: bool
    """Whether `membership` was fitted to the rows, and not given with them."""
    sources: tuple[int, ...]
    source_names: tuple[str, ...]
    """The segments that gave it rows."""
    emptied: tuple[int, ...] = ()
    """Those that gave all of theirs. It takes their new rows too."""
    exceptions: Exceptions | None = None

    @property
    def any_of(self) -> AnyOf:
        return self.membership.any_of

    @property
    def match(self) -> float:
        """The overlap (Jaccard) of the rows that `membership` takes with those chosen."""
        return self.caught / (self.size + self.others)

    def k_after(self, k: int) -> int:
        return k + 1 - len(self.emptied)

    def place(self, points: Points, before: Placed, k: int) -> Placed:
        taken = self.membership.rows(points, before.labels)
        if self.exceptions:
            taken = self.exceptions.applied(points, taken.astype(np.intp)) == 1
        placed = Placed(
            np.where(taken, k, before.labels),
            np.where(taken, -1, before.runner_up),
            np.where(taken, np.inf, before.depth),
        )
        return placed.renumbered(_joined(k + 1, self.emptied, k))


Edit = Split | Merge | HandMade


def _joined(k: int, clusters: tuple[int, ...], into: int) -> Ints:
    """Each segment's number once these have joined one, with none unused."""
    order = np.arange(k)
    order[list(clusters)] = into
    return np.unique(order, return_inverse=True)[1]
