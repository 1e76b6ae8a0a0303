"""For each segment, up to three conditions on the table's own columns that pick out its rows.

A rule is scored by F1: twice the rows of the segment that it catches, over the segment's size plus all that
it catches. Conditions are added one at a time, and each is then fitted anew with the others in place.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms._common import Progress, no_progress
from data.recipe import Floats, Rule
from data.view import sample_rows

from ..arrays import Ints
from .summary import Summary

MOST_CONDITIONS = 3
_OWN_ROWS, _OTHER_ROWS = 1000, 3000
"""A rule is fitted on samples, and its counts are then taken on all rows."""
_COLUMNS, _STARTS, _LISTED_LEVELS = 12, 3, 3
_WORTHWHILE, _ROUNDING = 0.018, 0.008
"""The F1 that a condition or a second bound must add, and the F1 that a rounder number may cost."""
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Condition:
    """A single bound is strict ("over 70"), and a pair of bounds is not ("from 40 to 70")."""

    rule: Rule
    low: float = -math.inf
    high: float = math.inf
    levels: tuple[str, ...] = ()
    negated: bool = False

    @property
    def column(self) -> str:
        return self.rule.column

    def holds(self, values: Floats) -> Mask:
        """For values as `Rule.read` gives them. A gap meets no condition."""
        if self.levels:
            listed = np.isin(values, [self.rule.levels.index(level) + 1 for level in self.levels])
            return (listed != self.negated) & ~np.isnan(values)
        if math.isinf(self.low) or math.isinf(self.high):
            return (self.low < values) & (values < self.high)
        return (self.low <= values) & (values <= self.high)


@dataclass(frozen=True)
class SegmentRule:
    conditions: tuple[Condition, ...]
    caught: int
    """The segment's rows that meet them all."""
    others: int
    """The other clustered rows that do."""


def fit_rules(
    frame: pd.DataFrame, rows: Ints, labels: Ints, summary: Summary, progress: Progress = no_progress
) -> list[SegmentRule]:
    """`labels` are those of these `rows` of the frame."""
    read: dict[Rule, Floats] = {}
    order, found = [measure.rule for measure in summary.measures], []
    for cluster in range(len(summary.sizes)):
        progress(cluster / len(summary.sizes), "Finding rules")
        columns = _promising(summary, cluster)
        read |= {rule: rule.read(frame[rule.column])[rows] for rule in columns if rule not in read}
        own = labels == cluster
        inside, outside = np.flatnonzero(own), np.flatnonzero(~own)
        parts = inside[sample_rows(len(inside), _OWN_ROWS)], outside[sample_rows(len(outside), _OTHER_ROWS)]
        sample = np.concatenate(parts)
        weights = np.where(own[sample], len(inside) / len(parts[0]), len(outside) / max(len(parts[1]), 1))
        conditions = _Search({rule: read[rule][sample] for rule in columns}, own[sample], weights).best()
        met = np.ones(len(rows), dtype=bool)
        for each in conditions:
            met &= each.holds(read[each.rule])
        conditions.sort(key=lambda each: order.index(each.rule))
        found.append(SegmentRule(tuple(conditions), int((met & own).sum()), int((met & ~own).sum())))
    return found


def _promising(summary: Summary, cluster: int) -> list[Rule]:
    """The columns in which the segment lies furthest out or is tightest."""
    scores: dict[Rule, float] = {}
    for each in summary.unrepeated:
        tightness = 1 - each.within.spreads[cluster] if each.within else 0
        score = np.nan_to_num(abs(each.contrasts[cluster]) + max(tightness, 0))
        scores[each.rule] = max(scores.get(each.rule, 0), round(score, 6))
    return sorted(scores, key=lambda rule: -scores[rule])[:_COLUMNS]


class _Search:
    def __init__(self, values: dict[Rule, Floats], own: Mask, weights: Floats) -> None:
        self.values, self.weights, self.own_weights = values, weights, weights * own
        self.size = self.own_weights.sum()
        self.steps = {rule: np.unique(column, return_inverse=True) for rule, column in values.items()}

    def best(self) -> list[Condition]:
        firsts = sorted(self._additions([]), key=lambda each: -self._worth([each]))[:_STARTS]
        conditions = max([[], *(self._grown([first]) for first in firsts)], key=self._worth)
        for _ in range(len(conditions)):
            conditions = [*conditions[1:], self._rounded(conditions[0], conditions[1:])]
        return conditions

    def _met(self, conditions: Sequence[Condition]) -> Mask:
        met = np.ones(len(self.weights), dtype=bool)
        for each in conditions:
            met &= each.holds(self.values[each.rule])
        return met

    def _f1(self, conditions: Sequence[Condition]) -> float:
        met = self._met(conditions)
        return float(2 * (self.own_weights @ met) / (self.size + self.weights @ met))

    def _worth(self, conditions: Sequence[Condition]) -> float:
        pairs = sum(-math.inf < each.low < each.high < math.inf for each in conditions)
        return self._f1(conditions) - _WORTHWHILE * (len(conditions) + pairs)

    def _grown(self, conditions: list[Condition]) -> list[Condition]:
        """Add, drop or replace a condition for as long as that helps."""
        while True:
            rests = [[other for other in conditions if other is not each] for each in conditions]
            bases = rests + [conditions] * (len(conditions) < MOST_CONDITIONS)
            tried = [
                [*base, added] for base in bases for added in self._additions(base, self._f1(conditions))
            ]
            better = max([*rests, *tried], key=self._worth, default=conditions)
            if self._worth(better) < self._worth(conditions) + 1e-4:
                return conditions
            conditions = better

    def _additions(self, conditions: Sequence[Condition], aim: float | None = None) -> Iterator[Condition]:
        """The best conditions on each unused column.

        F1 exceeds `aim` by the most where the rows caught add up to the most, if each of the segment's counts
        2 - aim and each other -aim (Dinkelbach's method). A running sum finds that stretch of a column.
        """
        met = self._met(conditions)
        # The first condition aims low, so that it keeps the segment whole for the next to trim.
        gains = met * (2 * self.own_weights - (self._f1([]) if aim is None else aim) * self.weights)
        for rule, (steps, places) in self.steps.items():
            if any(each.rule is rule for each in conditions):
                continue
            kept = ~np.isnan(steps) & (np.bincount(places, met, len(steps)) > 0)
            steps, sums = steps[kept], np.bincount(places, gains, len(steps))[kept]
            if len(steps) > 1:
                yield from (_choices if rule.kind == "category" else _stretches)(
                    rule, steps, sums.astype(float)
                )

    def _rounded(self, condition: Condition, rest: Sequence[Condition]) -> Condition:
        """With the roundest bounds that do nearly as well."""
        if condition.levels or condition.low == condition.high:
            return condition
        steps = self.steps[condition.rule][0]
        # A step that is large for the column would lead far from the segment, unless it is a count's own.
        coarsest = max(0.7 * float(np.nanstd(self.values[condition.rule])), float(not np.nansum(steps % 1)))
        for side in ("low", "high"):
            least, bound = self._f1([*rest, condition]) - _ROUNDING, getattr(condition, side)
            changes: list[dict[str, Any]] = [{side: number} for number in _round_numbers(bound, coarsest)]
            tried = (replace(condition, **change) for change in changes)
            condition = next((each for each in tried if self._f1([*rest, each]) >= least), condition)
        return condition


def _stretches(rule: Rule, steps: Floats, gains: Floats) -> Iterator[Condition]:
    """The best run of ascending values: from the lowest, to the highest, and anywhere."""
    running, end = np.concatenate([[0], gains.cumsum()]), len(steps)
    stop = 1 + int((running[1:] - np.minimum.accumulate(running[:-1])).argmax())
    runs = (
        (0, 1 + running[1:end].argmax()),
        (1 + running[1:end].argmin(), end),
        (running[:stop].argmin(), stop),
    )
    for start, stop in dict.fromkeys((int(start), int(stop)) for start, stop in runs):
        if (start, stop) == (0, end):
            continue
        if rule.levels:
            levels = rule.levels[int(steps[start]) - 1 : int(steps[stop - 1])]
            yield Condition(rule, levels=levels)
        elif stop - start == 1 and steps[start] == round(steps[start]) and end <= 100:
            yield Condition(rule, steps[start], steps[start])
        else:
            low = (steps[start - 1] + steps[start]) / 2 if start else -math.inf
            yield Condition(rule, low, (steps[stop - 1] + steps[stop]) / 2 if stop < end else math.inf)


def _choices(rule: Rule, steps: Floats, gains: Floats) -> Iterator[Condition]:
    """A few levels to have, and a few not to have."""
    for negated in (False, True)[: 1 + (len(rule.levels) > 2)]:
        signed = -gains if negated else gains
        best = np.argsort(-signed, kind="stable")[: min(_LISTED_LEVELS, (signed > 0).sum())]
        if 0 < len(best) <= len(rule.levels) / 2 + 0.5:
            yield Condition(
                rule, levels=tuple(rule.levels[int(at) - 1] for at in np.sort(steps[best])), negated=negated
            )


def _round_numbers(number: float, coarsest: float) -> Iterator[float]:
    """Its neighbours on ever finer scales, of 1 and 5 times a power of ten, the nearer one first."""
    if math.isinf(number) or not coarsest:
        return
    top = math.ceil(math.log10(coarsest))
    for power in range(top, top - 10, -1):
        for step in (each for each in (10.0**power, 10.0**power / 2) if each <= coarsest):
            below = math.floor(number / step) * step
            yield from sorted(
                (float(f"{each:.12g}") for each in (below, below + step)), key=lambda each: abs(each - number)
            )
