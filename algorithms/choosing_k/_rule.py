"""The rule: candidates from several families, one score to choose among them, and one test against chance."""

from collections.abc import Iterator
from dataclasses import dataclass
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
    frozen,
    no_progress,
    own_random,
    stage,
)
from .._pace import Pace
from .._points import compact_labels
from .._tables import check_points
from ._candidates import Candidate, Family, by_kmeans, by_slices
from ._contest import SPARE_KS, Contest
from ._grade import REAL_GAP, Trust, against_chance
from ._refits import stability
from ._sample import Sample, draw

_USUAL_K_MAX = 12
_MANY_GROUPS, _MOST_GROUPS = 30, 200
_CLOSE = 0.3  # In the score's units.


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
    """About how many groups have gaps between them, if that is more than were chosen and than k allowed."""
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
        The number of clusters, or the least and the most. By default from 2 to 12, or more if they are plain.
    min_share
        The least share of the rows in any cluster, such as 0.05.
    """
    X = check_points(X)
    low, high = _checked_range(k, min_share, len(X))
    check_enough_points(X, low)
    random, pace = own_random(random_state), Pace(progress)
    pace.report(0.0, "Drawing a sample")
    sample = draw(X, high, random)
    contest = Contest(sample, min_share, random, pace)
    pool = contest.pool(low, high)
    beyond = (each.k for each in pool if each.has_own_k and low < high < each.k <= _MOST_GROUPS)
    finer_k = max(beyond, default=None)
    if k is None and finer_k:
        # Very many groups are costly to try, and then no coarser cut would be of more use.
        miscount = max(SPARE_KS, finer_k // 20)
        least, most = low if finer_k <= _MANY_GROUPS else finer_k - miscount, finer_k + miscount
        wider = contest.pool(least, most)
        # So many segments are offered only if they are the table's natural level, as its sharpest elbow is.
        if high < max(wider + pool, key=lambda each: each.elbow).k <= min(most, _MOST_GROUPS):
            pool, low, high = wider, least, min(most, _MOST_GROUPS)
    ranked = contest.rank(pool, low, high)
    for score, chosen in chain(ranked, _last_resorts(sample, low, random, pace)):  # noqa: B007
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
    evidence, gaps = against_chance(sample, chosen, random, pace)
    report = stage(progress, 0.85, 0.15)
    overlaps = stability(chosen, sample, gaps.min() >= REAL_GAP, random, report)
    numbered = compact_labels(labels)
    order = labels[np.unique(numbered, return_index=True)[1]]
    progress(1.0, "Done")
    return Suggestion(
        labels=numbered,
        method=chosen.family,
        trust=Trust(evidence, *(frozen(each[order]) for each in (gaps, overlaps, sizes / len(X)))),
        runner_up=runner_up,
        finer_k=finer_k if finer_k and finer_k > chosen.k else None,
        notes=sample.notes,
    )


def _checked_range(k: object, min_share: object, n_rows: int) -> tuple[int, int]:
    """The least and the most clusters that `k` and `min_share` allow."""
    ends = (2, _USUAL_K_MAX) if k is None else k if isinstance(k, tuple | list) else (k, k)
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


def _last_resorts(
    sample: Sample, k: int, random: RandomState, pace: Pace
) -> Iterator[tuple[float, Candidate]]:
    """For when no candidate has k groups that are all large enough."""
    yield -np.inf, by_kmeans(sample.points, range(k, k + 1), random, pace)[0]
    yield -np.inf, by_slices(sample.points, k)
