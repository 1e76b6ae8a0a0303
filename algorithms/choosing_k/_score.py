"""The one score by which candidates are ranked, whatever their family or their k."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .._common import Floats, Ints
from .._pace import Pace
from ._borders import Borders
from ._candidates import Candidate
from ._links import LinkedPoints

_VOTERS = ("kmeans", "mixture", "graph")
_TIGHT = 0.002  # A border that leaks less is no better for it.
_CLEAR_GAP = 0.6
_NESTED = 0.9


@dataclass(frozen=True)
class Weights:
    """Of the score's terms. docs/methods/choosing-k.md gives the formula, and what each term adds."""

    agreement: float = 1.3
    tightness: float = 0.6
    mixture: float = 0.3
    no_gap: float = 0.45
    missed_gap: float = 1.2


class Scoreboard:
    def __init__(self, pool: Sequence[Candidate], linked: LinkedPoints, weights: Weights, pace: Pace) -> None:
        self._pool, self._linked, self._weights, self._pace = pool, linked, weights, pace
        self._known: dict[Candidate, tuple[float, Borders]] = {}

    def best_first(self, candidates: Sequence[Candidate]) -> Iterator[tuple[float, Candidate]]:
        """With their scores. Gaps are costly, so each counts as sure until the order depends on it."""
        losses = [self._losses(each, candidates) for each in candidates]
        # Rounding errors must not choose between equal partitions.
        heap = sorted((round(-self._measured(each)[0], 9), place) for place, each in enumerate(candidates))
        while heap:
            self._pace.tick()
            behind, place = heapq.heappop(heap)
            if (loss := next(losses[place], None)) is None:
                yield -behind, candidates[place]
            else:
                heapq.heappush(heap, (round(behind + loss, 9), place))

    def _losses(self, candidate: Candidate, rivals: Sequence[Candidate]) -> Iterator[float]:
        """For each group without a gap around it, and for a gap that runs through a group."""
        weights, borders = self._weights, self._measured(candidate)[1]
        for group in range(candidate.k if weights.no_gap else 0):
            yield weights.no_gap * (1 - borders.gap_around(group))
        finer = (rival for rival in rivals if rival.k > candidate.k and _lies_within(rival, candidate))
        yield weights.missed_gap * any(map(self._has_clear_gaps, finer))

    def _has_clear_gaps(self, candidate: Candidate) -> bool:
        self._pace.tick()
        borders = self._measured(candidate)[1]
        leakiest_first = np.argsort(-borders.leaks, kind="stable")
        return all(borders.gap_around(group) >= _CLEAR_GAP for group in leakiest_first)

    def _measured(self, candidate: Candidate) -> tuple[float, Borders]:
        """The terms that need no gap, and the borders."""
        if candidate not in self._known:
            borders, weights = candidate.borders(self._linked), self._weights
            shares = np.bincount(candidate.labels) / len(candidate.labels)
            score = (
                weights.agreement * self._agreement(candidate) * -(shares @ np.log(shares))
                - weights.tightness * shares @ np.log(borders.leaks + _TIGHT)
                # Its borders follow the groups' shapes and cannot dodge between points, so cut more links.
                + weights.mixture * (candidate.family == "mixture")
            )
            self._known[candidate] = float(score), borders
        return self._known[candidate]

    def _agreement(self, candidate: Candidate) -> float:
        """The mean, over the voting families, with the closest of their partitions into as many groups."""
        closest = dict.fromkeys(_VOTERS, 0.0)
        for other in self._pool:
            if other.k == candidate.k and not other.is_joined:
                closest[other.family] = max(
                    closest[other.family], adjusted_rand(candidate.labels, other.labels)
                )
        return sum(closest.values()) / len(closest)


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
