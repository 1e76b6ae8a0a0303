"""A cut's gaps, and its evidence against chance. Both rest on random draws, so each can be drawn again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.random import RandomState

from .._pace import Pace
from ..common import Floats, Ints
from ._borders import SURE, Borders
from ._candidates import Candidate
from ._chance import excess
from ._class_chance import class_excess
from ._dependence import support, ties
from ._findings import restated_category
from ._sample import Sample
from ._weighed import WeighedSample

_CONFIRMING, _MOST_DRAWS = 3, 6
_TOGETHER = 0.3
"""The mean support from which the variables of a cut form a scale. Two that correlate by 0.4 have as much."""


@dataclass(frozen=True, eq=False)
class _Draw:
    """The sample's rows in some order, with their rounding undone at random."""

    order: Ints
    points: Floats
    gaps: Floats
    gap_evidence: float
    """That of the surest gap, from 0 to `SURE`."""


class Evidence:
    def __init__(
        self, cut: Candidate, k: int, weighed: WeighedSample, sample: Sample, random: RandomState, pace: Pace
    ) -> None:
        """`sample` has the columns in which the cut was found. Some of its k groups may have no row there."""
        self._present, labels = np.unique(cut.labels, return_inverse=True)
        self._cut, self._k, self._weighed, self._sample = replace(cut, labels=labels), k, weighed, sample
        self._random, self._pace = random, pace
        self._draws: list[_Draw] = []

    def gaps(self) -> Iterator[Floats]:
        """`Trust.gaps`, as the mean of ever more draws."""
        total = np.zeros(self._k)
        for count, draw in enumerate(self._drawn(), 1):
            total += draw.gaps
            yield total / count

    def of_gaps(self) -> float:
        """What the first draw's gaps alone give, which is quick to find."""
        return 0.0 if self._is_restatement else next(self._drawn()).gap_evidence

    def against_chance(self) -> Iterator[float]:
        """`Trust.evidence`, as the mean of ever more draws."""
        rows, weighting, total = self._weighed.rows, self._weighed.weighting, 0.0
        if self._is_restatement:
            yield 0.0
            return
        for count, draw in enumerate(self._drawn(), 1):
            labels = self._cut.labels[draw.order]
            if weighting.is_discrete:
                fit = class_excess(rows.take(draw.order), weighting, labels, self._random, self._pace)
            else:
                fit = excess(draw.points, labels, self._random, self._pace)
            total += max(fit, 0)
            # A ring explains none of the variance, so its gap must count too.
            yield total / count + self._typical_gap(count)

    def _typical_gap(self, count: int) -> float:
        """One draw can open a gap by luck, so others must confirm it."""
        draws = islice(self._drawn(), max(count, _CONFIRMING if self.of_gaps() else 1))
        return float(np.median([each.gap_evidence for each in draws]))

    @cached_property
    def slices_a_scale(self) -> bool:
        """Whether the variables that the groups tell about go with others."""
        rows, weighting = self._weighed.rows, self._weighed.weighting
        if self._is_restatement:
            return False
        told = rows.told_by(self._cut.labels) * weighting.counts
        supports = support(ties(rows.X, rows.known, rows.variables)[0], weighting.counts)
        return bool(told @ supports > _TOGETHER * told.sum())

    @cached_property
    def _is_restatement(self) -> bool:
        return restated_category(self._weighed.rows, self._cut.labels, self._weighed.weighting) is not None

    def _drawn(self) -> Iterator[_Draw]:
        for done in range(_MOST_DRAWS):
            if done == len(self._draws):
                self._draws.append(self._next_draw())
            yield self._draws[done]

    def _next_draw(self) -> _Draw:
        """The first is the sample that the search saw."""
        sample, order = self._sample, np.arange(len(self._sample.rows))
        if self._draws:
            order = self._random.permutation(order)
            sample = Sample(sample.rows[order], sample.columns[order], self._random.randint(2**31))
        cut, gaps, surest = replace(self._cut, labels=self._cut.labels[order]), np.zeros(self._k), 0.0
        if (linked := sample.linked) and cut.k > 1:
            strict = Borders(linked, cut.labels, strict=True)
            borders = cut.borders(linked) if cut.is_smooth else strict
            # With many number columns the density is too rough to confirm a dip, so a very deep one counts.
            trusts_dips = not (linked.shows_density or self._weighed.weighting.is_discrete)
            for group in range(cut.k):
                self._pace.tick()
                gaps[self._present[group]] = borders.gap_around(group)
                dip = borders.evidence_around(group) - SURE
                surest = max(surest, strict.evidence_around(group), dip * trusts_dips)
        return _Draw(order, sample.unrounded, gaps, surest / 2)
