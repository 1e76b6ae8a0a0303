"""How far a partition can be trusted: whether it beats chance, has gaps, and comes back."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray

from .._common import Floats, Progress, Seed, UserError, frozen, no_progress, own_random
from .._pace import Pace
from .._tables import check_points
from ._borders import Borders
from ._candidates import Candidate
from ._chance import excess
from ._sample import Sample, draw

Grade = Literal["distinct groups", "stable segments", "arbitrary"]

STABLE = 0.75
"""The overlap from which Hennig calls a cluster stable."""
REAL_GAP = 0.4
"""p is about 1/25, which is enough once the partition as a whole has beaten chance."""
BEYOND_CHANCE = 3.5
REPEATABLE = (
    "The cut is no better than on random data, but it falls in much the same place when the rows are "
    "drawn again."
)
"""The reason for a steady cut of one continuous cloud."""


@dataclass(frozen=True, eq=False)
class Trust:
    """The grade of a partition, and what it rests on."""

    evidence: float
    """That the cut is better than on tables without groups. From 3.5 it beats chance."""
    gaps: Floats
    """(k,) from 0 to 1: how sure it is that the rows thin out between a cluster and its closest neighbour."""
    stability: Floats
    """(k,) as in `cluster_stability`; NaN if it could not be measured."""
    shares: Floats
    """(k,) of the rows."""

    @property
    def beats_chance(self) -> bool:
        return self.evidence >= BEYOND_CHANCE

    @property
    def _is_weak(self) -> NDArray[np.bool_]:
        return self.stability < STABLE

    @property
    def grade(self) -> Grade:
        if not self.beats_chance or self.shares @ self._is_weak > 0.5:
            return "arbitrary"
        return (
            "distinct groups"
            if self.gaps.min() >= REAL_GAP and not self._is_weak.any()
            else "stable segments"
        )

    @property
    def reason(self) -> str:
        """The grade in a sentence."""
        if not self.beats_chance:
            if self.shares @ (self.stability >= STABLE) > 0.5:
                return REPEATABLE
            return "The cut is no better than on random data, so these are not natural groups."
        if self.grade == "arbitrary":
            return "The rows are not random, but most of these segments change when the rows are drawn again."
        apart, k = int((self.gaps >= REAL_GAP).sum()), len(self.gaps)
        if apart == k:
            gaps = "Real gaps lie between these groups"
        elif apart:
            gaps = f"A real gap sets off {apart} of the {k} segments, while the others blend into each other"
        else:
            gaps = "The segments blend into each other, but the cut is better than on random data"
        if np.isnan(self.stability).any():
            return f"{gaps}."
        weak = int(self._is_weak.sum())
        return f"{gaps}. {f'All but {weak}' if weak else 'They all'} come back when the rows are drawn again."


def grade_partition(
    X: ArrayLike,
    labels: ArrayLike,
    stability: ArrayLike | None = None,
    *,
    random_state: Seed = None,
    progress: Progress = no_progress,
) -> Trust:
    """Grade any clusters of the (n, m) points X as `suggest_partition` grades its own.

    `labels` run from 0, with -1 for noise. `stability` is the result of `cluster_stability`, if there is one.
    """
    X, groups = check_points(X), np.asarray(labels)
    if groups.shape != X.shape[:1] or groups.dtype.kind not in "iu" or groups.max() < 0:
        raise UserError(f"labels must be {len(X):,} whole numbers, one for each row, and not all noise.")
    X, groups = X[groups >= 0], groups[groups >= 0]
    k, random, pace = int(groups.max()) + 1, own_random(random_state), Pace(progress)
    overlaps = np.full(k, np.nan) if stability is None else np.asarray(stability, dtype=float)
    if overlaps.shape != (k,):
        raise UserError(f"stability must hold one value for each of the {k} clusters.")
    pace.report(0.0, "Looking for gaps")
    sample = draw(X, k, random)
    present, own = np.unique(groups[sample.rows], return_inverse=True)
    gaps = np.zeros(k)
    evidence, gaps[present] = against_chance(sample, Candidate("kmeans", own), random, pace)
    return Trust(evidence, frozen(gaps), overlaps, frozen(np.bincount(groups) / len(groups)))


def against_chance(sample: Sample, cut: Candidate, random: RandomState, pace: Pace) -> tuple[float, Floats]:
    """`Trust.evidence` and `Trust.gaps`. A ring explains none of the variance, so its gap must count too."""
    gaps, surest = np.zeros(cut.k), 0.0
    if (linked := sample.linked) and cut.k > 1:
        strict = Borders(linked, cut.labels, strict=True)
        borders = cut.borders(linked) if cut.is_smooth else strict
        for group in range(cut.k):
            pace.tick()
            gaps[group], surest = borders.gap_around(group), max(surest, strict.evidence_around(group))
    return max(excess(sample.unrounded, cut.labels, random, pace), 0) + surest / 2, gaps
