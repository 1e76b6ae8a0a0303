"""Each segment's size and its means against those of all rows, in the table's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from data.recipe import Floats, Rule

from ..arrays import Ints
from .outcomes import Outcomes

_PEEKED_ROWS = 41
"""Of each segment, to find a value that nearly all of its rows have."""


@dataclass(frozen=True, eq=False)
class Within:
    """How the values lie within each segment, which a mean does not tell."""

    spreads: Floats
    """(k,) standard deviations as parts of that of all rows, on the scale that was clustered."""
    usual: Floats
    usual_shares: Floats
    """(k,) a middle value, and the share of the segment's rows that have exactly it."""
    level_shares: Floats
    """(k + 1, levels) for ordered words. The last row is of all rows."""


@dataclass(frozen=True, eq=False)
class Measure:
    """A number column, a column of ordered words, or the share of one level of a category."""

    rule: Rule
    position: int
    """Among the rule's coordinates."""
    means: Floats
    """(k,); NaN for a segment without a value."""
    overall: float
    deviation: float
    contrasts: Floats
    """(k,) distances from the overall mean in standard deviations, on the scale that was clustered."""
    within: Within | None = None
    """None for a category, and in files of the first format."""

    @property
    def name(self) -> str:
        return self.rule.coordinates[self.position]

    def cell(self, cluster: int | None) -> str:
        """A segment's mean, or for None that of all rows. Ordered words give their commonest instead."""
        if self.rule.kind == "ordered" and self.within:
            shares = self.within.level_shares[-1 if cluster is None else cluster]
            return f"{shares.max():.0%} {self.rule.levels[shares.argmax()]}"
        return self.shown(self.overall if cluster is None else self.means[cluster])

    def shown(self, value: float, digits: int = 3) -> str:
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
        decimals = digits - 1 - math.floor(math.log10(self.deviation))
        return f"{value if digits > 2 else round(value, decimals):z,.{max(0, decimals)}f}"


@dataclass(frozen=True, eq=False)
class Summary:
    sizes: Ints
    n_noise: int
    """Rows that were clustered but belong to no segment."""
    measures: tuple[Measure, ...]
    outcomes: Outcomes | None = None

    @property
    def shares(self) -> Floats:
        return self.sizes / (self.sizes.sum() + self.n_noise)

    @cached_property
    def unrepeated(self) -> list[Measure]:
        """The measures, less those that only repeat an earlier one, as a charge repeats its minutes."""
        shapes = np.array(
            [
                np.append(each.contrasts, each.within.spreads if each.within else each.means * np.nan)
                for each in self.measures
            ]
        )
        return [
            measure
            for place, measure in enumerate(self.measures)
            if not (np.abs(shapes[:place] - shapes[place]) < 0.001).all(axis=1).any()
        ]

    def explained(self, measure: Measure) -> float:
        """The share of its variance that lies between the segments."""
        return round(float(self.shares @ measure.contrasts**2), 9)

    def telling(self) -> list[Measure]:
        """The measures, from the one whose variance the segments explain most."""
        return sorted(self.measures, key=lambda measure: -self.explained(measure))


def summarise(frame: pd.DataFrame, rows: Ints, rules: Sequence[Rule], labels: Ints) -> Summary:
    """`labels` number the segments from 0 for these `rows` of the frame, with -1 for noise."""
    groups = labels.astype(np.intp) + 1
    counts = np.bincount(groups)
    places = np.linspace(counts.cumsum()[:-1], counts.cumsum()[1:] - 1, _PEEKED_ROWS, dtype=np.intp, axis=1)
    peeked = np.argsort(groups.astype(np.int16), kind="stable")[places]
    measures = []
    for rule in rules:
        values, known = read_filled(rule, frame, rows), groups
        usual = np.nan_to_num(np.sort(values[peeked])[:, _PEEKED_ROWS // 2])
        if (gaps := np.isnan(values)).any():
            values, known = values[~gaps], groups[~gaps]
        if not len(values):
            continue
        sizes = counts if known is groups else np.bincount(known, minlength=len(counts))
        for position, (own, scaled) in enumerate(
            zip(rule.measures(values), rule.encode(values), strict=True)
        ):
            overall, deviation, shifts = _moments(own, known, sizes)
            _, spread, distances = (
                (0, deviation, shifts)
                if rule.curve == "line" and not rule.bounds
                else _moments(scaled, known, sizes)
            )
            # A segment can be high on a log scale with a mean below the overall one; it is then neither.
            contrasts = np.where(np.sign(distances) == np.sign(shifts), distances / (spread or 1), 0)
            within = None if rule.marked else _within(rule, own, scaled, known, sizes, usual)
            measures.append(Measure(rule, position, overall + shifts, overall, deviation, contrasts, within))
    return Summary(counts[1:], int(counts[0]), tuple(measures))


def read_filled(rule: Rule, frame: pd.DataFrame, rows: Ints) -> Floats:
    values = rule.read(frame[rule.column])
    values = values if len(rows) == len(values) else values[rows]
    return values if rule.fill is None else np.where(np.isnan(values), rule.fill, values)


def _within(rule: Rule, values: Floats, scaled: Floats, groups: Ints, sizes: Ints, usual: Floats) -> Within:
    def means(of: NDArray[Any]) -> Floats:
        return np.bincount(groups, of, len(sizes)) / np.maximum(sizes, 1)

    with np.errstate(invalid="ignore", over="ignore"):
        variances = means((scaled - means(scaled)[groups]) ** 2) / scaled.var()
    levels = [values == level for level in range(1, len(rule.levels) + 1)]
    return Within(
        np.sqrt(np.nan_to_num(variances[1:], nan=1, posinf=1)),
        usual,
        means(values == np.append(0, usual)[groups])[1:],
        np.array([[*means(has)[1:], has.mean()] for has in levels]).reshape(-1, len(sizes)).T,
    )


def _moments(values: Floats, groups: Ints, sizes: Ints) -> tuple[float, float, Floats]:
    """The mean, the standard deviation, and how far each segment's mean is from that mean."""
    centred = values - values[0]
    mean = float(centred.mean())
    centred -= mean
    with np.errstate(invalid="ignore", over="ignore"):
        shifts = (np.bincount(groups, centred, len(sizes)) / sizes)[1:]
        return float(values[0]) + mean, math.sqrt(centred @ centred / len(values)), shifts
