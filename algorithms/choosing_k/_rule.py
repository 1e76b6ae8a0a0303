"""The rule: the finest proposed partition whose borders are all real, or else a cut that is stable."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import RandomState

from .._common import Floats, Ints, Progress, count_distinct, stage
from .._points import group_sums, leading_axes
from .._starts import plus_plus
from ._batch_lloyd import lloyd
from ._borders import joined_until_real
from ._evidence import Evidence
from ._proposals import MIXTURE_COLUMNS, Family, mixture, proposals
from ._stability import resampled_overlaps
from ._terrain import LINKS, Terrain, survey

STABLE = 0.75
"""The overlap from which Hennig calls a cluster stable."""
FEW_ROWS = 30
"""With fewer points the test has little power, so a tall bar of persistence counts too."""

_TALL_BAR = 0.4
_PROPOSALS = 7
_SEGMENT_TRIES = 4
_SMALLEST_SEGMENT = 5
# Between partitions with the same k, fewer cut links win. A straight border cannot dodge between points.
_LINK_COST = {"mixture": 0.45, "kmeans": 0.5, "density": 1.0, "graph": 1.0}
_FEW_LINKS = 2


@dataclass(frozen=True, eq=False)
class Finding:
    family: Family
    labels: Ints
    """Of the evidence's points, from 0 without gaps."""
    as_proposed: bool = True
    """False if some of the proposal's groups had to be joined."""
    tested: bool = True

    @property
    def compact(self) -> bool:
        """Whether each group is one k-means cluster or one Gaussian."""
        return self.as_proposed and self.family in ("kmeans", "mixture")

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1


def real_partitions(evidence: Evidence, terrain: Terrain | None, progress: Progress) -> list[Finding]:
    """Each proposal as far as its borders are real, the finest first."""
    found = []
    if terrain:
        for done, proposal in enumerate(proposals(evidence, terrain)):
            tick = partial(progress, done / _PROPOSALS, "Testing the borders between groups")
            tick()
            labels, cut = joined_until_real(terrain, proposal.labels, proposal.named, tick)
            finding = Finding(proposal.family, labels, labels.max() + 1 == len(np.unique(proposal.labels)))
            found.append((round((cut + _FEW_LINKS) * _LINK_COST[proposal.family], 3), finding))
    if len(evidence.points) < FEW_ROWS:
        # Cutting one even line into k parts gives a bar of 3·log(k/(k − 1)).
        bars = {k: v - 3 * np.log(k / (k - 1)) for k, v in evidence.persistence.values.items()}
        k = max(list(bars)[: max(1, len(evidence.points) // 2 - 1)], key=lambda k: round(bars[k], 5))
        if bars[k] >= _TALL_BAR:
            found.append((np.inf, Finding("kmeans", evidence.kmeans_labels[k], tested=False)))
    return [each for _, each in sorted(found, key=lambda pair: (-pair[1].k, pair[0])) if each.k > 1]


def stablest_cut(evidence: Evidence, random: RandomState, progress: Progress) -> tuple[int, Floats]:
    """The k-means partition with the tallest bar among the stable ones, or else of all, and its stability."""
    paper, tried = evidence.persistence, {}
    ks = sorted(paper.values, key=lambda k: -round(paper.values[k], 5))
    # An outlier alone comes back every time, but is no segment.
    fewest = min(_SMALLEST_SEGMENT, len(evidence.rows) // 10)
    ks = [k for k in ks if np.bincount(paper.labels[k]).min() >= fewest] or ks
    for done, k in enumerate(ks[:_SEGMENT_TRIES]):
        labels = paper.labels[k][evidence.rows]
        report = stage(progress, done / _SEGMENT_TRIES, 1 / _SEGMENT_TRIES)
        tried[k] = stability(evidence.sample, labels, None, random, report)
        if tried[k].min() >= STABLE:
            return k, tried[k]
    return next(iter(tried.items()))


def stability(
    points: Floats, labels: Ints, family: Family | None, random: RandomState, progress: Progress
) -> Floats:
    """How well each group comes back when its family is refitted, from these groups, on resampled points.

    No family means a k-means cut without gaps. That is one local optimum among many, so fresh starts compete.
    """
    if family == "mixture":
        points = (points - points.mean(axis=0)) @ leading_axes(points, MIXTURE_COLUMNS)

    def refit(rows: Ints) -> Ints:
        drawn, groups = points[rows], np.unique(labels[rows], return_inverse=True)[1]
        if family == "mixture":
            return mixture(drawn, groups, steps=5)
        if family == "density" and len(rows) > LINKS:
            return survey(drawn, LINKS).regrown(groups)
        k = groups.max() + 1
        if count_distinct(drawn, k) < k:
            return groups
        fresh = [drawn[plus_plus(drawn, k, random)] for _ in range(0 if family else 3)]
        own = group_sums(drawn, groups, k) / np.bincount(groups)[:, None]
        return lloyd(drawn, np.array([own, *fresh]), tolerance=1e-4).labels

    resamples, rows = (10, 4000) if family else (20, 2000)
    return resampled_overlaps(labels, refit, resamples, rows, random, progress)
