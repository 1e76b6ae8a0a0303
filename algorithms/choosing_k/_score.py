"""The one score by which candidates are ranked, whatever their family or their k."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._common import Floats, Ints
from .._pace import Pace
from ._borders import Borders
from ._candidates import Candidate
from ._links import LinkedPoints

_VOTERS = ("kmeans", "mixture", "graph")
_TIGHT = 0.002  # A border that leaks less is no better for it.
_CLEAR_GAP = 0.6
_SHARP_ELBOW = 0.5
_NESTED = 0.9


@dataclass(frozen=True)
class Weights:
    """Of the score's terms. docs/methods/choosing-k.md gives the formula, and what each term adds."""

    agreement: float = 1.1
    tightness: float = 0.6
    mixture: float = 0.25
    no_gap: float = 0.7
    elbow: float = 1.0
    missed_gap: float = 2.0

    def for_many_columns(self, is_k_given: bool) -> "Weights":
        """Gaps are then hard to see: enough to choose k, but not to choose between cuts into one k."""
        if is_k_given:
            return replace(self, no_gap=0)
        return replace(self, no_gap=0.65 * self.no_gap, mixture=1.6 * self.mixture)


class _Measured(NamedTuple):
    score: float
    """If every gap is sure."""
    gap_cost: float
    """Of each group that turns out to have none."""
    borders: Borders


class Scoreboard:
    def __init__(self, pool: Sequence[Candidate], linked: LinkedPoints, weights: Weights, pace: Pace) -> None:
        self._pool, self._linked, self._weights, self._pace = pool, linked, weights, pace
        self._sharpest = max(_SHARP_ELBOW, *(weights.elbow * each.elbow for each in pool))
        self._known: dict[Candidate, _Measured] = {}

    def best_first(self, candidates: Sequence[Candidate]) -> Iterator[tuple[float, Candidate]]:
        """With their scores. Gaps are costly, so each counts as sure until the order depends on it."""
        losses = [self._losses(each, candidates) for each in candidates]
        # Rounding errors must not choose between equal partitions.
        heap = sorted((round(-self._measured(each).score, 9), place) for place, each in enumerate(candidates))
        while heap:
            self._pace.tick()
            behind, place = heapq.heappop(heap)
            if (loss := next(losses[place], None)) is None:
                yield -behind, candidates[place]
            else:
                heapq.heappush(heap, (round(behind + loss, 9), place))

    def _losses(self, candidate: Candidate, rivals: Sequence[Candidate]) -> Iterator[float]:
        """For each group without a gap around it, and for a gap that runs through a group."""
        _, cost, borders = self._measured(candidate)
        for group in range(candidate.k if cost else 0):
            yield cost * (1 - borders.gap_around(group))
        finer = (rival for rival in rivals if rival.k > candidate.k and _lies_within(rival, candidate))
        yield self._weights.missed_gap * any(self._divides_clearly(each, candidate) for each in finer)

    def _divides_clearly(self, candidate: Candidate, coarser: Candidate) -> bool:
        """By gaps. Among many columns, where they are hard to see, the sharpest elbow stands for one."""
        self._pace.tick()
        is_next = candidate.k == coarser.k + 1
        if is_next and not self._linked.shows_density and candidate.elbow == self._sharpest:
            return True
        borders = self._measured(candidate).borders
        leakiest_first = np.argsort(-borders.leaks, kind="stable")
        # A free-form border finds the thinnest place that chance left in a long group.
        least = _CLEAR_GAP if candidate.is_smooth else 1
        return all(borders.gap_around(group) >= least for group in leakiest_first)

    def _measured(self, candidate: Candidate) -> _Measured:
        if candidate not in self._known:
            borders, weights = candidate.borders(self._linked), self._weights
            shares = np.bincount(candidate.labels) / len(candidate.labels)
            agreement, elbow = self._votes(candidate)
            # With no gap to tell, any clump of near copies is tight, so another family must see it too.
            seconded = 1 if weights.no_gap else min(1.5 * agreement, 1)
            score = (
                weights.agreement * agreement * -(shares @ np.log(shares))
                - weights.tightness * seconded * shares @ np.log(borders.leaks + _TIGHT)
                # Its borders follow the groups' shapes and cannot dodge between points, so cut more links.
                + weights.mixture * (candidate.family == "mixture")
            )
            # Round groups that touch, or are small, show no gap. A sharp elbow vouches for them instead.
            cost = weights.no_gap * (1 - weights.elbow * elbow)
            self._known[candidate] = _Measured(float(score), cost, borders)
        return self._known[candidate]

    def _votes(self, candidate: Candidate) -> tuple[float, float]:
        """The voting families' mean agreement at the same k; and k-means's own, times its elbow there."""
        closest, elbow = dict.fromkeys(_VOTERS, 0.0), 0.0
        for other in self._pool:
            if other.k == candidate.k and not other.has_own_k:
                agreement = adjusted_rand(candidate.labels, other.labels)
                closest[other.family] = max(closest[other.family], agreement)
                elbow = max(elbow, agreement * min(other.elbow, 1))
        return sum(closest.values()) / len(closest), elbow


def _shared_rows(a: Ints, b: Ints) -> Floats:
    width = int(b.max()) + 1
    return np.bincount(a * width + b, minlength=(a.max() + 1) * width).reshape(-1, width).astype(float)


def _lies_within(fine: Candidate, coarse: Candidate) -> bool:
    return bool(_shared_rows(fine.labels, coarse.labels).max(axis=1).sum() >= _NESTED * len(fine.labels))


def adjusted_rand(a: Ints, b: Ints) -> float:
    """scikit-learn's `adjusted_rand_score`, whose checks cost twenty times as much as the sum."""
    cells = _shared_rows(a, b)

    def pairs(counts: Floats) -> float:
        return float((counts * (counts - 1)).sum())

    in_a, in_b = pairs(cells.sum(axis=1)), pairs(cells.sum(axis=0))
    by_chance = in_a * in_b / pairs(cells.sum())
    return (pairs(cells) - by_chance) / max((in_a + in_b) / 2 - by_chance, 1e-9)
