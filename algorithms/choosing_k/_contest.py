"""Gathering the candidates for a range of k, and putting them in order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.random import RandomState

from .._common import count_distinct
from .._pace import Pace
from ._candidates import Candidate, by_cut_search, by_kmeans, by_mixture, by_neighbours
from ._links import LinkedPoints
from ._sample import FEWEST, Sample
from ._score import Scoreboard, Weights

FEW_ROWS = 30
"""With fewer, a point's neighbours are most of the table, so only k-means and its elbow are asked."""
SPARE_KS = 2
"""Tried beyond the largest k, since a candidate loses its groups that are too small."""


@dataclass(frozen=True)
class Contest:
    sample: Sample
    min_share: float
    random: RandomState
    pace: Pace
    weights: Weights = field(default_factory=Weights)

    @property
    def _linked(self) -> LinkedPoints | None:
        return self.sample.linked if len(self.sample.rows) >= FEW_ROWS else None

    def pool(self, low: int, high: int) -> list[Candidate]:
        """Most have `low` to `high` groups. Any that are left of a finer partition may have more."""
        points = self.sample.points
        ks = range(low, max(low, min(count_distinct(points, high + SPARE_KS), len(points) // 2 + 1)) + 1)
        self.pace.report(0.05, "Trying k-means")
        plain = by_kmeans(points, ks, self.random, self.pace)
        pool = [*plain]
        if self._linked and high > 1:
            self.pace.report(0.2, "Trying mixtures")
            pool += by_mixture(self.sample, plain, self.pace)
            self.pace.report(0.35, "Trying the neighbour graph")
            pool += by_neighbours(self._linked, ks, self.pace)
        return [self._without_small_groups(each, low) for each in pool]

    def rank(self, pool: list[Candidate], low: int, high: int) -> Iterator[tuple[float, Candidate]]:
        """Those with `low` to `high` groups, best first, with their scores."""
        within = [each for each in pool if low <= each.k <= high]
        if not (linked := self._linked) or high == 1:
            return iter(sorted(((each.elbow, each) for each in within), key=lambda pair: -pair[0]))
        weights = self.weights if linked.shows_density else self.weights.for_many_columns(low == high)
        board = Scoreboard(pool, linked, weights, self.pace)
        self.pace.report(0.55, "Looking for gaps")
        # Among many columns the cut search adds nothing to the choice of k.
        if within and low < high and not linked.shows_density:
            return board.best_first(within)
        leading = islice(_distinct_ks(board.best_first(within)), 1 + (low < high))
        late = [each for k in list(leading) or [low] for each in self.latecomers(linked, k, low)]
        return board.best_first([*within, *late])

    def latecomers(self, linked: LinkedPoints, k: int, low: int) -> list[Candidate]:
        """The cut search is too slow to run at every k."""
        self.pace.report(0.65, "Trying the cut search")
        cut = self._without_small_groups(by_cut_search(linked.points, k, self.pace), low)
        return [cut] * (cut.k >= low)

    def _without_small_groups(self, candidate: Candidate, low: int) -> Candidate:
        # An outlier alone comes back every time, but is no segment.
        size = len(self.sample.rows)
        fewest = max(self.min_share * size, np.clip(size // (4 * low), 2, FEWEST))
        return candidate.without_groups_under(fewest, self.sample.points)


def _distinct_ks(ranked: Iterator[tuple[float, Candidate]]) -> Iterator[int]:
    seen: set[int] = set()
    for _, each in ranked:
        if each.k not in seen:
            seen.add(each.k)
            yield each.k
