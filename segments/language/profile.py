"""The numbers of a profile as text: a median or a share for each segment, and for all rows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from data.preparing.outcome import is_yes
from data.preparing.recipe import Floats

from ..measures.attributes import CIRCLES, OTHER, PLACES, Attribute, Condition
from ..measures.claims import best_arc
from ..measures.summary import AttributeSummary, Summary
from .headings import brief, readable
from .text import cut, opening, percent
from .values import arc, level, levels_listed, number

_LEVELS_SHOWN = 6
_WORTH_SHOWING = 0.15
"""The separation from which a column that gives a segment no trait is part of its profile."""


@dataclass(frozen=True, eq=False)
class Statistic:
    """The middle value of an attribute of numbers, or the share of some levels."""

    column: AttributeSummary
    positions: tuple[int, ...] = ()
    """Among the levels."""

    @property
    def attribute(self) -> Attribute:
        return self.column.attribute

    @property
    def levels(self) -> tuple[str, ...]:
        return tuple(self.attribute.levels[at] for at in self.positions)

    @property
    def words(self) -> str:
        """Its levels as in a sentence, such as "weekends"."""
        condition = Condition(self.attribute, levels=self.levels)
        return arc(condition) if self.attribute.kind in CIRCLES else levels_listed(condition)

    @property
    def name(self) -> str:
        """As in the table, such as "Region: North"."""
        attribute = self.attribute
        if not attribute.levels or attribute.kind == "tag":
            return attribute.name
        return f"{attribute.name}: {self.words if self.positions[1:] else self.levels[0]}"

    @property
    def title(self) -> str:
        attribute, column = self.attribute, self.attribute.column
        heading = opening(readable(column) if len(column) <= 44 else brief([column])[column])
        if attribute.kind == "tag":
            return f"{heading}: {level(attribute.part, 28)}"
        return heading if not self.positions or self.words == "yes" else f"{heading}: {cut(self.words, 36)}"

    @property
    def values(self) -> Floats:
        """(k + 1,)"""
        return self.column.shares[:, self.positions].sum(axis=1) if self.positions else self.column.middles

    @property
    def contrasts(self) -> Floats:
        """(k,) as `AttributeSummary.contrasts`."""
        if len(self.positions) <= 1:
            return self.column.contrasts[:, sum(self.positions)]
        shares = self.values
        return np.nan_to_num(shares[:-1] - shares[-1]) / (
            math.sqrt(max(shares[-1] * (1 - shares[-1]), 0)) or 1
        )

    def cell_lines(self, cluster: int | None) -> list[str]:
        """For None, of all rows. Where a median of 0 would hide the differences, it comes with its share."""
        at = -1 if cluster is None else cluster
        if math.isnan(value := float(self.values[at])):
            return ["–"]
        if self.positions:
            return [percent(value)]
        ties, text = self.column.shares[at, 0], number(self.attribute, value)
        is_floor = value == self.values[-1] == 0 and 0.5 < ties < 0.995 and self.column.counts[at] > 5
        return [text, f"for {percent(ties)}"] if is_floor else [text]

    def cell(self, cluster: int | None) -> str:
        return " ".join(self.cell_lines(cluster))

    def against_all(self, cluster: int) -> str:
        """Where the medians are equal, as of small counts, the means tell the difference."""
        own, usual = self.cell(cluster), self.cell(None)
        if self.attribute.kind == "date":
            return own
        if (
            own == usual
            and self.attribute.kind == "number"
            and self.attribute.is_whole
            and self.column.means is not None
        ):
            return f"mean {self.column.means[cluster]:z,.1f} vs {self.column.means[-1]:z,.1f}"
        return f"{own} vs {usual}"


def statistics_of(columns: Iterable[AttributeSummary], most_levels: int = _LEVELS_SHOWN) -> list[Statistic]:
    """One for numbers or for two levels, and else one for each of the levels that differ most."""
    found = []
    for column in columns:
        n_levels = len(column.attribute.levels)
        if n_levels <= 2:
            found.append(Statistic(column, (n_levels - 1,) if n_levels else ()))
            continue
        width = 6 if column.attribute.kind == "hour" else 1
        parts = [Statistic(column, tuple(range(at, at + width))) for at in range(0, n_levels, width)]
        parts = [each for each in parts if each.levels != (OTHER,)]
        spans = np.array([np.ptp(np.nan_to_num(each.values)) for each in parts])
        found += [parts[at] for at in np.sort(np.argsort(-spans, kind="stable")[:most_levels])]
    return found


def telling_statistic(
    column: AttributeSummary, cluster: int, condition: Condition | None = None
) -> Statistic:
    """The one that bears out a segment's trait, or else in which the segment differs most."""
    levels = column.attribute.levels
    answers = [each.casefold() for each in levels]
    if len(levels) <= 2:
        return statistics_of([column])[0]
    if {"yes", "no"} <= set(answers) and not (condition and condition.negated):
        return Statistic(column, (answers.index("yes"),))  # The other levels are kinds of no.
    if condition and condition.levels:
        return Statistic(column, tuple(map(levels.index, condition.levels)))
    excess = np.nan_to_num(column.shares[cluster] - column.shares[-1])
    if column.attribute.kind in CIRCLES:
        start, length = best_arc(excess)
        return Statistic(column, tuple(at % len(levels) for at in range(start, start + length)))
    return Statistic(column, (int(np.where(np.array(levels) == OTHER, -1, excess).argmax()),))


def _behind_traits(summary: Summary, cluster: int) -> list[Statistic]:
    """Degrees tell a reader little, so they are left to the map unless they name the segment."""
    columns = {each.attribute: each for each in summary.columns}
    return [
        telling_statistic(columns[trait.condition.attribute], cluster, trait.condition)
        for trait in summary.traits[cluster]
        if trait.in_name or trait.condition.attribute.kind not in PLACES
    ]


def possible_outcome(summary: Summary) -> list[Statistic]:
    """That of the first column that looks like an outcome, if there is one."""
    for column in (each for each in summary.columns if each.attribute.role == "possible outcome"):
        levels = column.attribute.levels
        if len(levels) == 2 and not is_yes(levels[1]):  # Of two words the rarer counts, as in an outcome.
            return [Statistic(column, (int(column.shares[-1].argmin()),))]
        return statistics_of([column], 1)[:1]
    return []


def _different(statistics: Iterable[Statistic], most: int) -> list[Statistic]:
    """The first few. One that has the shares of an earlier one, as a repeated level has, is passed over."""
    found: dict[object, Statistic] = {}
    for each in statistics:
        is_telling = each.positions and 0 < each.values[-1] < 1
        found.setdefault(each.values.round(6).tobytes() if is_telling else each.name, each)
    return list(found.values())[:most]


def main_statistics(summary: Summary, most: int) -> list[Statistic]:
    """Those behind each segment's name and other traits in turn, and then the most telling of the rest."""
    behind = [_behind_traits(summary, cluster) for cluster in range(len(summary.sizes))]
    wanted = [each for rank in zip_longest(*behind) for each in rank if each]
    wanted = [*possible_outcome(summary), *wanted]
    rest = [each for each in summary.telling(clustered=True) if each.attribute.kind not in PLACES]
    shown = {each.column for each in wanted}
    wanted += statistics_of([each for each in rest if each not in shown][:most], 1)
    order = sorted(summary.telling(), key=lambda each: each.attribute.role == "possible outcome")
    return sorted(_different(wanted, most), key=lambda each: (order.index(each.column), each.positions))


def own_statistics(summary: Summary, cluster: int, most: int) -> list[Statistic]:
    """Those behind one segment's traits, and then others in which it lies far out."""
    found = _behind_traits(summary, cluster)
    found += [
        each for each in possible_outcome(summary) if all(own.column is not each.column for own in found)
    ]
    for column in sorted(summary.telling(), key=lambda each: -each.separation[cluster])[: 3 * most]:
        is_needed = len(found) < 3 and column.attribute.role == "clustered"
        is_new = all(each.column is not column for each in found) and column.attribute.kind not in PLACES
        if is_new and (is_needed or column.separation[cluster] >= _WORTH_SHOWING):
            each = telling_statistic(column, cluster)
            # A column of many levels may differ as a whole, and in no level by much.
            if is_needed or not each.positions or abs(each.values[cluster] - each.values[-1]) >= 0.1:
                found.append(each)
    return _different((each for each in found if not np.isnan(each.values[cluster])), most)


def statistics_note(statistics: Iterable[Statistic]) -> str:
    """What the cells are."""
    statistics = list(statistics)
    numbers = [each for each in statistics if not each.positions]
    if not numbers:
        return "Shares of the rows"
    middles = "Means" if numbers[0].column.medians is None else "Medians"
    shares = ", and shares of the rows" if len(numbers) < len(statistics) else ""
    return f"{middles}, in the table's own units{shares}"
