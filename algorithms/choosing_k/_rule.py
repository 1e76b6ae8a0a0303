"""The rule: candidates from several families, one score to choose among them, and one test against chance."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from numbers import Real

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from .._common import (
    Ints,
    Progress,
    Seed,
    UserError,
    check_count,
    check_enough_points,
    count_distinct,
    frozen,
    no_progress,
    own_random,
    stage,
)
from .._pace import Pace
from .._points import compact_labels
from .._tables import check_points
from ._candidates import Candidate, Family, by_cut_search, by_kmeans, by_mixture, by_neighbours, by_slices
from ._grade import REAL_GAP, Trust, against_chance, linked_points
from ._links import LinkedPoints
from ._refits import stability
from ._sample import FEWEST, Sample, draw
from ._scatter import scatter
from ._score import Scoreboard, Weights

USUAL_K_MAX = 12
FEW_ROWS = 30
"""With fewer, a point's neighbours are most of the table, and say nothing about its groups."""
_MANY_GROUPS, _MOST_GROUPS = 30, 200
_CLOSE = 0.3  # In the score's units.
_SPARE_KS = 2  # Beyond the largest k asked for, since a candidate loses its groups that are too small.

Ranked = Iterator[tuple[float, Candidate]]


@dataclass(frozen=True, eq=False)
class Suggestion:
    """The result of `suggest_partition`."""

    labels: Ints
    """(n,) numbered by first row. Every row has a cluster."""
    method: Family
    """The family that proposed it."""
    trust: Trust
    runner_up: int | None
    """Another k, if its best partition scores nearly as well."""
    finer_k: int | None
    """The number of groups that there seem to be, if that is more than `k` allowed."""
    notes: tuple[str, ...]
    """What was sampled or reduced."""

    @property
    def k(self) -> int:
        return len(self.trust.gaps)

    def __repr__(self) -> str:
        return f"Suggestion(k={self.k}, grade={self.trust.grade!r}, method={self.method!r})"


def suggest_partition(
    X: ArrayLike,
    k: int | tuple[int, int] | None = None,
    *,
    min_share: float = 0.0,
    random_state: Seed = None,
    progress: Progress = no_progress,
) -> Suggestion:
    """The best partition of (n, m) points, whatever the method that suits them, and how far to trust it.

    The order of the rows and of the columns makes no difference. Distances are Euclidean, so scale the
    columns first if their units differ. This rule is not from any paper.

    Parameters
    ----------
    k
        The number of clusters, or the least and the most. By default from 2 to 12, or as many as have gaps.
    min_share
        The least share of the rows in any cluster, such as 0.05.
    """
    X = check_points(X)
    low, high = checked_range(k, min_share, len(X))
    check_enough_points(X, low)
    random, pace = own_random(random_state), Pace(progress)
    pace.report(0.0, "Drawing a sample")
    sample = draw(X, high, random)
    contest = Contest(sample, linked_points(sample), min_share, random, pace)
    ranked, finer_k = contest.rank(low, high)
    if k is None and finer_k:
        # So many groups are costly to try, and no coarser cut would be more use.
        least = low if finer_k <= _MANY_GROUPS else finer_k - _SPARE_KS
        ranked, finer_k = contest.rank(least, min(finer_k + _SPARE_KS, _MOST_GROUPS))[0], None
    for score, chosen in ranked:  # noqa: B007
        labels = chosen.on_every_row(sample, pace)
        sizes = np.bincount(labels, minlength=chosen.k)
        if sizes.min() >= max(min_share * len(X) - 1e-9, 1):
            break
    else:
        raise UserError(
            f"Too many rows are equal for {low} clusters of {min_share:.0%} each. Lower k or min_share."
        )
    rivals = takewhile(lambda pair: score - pair[0] < _CLOSE, ranked if low < high else ())
    runner_up = next((each.k for _, each in rivals if each.k != chosen.k), None)

    pace.report(0.75, "Comparing with random tables")
    evidence, gaps = against_chance(sample, contest.linked, chosen, random, pace)
    report = stage(progress, 0.85, 0.15)
    overlaps = stability(chosen, sample, contest.linked, gaps.min() >= REAL_GAP, random, report)
    numbered = compact_labels(labels)
    order = labels[np.unique(numbered, return_index=True)[1]]
    progress(1.0, "Done")
    return Suggestion(
        labels=numbered,
        method=chosen.family,
        trust=Trust(evidence, *(frozen(each[order]) for each in (gaps, overlaps, sizes / len(X)))),
        runner_up=runner_up,
        finer_k=finer_k,
        notes=sample.notes,
    )


def checked_range(k: object, min_share: object, n_rows: int) -> tuple[int, int]:
    """The least and the most clusters that `k` and `min_share` allow."""
    ends = (2, USUAL_K_MAX) if k is None else k if isinstance(k, tuple | list) else (k, k)
    if len(ends) != 2:
        raise UserError(f"k must be a number, or the least and the most, such as (3, 7); got {k!r}.")
    low, high = (check_count("k", end) for end in ends)
    if low > high:
        raise UserError(f"k runs from the least to the most, such as ({high}, {low}); got {k!r}.")
    if isinstance(min_share, bool) or not isinstance(min_share, Real) or not 0 <= float(min_share) <= 1:
        raise UserError(f"min_share must be a share from 0 to 1, such as 0.05 for 5%; got {min_share!r}.")
    room = n_rows // max(int(np.ceil(float(min_share) * n_rows - 1e-9)), 1)
    if min_share and low > room:
        raise UserError(
            f"{low} clusters cannot each hold {float(min_share):.0%} of the rows. Lower k or min_share."
        )
    # One cluster has no borders to score, so it is given only when nothing else is allowed.
    high = max(min(high, room), low)
    return min(max(low, 2), high), high


@dataclass(frozen=True)
class Contest:
    sample: Sample
    linked: LinkedPoints | None
    min_share: float
    random: RandomState
    pace: Pace
    weights: Weights = Weights()  # noqa: RUF009

    def rank(self, low: int, high: int) -> tuple[Ranked, int | None]:
        """The candidates with `low` to `high` groups, best first; and the k of a finer one with sure gaps."""
        points = self.sample.points
        distinct = count_distinct(points, high + _SPARE_KS)
        ks = range(low, max(low, min(distinct, len(points) // 2)) + 1)
        self.pace.report(0.05, "Trying k-means")
        plain = list(by_kmeans(points, ks, self.random, self.pace))
        # An outlier alone comes back every time, but is no segment.
        fewest = max(self.min_share * len(points), np.clip(len(points) // (4 * low), 2, FEWEST))
        finer_k = None
        if self.linked and len(points) >= FEW_ROWS and high > 1:
            pool = self.pool(plain, self.linked, ks, fewest)
            ranked = self._by_score(pool, self.linked, low, high, fewest)
            beyond = (each.k for each in pool if each.is_joined and low < high < each.k <= _MOST_GROUPS)
            finer_k = max(beyond, default=None)
        else:
            pool = [each.without_groups_under(fewest, points) for each in plain]
            ranked = self._by_persistence([each for each in pool if low <= each.k <= high])
        last_resorts = ((-np.inf, each) for each in (plain[0], by_slices(points, low)))
        return chain(ranked, last_resorts), finer_k

    def pool(self, plain: list[Candidate], linked: LinkedPoints, ks: range, fewest: float) -> list[Candidate]:
        points = self.sample.points
        self.pace.report(0.2, "Trying mixtures")
        pool = [*plain, *by_mixture(self.sample, plain, self.pace)]
        self.pace.report(0.35, "Trying the neighbour graph")
        pool += by_neighbours(linked, ks, self.pace)
        return [each.without_groups_under(fewest, points) for each in pool]

    def _by_score(
        self, pool: list[Candidate], linked: LinkedPoints, low: int, high: int, fewest: float
    ) -> Ranked:
        self.pace.report(0.55, "Looking for gaps")
        # Beyond a few columns, gaps are measured well enough to choose k, but not between cuts into one k.
        is_rough = low == high and linked.points.shape[1] > 3
        board = Scoreboard(
            pool, linked, replace(self.weights, no_gap=0) if is_rough else self.weights, self.pace
        )
        within = [each for each in pool if low <= each.k <= high]
        leading_k = next((each.k for _, each in board.best_first(within)), low)
        self.pace.report(0.65, "Trying the cut search")
        cut = by_cut_search(linked.points, leading_k, self.pace)
        if (cut := cut.without_groups_under(fewest, self.sample.points)).k >= low:
            within.append(cut)
        return board.best_first(within)

    def _by_persistence(self, candidates: list[Candidate]) -> Ranked:
        """The bar at each k, less the 3·log(k/(k − 1)) of an even line."""
        points = self.sample.points

        def bar(each: Candidate) -> float:
            if each.k == 1:
                return 0.0
            coarser = next(by_kmeans(points, range(each.k - 1, each.k), self.random, self.pace))
            before, after = (scatter(points, cut.labels)[0].max() + 1e-12 for cut in (coarser, each))
            return round(float(np.log(before / after) - 3 * np.log(each.k / (each.k - 1))), 5)

        return iter(sorted(((bar(each), each) for each in candidates), key=lambda pair: -pair[0]))
