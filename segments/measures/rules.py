"""For a group of rows, up to three conditions on the table's own columns that pick them out.

A rule is scored by F1: twice the rows of the group that it catches, over the group's size plus all that it
catches. Conditions are added one at a time, and each is then fitted anew with the others in place.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.progress import Progress, no_progress
from data.preparing.recipe import Floats
from data.view import sample_rows

from ..arrays import Mask
from .attributes import CIRCLES, NAMING, OTHER, Attribute, Condition, Values
from .claims import best_arc, best_runs
from .distributions import Distribution, on_the_calendar
from .groups import Groups

MOST_CONDITIONS = 3
_OWN_ROWS, _OTHER_ROWS = 1000, 3000
"""A rule is fitted on samples, and its counts are then taken on all rows."""
_COLUMNS, _STARTS, _LISTED_LEVELS = 12, 3, 3
_WORTHWHILE, _ROUNDING = 0.018, 0.008
"""The F1 that a condition or a second bound must add, and the F1 that a rounder number may cost."""
_LEAST_CAUGHT, _LEAST_RIGHT, _MOST_OTHERS = 2 / 3, 2 / 3, 0.25
"""A good rule's share of its group, of that group among all it catches, and of the other rows."""


@dataclass(frozen=True)
class SegmentRule:
    conditions: tuple[Condition, ...]
    caught: int
    """The group's rows that meet them all."""
    others: int
    """The other rows that do."""


def fit_rules(
    values: Sequence[Values], groups: Groups, progress: Progress = no_progress
) -> list[SegmentRule | None]:
    """None where no short rule is good. Columns that were not clustered are tried only then."""
    separations = {each: Distribution(each, groups).separation for each in values}
    found = []
    for group in range(groups.k):
        progress(group / groups.k, "Finding rules")
        ranked = sorted(values, key=lambda each: -separations[each][group])
        clustered = [each for each in ranked if each.attribute.role == "clustered"]
        usable = [each for each in ranked if each.attribute.role in NAMING]
        rule = fit_rule(clustered, groups, group)
        if rule is None and usable[:_COLUMNS] != clustered[:_COLUMNS]:
            rule = fit_rule(usable, groups, group)
        found.append(rule and _in_order(rule, values))
    return found


def _in_order(rule: SegmentRule, values: Sequence[Values]) -> SegmentRule:
    order = [each.attribute for each in values]
    return replace(rule, conditions=tuple(sorted(rule.conditions, key=lambda at: order.index(at.attribute))))


def fit_rule(ranked: Sequence[Values], groups: Groups, group: int) -> SegmentRule | None:
    """From the first few of these attributes."""
    inside, outside = groups.members[group], groups.others(group)
    if not len(outside):
        return None
    numbers = {each.attribute: each.numbers for each in ranked[:_COLUMNS]}
    own, others = inside[sample_rows(len(inside), _OWN_ROWS)], outside[sample_rows(len(outside), _OTHER_ROWS)]
    sample = np.concatenate([own, others])
    is_own = np.arange(len(sample)) < len(own)
    # The others weigh at least as much as the group, or else a large group's best rule would take every row.
    weights = np.where(is_own, len(inside) / len(own), max(len(inside), len(outside)) / len(others))
    sampled = {attribute: column[sample].astype(np.float64) for attribute, column in numbers.items()}
    if not (conditions := _Search(sampled, is_own, weights).best()):
        return None
    met = np.logical_and.reduce([each.holds(numbers[each.attribute]) for each in conditions])
    caught, n_others = int(met[inside].sum()), int(met[outside].sum())
    is_good = caught >= max(_LEAST_CAUGHT * len(inside), _LEAST_RIGHT * (caught + n_others))
    if not is_good or n_others > _MOST_OTHERS * len(outside):
        return None
    return SegmentRule(tuple(conditions), caught, n_others)


class _Search:
    def __init__(self, values: dict[Attribute, Floats], own: Mask, weights: Floats) -> None:
        self.values, self.weights, self.own_weights = values, weights, weights * own
        self.size = self.own_weights.sum()
        self.steps = {each: np.unique(column, return_inverse=True) for each, column in values.items()}
        self._holding: dict[Condition, Mask] = {}

    def best(self) -> list[Condition]:
        firsts = sorted(self._additions([]), key=lambda each: -self._worth([each]))[:_STARTS]
        conditions = max([[], *(self._grown([first]) for first in firsts)], key=self._worth)
        for _ in range(len(conditions)):
            conditions = [*conditions[1:], self._rounded(conditions[0], conditions[1:])]
        return conditions

    def _met(self, conditions: Sequence[Condition]) -> Mask:
        met = np.ones(len(self.weights), dtype=bool)
        for each in conditions:
            if each not in self._holding:
                self._holding[each] = each.holds(self.values[each.attribute])
            met &= self._holding[each]
        return met

    def _f1(self, conditions: Sequence[Condition]) -> float:
        met = self._met(conditions).astype(np.float64)
        return float(2 * (self.own_weights @ met) / (self.size + self.weights @ met))

    def _worth(self, conditions: Sequence[Condition]) -> float:
        pairs = sum(None not in (each.low, each.high) and not each.is_exact for each in conditions)
        listed = sum(len(each.levels) for each in conditions if each.attribute.kind == "category")
        return self._f1(conditions) - _WORTHWHILE * (len(conditions) + pairs + listed / 10)

    def _grown(self, conditions: list[Condition]) -> list[Condition]:
        """Add, drop or replace a condition for as long as that helps."""
        while True:
            rests = [[other for other in conditions if other is not each] for each in conditions]
            bases = [*rests, conditions] if len(conditions) < MOST_CONDITIONS else rests
            tried = [
                [*base, added] for base in bases for added in self._additions(base, self._f1(conditions))
            ]
            better = max([*rests, *tried], key=self._worth, default=conditions)
            if self._worth(better) < self._worth(conditions) + 1e-4:
                return conditions
            conditions = better

    def _additions(self, conditions: Sequence[Condition], aim: float | None = None) -> Iterator[Condition]:
        """The best conditions on each unused attribute.

        F1 exceeds `aim` by the most where the rows caught add up to the most, if each of the group's counts
        2 - aim and each other -aim (Dinkelbach's method). A running sum finds that stretch of a column.
        """
        met = self._met(conditions)
        # The first condition aims low, so that it keeps the group whole for the next to trim.
        gains = met * (2 * self.own_weights - (self._f1([]) if aim is None else aim) * self.weights)
        for attribute, (steps, places) in self.steps.items():
            if any(each.attribute == attribute for each in conditions):
                continue
            kept = ~np.isnan(steps) & (np.bincount(places, met, len(steps)) > 0)
            steps, sums = steps[kept], np.bincount(places, gains, len(steps))[kept].astype(np.float64)
            if len(steps) < 2:
                continue
            if attribute.kind in CIRCLES:
                start, length = best_arc(
                    np.bincount(steps.astype(np.intp), sums, len(attribute.levels)).astype(np.float64)
                )
                yield Condition(attribute, levels=(attribute.levels * 2)[start : start + length])
            elif attribute.levels and attribute.kind != "ordered":
                yield from _choices(attribute, steps, sums)
            else:
                yield from _stretches(attribute, steps, sums)

    def _rounded(self, condition: Condition, rest: Sequence[Condition]) -> Condition:
        """With the roundest bounds that do nearly as well."""
        if condition.levels or condition.is_exact:
            return condition
        attribute = condition.attribute
        # A step that is large for the column would lead far from the group, unless it is a count's own.
        coarsest = (
            1.0 if attribute.kind in ("date", "year") else max(0.7 * attribute.spread, attribute.is_whole)
        )
        for side in ("low", "high"):
            if (bound := getattr(condition, side)) is None:
                continue
            exact = self._f1([*rest, condition])
            least = exact - min(_ROUNDING, 1 - exact + 1e-9)  # A rule that is exact stays so.
            numbers = list(_round_numbers(bound, coarsest))
            if attribute.kind == "date":
                numbers = [float(on_the_calendar(np.array([bound]), unit)[0]) for unit in "YM"] + numbers
            changes: list[dict[str, Any]] = [{side: number} for number in numbers]
            tried = (replace(condition, **change) for change in changes)
            condition = next((each for each in tried if self._f1([*rest, each]) >= least), condition)
        return condition


def _stretches(attribute: Attribute, steps: Floats, gains: Floats) -> Iterator[Condition]:
    end = len(steps)
    for start, stop in best_runs(gains):
        if attribute.levels:
            yield Condition(attribute, levels=attribute.levels[int(steps[start]) : int(steps[stop - 1]) + 1])
        elif stop - start == 1 and steps[start] == round(steps[start]):
            yield Condition(attribute, float(steps[start]), float(steps[start]))
        else:
            low = float(steps[start - 1] + steps[start]) / 2 if start else None
            yield Condition(attribute, low, float(steps[stop - 1] + steps[stop]) / 2 if stop < end else None)


def _choices(attribute: Attribute, steps: Floats, gains: Floats) -> Iterator[Condition]:
    """A few levels to have, and a few not to have."""
    levels = attribute.levels
    gains = np.where(np.array(levels)[steps.astype(np.intp)] == OTHER, 0, gains)
    for negated in (False, True) if len(levels) > 3 else (False,):
        signed = -gains if negated else gains
        best = np.argsort(-signed, kind="stable")[: min(_LISTED_LEVELS, (signed > 0).sum())]
        listed = tuple(levels[int(at)] for at in np.sort(steps[best]))
        is_riddle = {"yes", "no"} <= {each.casefold() for each in listed}
        if 0 < len(listed) <= (len(levels) + 1) // 2 and not is_riddle:
            yield Condition(attribute, levels=listed, negated=negated)


def _round_numbers(number: float, coarsest: float) -> Iterator[float]:
    """Its neighbours on ever finer scales, of 1 and 5 times a power of ten, the nearer one first."""
    if not coarsest:
        return
    top = math.ceil(math.log10(coarsest))
    for power in range(top, top - 10, -1):
        for step in (each for each in (10.0**power, 10.0**power / 2) if each <= coarsest):
            below = math.floor(number / step) * step
            yield from sorted(
                (float(f"{each:.12g}") for each in (below, below + step)), key=lambda each: abs(each - number)
            )
