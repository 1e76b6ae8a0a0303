"""One run of the search on some rows: gathering candidates and ranking them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, takewhile

import numpy as np
from numpy.random import RandomState

from .._pace import Pace
from .._points import leading_axes
from ..common import Floats, Ints, count_distinct
from ._agreement import SAME, adjusted_rand
from ._candidates import Candidate, by_cut_search, by_kmeans, by_latent_classes, by_mixture, by_neighbours
from ._families import MIXTURE_COLUMNS, MixtureFitter
from ._findings import restated_category
from ._links import LinkedPoints
from ._sample import FEWEST, MOST_COLUMNS, Sample
from ._score import ByBorders, ByCompactness, ByInformation, Scoreboard, Scored, has_clear_gaps
from ._weighed import Request, WeighedSample

FEW_ROWS = 30
"""With fewer, a point's neighbours are most of the table, so only k-means and its elbow are asked."""
SPARE_KS = 2
"""Tried beyond the largest k, since a candidate loses its groups that are too small."""
CLOSE = 0.3
"""In the score's units."""


class Run(WeighedSample):
    def __init__(self, request: Request, drawn: Ints, random: RandomState, pace: Pace) -> None:
        super().__init__(request, drawn, random)
        self._random = random
        self.restatements: list[tuple[Candidate, int]] = []
        """Candidates that scored better than the best, with the category that each only repeats."""
        self.is_by_classes = False
        self.pool = self._gathered(pace)

    def forget(self) -> None:
        """The links and borders, which are most of a kept answer's size and can be found again."""
        self.sample = replace(self.sample)
        for name in ("_board", "_numbers"):
            vars(self).pop(name, None)

    @property
    def _has_classes(self) -> bool:
        return self.weighting.is_discrete and len(self.sample.rows) >= FEW_ROWS

    @property
    def _linked(self) -> LinkedPoints | None:
        return self.sample.linked if len(self.sample.rows) >= FEW_ROWS and not self._has_classes else None

    @property
    def shows_density(self) -> bool:
        return bool(self._linked and self._linked.shows_density)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = []
        if self.is_sampled:
            notes.append(f"The answer was found on a sample of {len(self.sample.rows):,} rows.")
        if self.sample.columns.shape[1] > MOST_COLUMNS and not self._has_classes:
            notes.append(f"The answer was found in the {MOST_COLUMNS} main directions.")
        return tuple(notes)

    def _gathered(self, pace: Pace) -> list[Candidate]:
        """Most have as many groups as were asked for, but what is left of a finer cut may have more."""
        points, random, low, high = self.sample.points, self._random, self.request.low, self.request.high
        ks = range(low, max(low, min(count_distinct(points, high + SPARE_KS), len(points) // 2 + 1)) + 1)
        pace.report(0.05, "Trying k-means")
        pool = by_kmeans(points, ks, random, pace)
        if self._has_classes and high > 1:
            pace.report(0.2, "Trying latent classes")
            found = by_latent_classes(self.coded(), points, pool, pace)
            classes = [self._without_small_groups(each, low) for each in found]
            # Where nothing is relevant, every row is in one class.
            if any(low <= each.k <= high for each in classes):
                self.is_by_classes, elbows = True, {each.k: each.elbow for each in pool}
                return self._heeding_gaps(
                    [replace(each, elbow=elbows.get(each.k, 0)) for each in classes], pace
                )
        elif self._linked and high > 1:
            pace.report(0.2, "Trying the neighbour graph")
            linked = list(by_neighbours(self._linked, ks, pace))
            pace.report(0.4, "Trying mixtures")
            starts = pool if self.shows_density else [*pool, *(each for each in linked if not each.has_own_k)]
            starts = [each for each in starts if self._without_small_groups(each, low).k <= high]
            pool = [*pool, *by_mixture(points, starts, pace), *linked]
        return [self._without_small_groups(each, low) for each in pool]

    def _heeding_gaps(self, classes: list[Candidate], pace: Pace) -> list[Candidate]:
        """Latent classes are blind to slanted groups, and may cut beside a gap. So from the coarsest on, a
        Gaussian mixture of the numbers takes their place for as long as it has clear gaps."""
        if np.count_nonzero(self._number_scales) < 2 or not (linked := self._numbers.linked):
            return classes
        points, heeded = self._numbers.points, dict[Candidate, Candidate]()
        fitter = MixtureFitter(points @ leading_axes(points, MIXTURE_COLUMNS))
        for each in sorted((each for each in classes if each.k > 1), key=lambda each: each.k):
            mixture = replace(
                each, family="mixture", labels=fitter.fit(each.labels).labels, start=each.labels
            )
            mixture = self._without_small_groups(mixture, self.request.low)
            is_alike = mixture.k == each.k and adjusted_rand(mixture.labels, each.labels) >= SAME
            if not (is_alike and has_clear_gaps(mixture, mixture.borders(linked), pace)):
                break
            heeded[each] = mixture
        return [heeded.get(each, each) for each in classes]

    @cached_property
    def _number_scales(self) -> Floats:
        return self.weighting.scales * self.rows.by_column(~self.rows.is_discrete)

    @cached_property
    def _numbers(self) -> Sample:
        return self.sample.in_columns(self.rows.X, self._number_scales)

    def view_of(self, candidate: Candidate) -> tuple[Floats, Sample]:
        """The scales and the sample in which a candidate was found."""
        if self.is_by_classes and candidate.family == "mixture":
            return self._number_scales, self._numbers
        return self.weighting.scales, self.sample

    @cached_property
    def _board(self) -> Scoreboard:
        if self.is_by_classes:
            return ByInformation(self.pool, None, self.request.weights)
        if self.shows_density:
            return ByBorders(self.pool, self._linked, self.request.weights)
        return ByCompactness(self.pool, self.sample.points, self._linked, self.request.weights)

    def ranked(self, pace: Pace, low: int = 0, high: int = 0) -> Iterator[Scored]:
        """Those with the groups asked for, or with `low` to `high`, best first."""
        low, high = low or self.request.low, high or self.request.high
        within = [each for each in self.pool if low <= each.k <= high]
        if len(self.sample.rows) < FEW_ROWS or high == 1:
            return iter(sorted(((each.elbow, each) for each in within), key=lambda pair: -pair[0]))
        return self._board.best_first(within, pace)

    def add_cut_searches(self, pace: Pace, ks: Sequence[int] = ()) -> None:
        """By default at the leading two k, since the cut search is too slow to run at all."""
        if not self.shows_density or self.request.high == 1:
            return
        pace.report(0.6, "Trying the cut search")
        low = self.request.low
        for k in ks or self._leading_ks(pace) or [low]:
            cut = by_cut_search(self.sample.unrounded, k, pace)
            self.pool.append(replace(self._without_small_groups(cut, low), has_own_k=True))

    def _leading_ks(self, pace: Pace) -> list[int]:
        ks: dict[int, None] = {}
        for _, each in self.ranked(pace):
            ks[each.k] = None
            if len(ks) == 2 or self.request.low == self.request.high:
                break
        return list(ks)

    def contenders(self, pace: Pace) -> list[Scored]:
        """The best and those close behind, less any that only repeat a category, unless all do."""
        self.restatements = []

        def findings() -> Iterator[Scored]:
            for score, each in self.ranked(pace):
                if (category := restated_category(self.rows, each.labels, self.weighting)) is None:
                    yield score, each
                elif not found:
                    self.restatements.append((each, category))

        found: list[Scored] = []
        rest = findings()
        found += islice(rest, 1)
        if not found:
            self.restatements = []
            return list(islice(self.ranked(pace), 1))
        return [*found, *takewhile(lambda pair: found[0][0] - pair[0] < CLOSE, rest)]

    def _without_small_groups(self, candidate: Candidate, low: int) -> Candidate:
        # An outlier alone comes back every time, but is no segment.
        size = len(self.sample.rows)
        fewest = max(self.request.min_share * size, np.clip(size // (4 * low), 2, FEWEST))
        return candidate.without_groups_under(fewest, self.sample.points)
