"""The scores by which candidates are ranked, whatever their family or their k.

With up to three columns the density shows, and borders are judged. With more, groups are judged by how
compact they are, and with categories by how much they tell. docs/benchmarks.md has what each term adds.
"""

import heapq
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from .._pace import Pace
from .._points import group_sums
from ..common import Floats, Ints
from ._agreement import adjusted_rand, lies_within
from ._borders import Borders
from ._candidates import Candidate
from ._links import LinkedPoints

_VOTERS = ("kmeans", "mixture", "graph")
_TIGHT = 0.002  # A border that leaks less is no better for it.
_LEAKY = 0.2  # One that leaks more is not worth testing for a gap.
_CLEAR_GAP = 0.6
_SHARP_ELBOW = 0.5

Scored = tuple[float, Candidate]


@dataclass(frozen=True)
class Weights:
    """Of the terms."""

    missed_gap: float = 2.0
    elbow: float = 1.0
    parsimony: float = 0.3
    # With up to three columns
    agreement: float = 1.1
    tightness: float = 0.6
    no_gap: float = 0.7
    missed_elbow: float = 0.5
    smooth_mixture: float = 0.1
    # With more
    silhouette: float = 2.0
    next_elbow: float = 3.0
    mixture: float = 0.25
    # With categories
    information: float = 2.0
    class_cost: float = 0.75


class Scoreboard(ABC):
    def __init__(self, pool: Sequence[Candidate], linked: LinkedPoints | None, weights: Weights) -> None:
        self._pool, self._linked, self._weights = pool, linked, weights
        self._scores: dict[Candidate, float] = {}
        self._borders: dict[Candidate, Borders] = {}

    def best_first(self, candidates: Sequence[Candidate], pace: Pace) -> Iterator[Scored]:
        """With their scores. Gaps are costly, so each counts as sure until the order depends on it."""
        for each in candidates:
            if each not in self._scores:
                pace.tick()
                self._scores[each] = self._best_case(each)
        losses = [self._losses(each, candidates, pace) for each in candidates]
        # Rounding errors must not choose between equal partitions.
        heap = sorted((round(-self._scores[each], 9), place) for place, each in enumerate(candidates))
        while heap:
            pace.tick()
            behind, place = heapq.heappop(heap)
            if (loss := next(losses[place], None)) is None:
                yield -behind, candidates[place]
            else:
                heapq.heappush(heap, (round(behind + loss, 9), place))

    @abstractmethod
    def _best_case(self, candidate: Candidate) -> float:
        """The score before any loss."""

    def _losses(self, candidate: Candidate, rivals: Sequence[Candidate], pace: Pace) -> Iterator[float]:
        """For a gap that runs through a group."""
        if self._linked:
            dividing = (rival for rival in rivals if _divides(rival, candidate))
            if any(has_clear_gaps(each, self._borders_of(each), pace) for each in dividing):
                yield self._weights.missed_gap

    def _elbow(self, k: int) -> float:
        return min(max([0, *(each.elbow for each in self._pool if each.k == k)]), 1)

    def _borders_of(self, candidate: Candidate) -> Borders:
        if candidate not in self._borders:
            assert self._linked
            self._borders[candidate] = candidate.borders(self._linked)
        return self._borders[candidate]


class ByBorders(Scoreboard):
    def _best_case(self, candidate: Candidate) -> float:
        weights, shares = self._weights, np.bincount(candidate.labels) / len(candidate.labels)
        sharp = (each for each in self._pool if each.k > candidate.k and self._elbow(each.k) > _SHARP_ELBOW)
        finer = (each for each in sharp if self._vouched(each) > _SHARP_ELBOW and _divides(each, candidate))
        return float(
            weights.agreement * self._votes(candidate)[0] * -(shares @ np.log(shares))
            - weights.tightness * shares @ np.log(self._borders_of(candidate).leaks + _TIGHT)
            # Its borders follow the groups' shapes and cannot dodge between points, so cut more links.
            + weights.smooth_mixture * (candidate.family == "mixture")
            - weights.missed_elbow * max(map(self._vouched, finer), default=0)
        )

    def _vouched(self, candidate: Candidate) -> float:
        return self._votes(candidate)[1]

    def _losses(self, candidate: Candidate, rivals: Sequence[Candidate], pace: Pace) -> Iterator[float]:
        """Also for each group without a gap around it."""
        # Round groups that touch, or are small, show no gap. A sharp elbow vouches for them instead.
        cost = self._weights.no_gap * (1 - self._weights.elbow * self._vouched(candidate))
        for group in range(candidate.k if cost else 0):
            yield cost * (1 - self._borders_of(candidate).gap_around(group))
        yield from super()._losses(candidate, rivals, pace)

    def _votes(self, candidate: Candidate) -> tuple[float, float]:
        """The voting families' mean agreement at the same k; and k-means's own, times its elbow there."""
        closest, elbow = dict.fromkeys(_VOTERS, 0.0), 0.0
        for other in self._pool:
            if other.k == candidate.k and not other.has_own_k:
                agreement = adjusted_rand(candidate.labels, other.labels)
                closest[other.family] = max(closest[other.family], agreement)
                elbow = max(elbow, agreement * min(other.elbow, 1))
        return sum(closest.values()) / len(closest), elbow


class ByCompactness(Scoreboard):
    """The silhouette and the elbow choose k. They favour k-means, so among equal k a mixture is preferred."""

    def __init__(
        self, pool: Sequence[Candidate], points: Floats, linked: LinkedPoints | None, weights: Weights
    ) -> None:
        super().__init__(pool, linked, weights)
        self._silhouettes = {each: silhouette(points, each.labels) for each in pool}
        self._top = max(*self._silhouettes.values(), 1e-9)

    def _best_case(self, candidate: Candidate) -> float:
        weights, own = self._weights, self._silhouettes[candidate] / self._top
        peers = [each for each in self._pool if each.k == candidate.k]
        best = max(self._silhouettes[each] for each in peers) / self._top
        return float(
            weights.silhouette * (0.7 * best + 0.3 * own)
            + weights.elbow * self._elbow(candidate.k)
            # A sharp elbow just after this k means that one of its groups is two.
            - weights.next_elbow * np.clip(self._elbow(candidate.k + 1) - _SHARP_ELBOW / 2, 0, _SHARP_ELBOW)
            + weights.mixture * (candidate.family == "mixture")
            # Where the silhouettes are level, the noise in the elbows would otherwise choose k.
            - weights.parsimony * np.log(candidate.k)
        )

    def _losses(self, candidate: Candidate, rivals: Sequence[Candidate], pace: Pace) -> Iterator[float]:
        """A gap around a few far rows is no reason to leave all the others in one group."""
        rivals = [each for each in rivals if each.k > candidate.k or not each.is_mostly_one_group]
        return super()._losses(candidate, rivals, pace)


class ByInformation(Scoreboard):
    """Latent classes must tell more about the variables than it costs to say which class a row is in."""

    def _best_case(self, candidate: Candidate) -> float:
        weights, most = self._weights, max(1, *(each.information for each in self._pool))
        net = candidate.information - weights.class_cost * np.log(candidate.k)
        return float(
            weights.information * net / most
            + weights.elbow * self._elbow(candidate.k) / 2
            - weights.parsimony * np.log(candidate.k) / 2
        )

    def _losses(self, candidate: Candidate, rivals: Sequence[Candidate], pace: Pace) -> Iterator[float]:
        """A Gaussian mixture is among the classes only if it has clear gaps."""
        if any(rival.family == "mixture" and rival.k > candidate.k for rival in rivals):
            yield self._weights.missed_gap


def has_clear_gaps(candidate: Candidate, borders: Borders, pace: Pace) -> bool:
    pace.tick()
    if borders.leaks.max() > _LEAKY:
        return False
    # A free-form border finds the thinnest place that chance left in a long group.
    least = _CLEAR_GAP if candidate.is_smooth else 1
    return all(borders.gap_around(group) >= least for group in np.argsort(-borders.leaks, kind="stable"))


def silhouette(points: Floats, labels: Ints) -> float:
    """The mean silhouette, with root mean squares of the distances, which need only each group's centre."""
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    if len(sizes) < 2:
        return 0.0
    squares = cdist(points, group_sums(points, labels, len(sizes)) / sizes[:, None], "sqeuclidean")
    squares += np.bincount(labels, squares[own]) / sizes
    within = np.sqrt(squares[own])
    squares[own] = np.inf
    between = np.sqrt(squares.min(axis=1))
    return float(((between - within) / np.maximum(between, within).clip(1e-12)).mean())


def _divides(rival: Candidate, candidate: Candidate) -> bool:
    """Whether the rival divides the candidate's groups further, or, if free-form, parts what they mix."""
    if rival.k > candidate.k and lies_within(rival.labels, candidate.labels):
        return True
    return rival.has_own_k and not lies_within(candidate.labels, rival.labels)
