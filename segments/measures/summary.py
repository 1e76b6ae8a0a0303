"""Each segment's size, its values in every column against those of all rows, and what sets it apart.

Only measured values count here, never those that were filled in.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from algorithms.classifiers import FEWEST_ROWS
from data.absurd import is_absurd
from data.preparing.recipe import Floats, Rule

from ..arrays import Ints
from .attributes import CIRCLES, Attribute, Values
from .distributions import Distribution
from .groups import Groups
from .outcomes import Outcomes
from .traits import Trait, traits_of


@dataclass(frozen=True, eq=False)
class Measure:
    """The mean of one clustered coordinate: of a number, or the share of one level of a category."""

    rule: Rule
    position: int
    """Among the rule's coordinates."""
    means: Floats
    """(k,); NaN for a segment without a value."""
    overall: float
    deviation: float

    @property
    def name(self) -> str:
        return self.rule.coordinates[self.position]

    def shown(self, value: float) -> str:
        """With as many digits as the column's spread makes meaningful."""
        if math.isnan(value):
            return "–"
        if self.rule.kind == "category":
            return f"{value:z.0%}"
        if self.rule.kind == "ordered":
            return f"{value:.1f}"
        if not 1e-4 < self.deviation < 1e9:
            return f"{value:z.3g}"
        if self.deviation >= 1e6:
            return f"{value / 1e6:z,.2f}M"
        return f"{value:z,.{max(0, 2 - math.floor(math.log10(self.deviation)))}f}"


@dataclass(frozen=True, eq=False)
class AttributeSummary:
    """Arrays with k + 1 rows end with the baseline. NaN stands where a segment has no value."""

    attribute: Attribute
    counts: Ints
    """(k + 1,) the rows that have a value."""
    separation: Floats
    """(k,) as `Distribution.separation`."""
    contrasts: Floats
    """(k, levels), or (k, 1) for numbers: standard deviations from all rows, of the ranks for numbers."""
    shares: Floats
    """(k + 1, levels), or (k + 1, 1) for numbers: the share that have exactly the median."""
    means: Floats | None = None
    medians: Floats | None = None
    """(k + 1,) for numbers. Older saved files have no medians."""

    @property
    def middles(self) -> Floats:
        middles = self.means if self.medians is None else self.medians
        assert middles is not None, "Levels have only shares."
        return middles


@dataclass(frozen=True, eq=False)
class Summary:
    sizes: Ints
    n_noise: int
    """Rows that were clustered but belong to no segment."""
    measures: tuple[Measure, ...]
    columns: tuple[AttributeSummary, ...]
    """Clustered or not, in the table's order."""
    traits: tuple[tuple[Trait, ...], ...]
    outcomes: Outcomes | None = None

    @property
    def shares(self) -> Floats:
        return self.sizes / (self.sizes.sum() + self.n_noise)

    def separation(self, column: AttributeSummary) -> float:
        """How well it tells all the segments apart."""
        return round(float(self.shares @ column.separation), 9)

    def telling(self, clustered: bool | None = None) -> list[AttributeSummary]:
        """The most telling first. The outcome is not among them, since it has figures of its own."""
        columns = [
            each
            for each in self.columns
            if each.attribute.role != "outcome" and clustered in (None, each.attribute.role == "clustered")
        ]
        return sorted(columns, key=lambda each: -self.separation(each))

    def to_save(self) -> "Summary":
        """Without what rests on fewer than five values, and with medians as round as they are shown.

        A segment of fewer than five rows keeps its clustered columns, which its model holds in any case.
        """
        is_small = self.sizes < FEWEST_ROWS

        def hidden(counts: Ints, attribute: Attribute) -> np.ndarray:
            is_told = np.append(is_small, is_small.all()) & (attribute.role == "clustered")
            return (counts < FEWEST_ROWS) & ~is_told

        masks = {each.attribute: hidden(each.counts, each.attribute) for each in self.columns}
        by_column = {attribute.column: mask for attribute, mask in reversed(masks.items())}
        measures = []
        for measure in self.measures:
            mask = by_column.get(measure.rule.column, np.zeros(len(self.sizes) + 1, dtype=bool))
            means = np.where(_with_one_more(mask[:-1], self.sizes), np.nan, measure.means)
            measures.append(replace(measure, means=means))
        return replace(
            self,
            measures=tuple(measures),
            columns=tuple(
                _blanked(each, masks[each.attribute])
                for each in self.columns
                if not masks[each.attribute][-1]
            ),
            traits=tuple(
                tuple(_rounded(each) for each in own if not masks[each.condition.attribute][cluster])
                for cluster, own in enumerate(self.traits)
            ),
        )


def _with_one_more(hidden: np.ndarray, sizes: Ints) -> np.ndarray:
    """One hidden mean could be worked out from the others and the overall mean."""
    if hidden.sum() != 1 or len(hidden) < 2:
        return hidden
    return hidden | (np.arange(len(hidden)) == np.where(hidden, np.inf, sizes).argmin())


def _blanked(column: AttributeSummary, hidden: np.ndarray) -> AttributeSummary:
    attribute, medians = column.attribute, column.medians
    if medians is not None:
        medians = np.where(hidden, np.nan, [_round(attribute, each) for each in medians])
    return replace(
        column,
        contrasts=np.where(hidden[:-1, None], 0, column.contrasts).round(3),
        separation=np.where(hidden[:-1], 0, column.separation),
        shares=np.where(hidden[:, None], np.nan, column.shares),
        means=column.means if medians is None else None,
        medians=medians,
    )


def _rounded(trait: Trait) -> Trait:
    if trait.middle is None or trait.baseline_middle is None:
        return trait
    # The bounds behind a word are medians and quantiles, which are single rows' values.
    attribute, condition = trait.condition.attribute, replace(trait.condition, low=None, high=None)
    middle, baseline = _round(attribute, trait.middle), _round(attribute, trait.baseline_middle)
    return replace(trait, condition=condition, middle=middle, baseline_middle=baseline)


def _round(attribute: Attribute, value: float) -> float:
    return value if math.isnan(value) else round(float(value), attribute.decimals(value))


def summarise(
    frame: pd.DataFrame, rules: Sequence[Rule], values: Sequence[Values], groups: Groups
) -> Summary:
    distributions = [Distribution(each, groups) for each in values]
    traits = traits_of(values, distributions, groups)
    in_traits = {trait.condition.attribute for own in traits for trait in own}
    # The weekday, month and hour of every date would bury the columns that tell something.
    columns = tuple(
        summarise_attribute(each, distribution)
        for each, distribution in zip(values, distributions, strict=True)
        if each.attribute.kind not in CIRCLES
        or not each.attribute.part
        or each.attribute.role == "clustered"
        or each.attribute in in_traits
    )
    measures = tuple(_measures(frame, rules, groups))
    return Summary(groups.sizes[:-1], int(groups.sizes[-1]), measures, columns, traits)


def _measures(frame: pd.DataFrame, rules: Sequence[Rule], groups: Groups) -> Iterator[Measure]:
    for rule in rules:
        read = rule.read(frame[rule.column])
        parts = [_known(read[rows]) for rows in groups.members]
        for position, own in enumerate(zip(*(rule.measures(part) for part in parts), strict=True)):
            sane = own if rule.levels else without_absurd(own)
            whole = np.concatenate(sane)
            centre = float(whole[0]) if len(whole) else 0.0
            overall, deviation = (centre + (whole - centre).mean(), whole.std()) if len(whole) else (0.0, 0.0)
            means = np.array([_mean(part) for part in sane[:-1]])
            if len(rule.marked) > 1:  # Each level's measure would else be saved with all the levels.
                level = Rule(rule.column, "category", (rule.marked[position],))
                yield Measure(level, 0, means, float(overall), float(deviation))
            else:
                yield Measure(rule, position, means, float(overall), float(deviation))


def without_absurd(parts: Sequence[Floats]) -> list[Floats]:
    """Each group's numbers, less the few that would ruin its mean. A group made of such keeps them."""
    if not (absurd := is_absurd(np.concatenate(parts))).any():
        return list(parts)
    flags = np.split(absurd, np.cumsum([len(part) for part in parts[:-1]], dtype=np.intp))
    kept = [part[~is_out] for part, is_out in zip(parts, flags, strict=True)]
    return [sane if 2 * len(sane) > len(part) else part for sane, part in zip(kept, parts, strict=True)]


def summarise_attribute(values: Values, distribution: Distribution) -> AttributeSummary:
    attribute, groups = values.attribute, distribution.groups
    parts = [_known(values.numbers[rows]) for rows in (*groups.members[:-1], groups.baseline)]
    counts = np.array([len(part) for part in parts])
    if attribute.levels:
        cells = np.array(
            [np.bincount(part.astype(np.intp), minlength=len(attribute.levels)) for part in parts]
        )
        shares = cells / np.where(counts, counts, np.nan)[:, None]
        deviations = np.sqrt(shares[-1] * (1 - shares[-1]))
        contrasts = np.nan_to_num((shares[:-1] - shares[-1]) / np.where(deviations, deviations, np.nan))
        return AttributeSummary(attribute, counts, distribution.separation, contrasts, shares)
    medians = np.array([np.median(part) if len(part) else np.nan for part in parts])
    ties = np.array([_mean(part == median) for part, median in zip(parts, medians, strict=True)])
    means = np.array([_mean(part) for part in (*without_absurd(parts[:-1]), *without_absurd(parts[-1:]))])
    contrasts = distribution.contrasts()[:, None]
    return AttributeSummary(
        attribute, counts, distribution.separation, contrasts, ties[:, None], means, medians
    )


def _known(numbers: Floats) -> Floats:
    is_missing = np.isnan(numbers)
    return numbers[~is_missing] if is_missing.any() else numbers


def _mean(numbers: np.ndarray) -> float:
    return float(numbers.mean()) if len(numbers) else math.nan
