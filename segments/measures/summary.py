"""Each segment's size and its means against those of all rows, in the table's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from data.recipe import Floats, Rule

from ..arrays import Ints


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
class Summary:
    sizes: Ints
    n_noise: int
    """Rows that were clustered but belong to no segment."""
    measures: tuple[Measure, ...]

    @property
    def shares(self) -> Floats:
        return self.sizes / (self.sizes.sum() + self.n_noise)

    def telling(self) -> list[Measure]:
        """The measures, from the one whose variance the segments explain most."""
        return sorted(self.measures, key=lambda measure: -round(float(self.shares @ measure.contrasts**2), 9))


def summarise(frame: pd.DataFrame, rows: Ints, rules: Sequence[Rule], labels: Ints) -> Summary:
    """`labels` number the segments from 0 for these `rows` of the frame, with -1 for noise."""
    groups = labels.astype(np.intp) + 1
    counts = np.bincount(groups)
    measures = []
    for rule in rules:
        values, known = read_filled(rule, frame, rows), groups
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
                (0, deviation, shifts) if rule.curve == "line" else _moments(scaled, known, sizes)
            )
            # A segment can be high on a log scale with a mean below the overall one; it is then neither.
            contrasts = np.where(np.sign(distances) == np.sign(shifts), distances / (spread or 1), 0)
            measures.append(Measure(rule, position, overall + shifts, overall, deviation, contrasts))
    return Summary(counts[1:], int(counts[0]), tuple(measures))


def read_filled(rule: Rule, frame: pd.DataFrame, rows: Ints) -> Floats:
    values = rule.read(frame[rule.column])
    values = values if len(rows) == len(values) else values[rows]
    return values if rule.fill is None else np.where(np.isnan(values), rule.fill, values)


def _moments(values: Floats, groups: Ints, sizes: Ints) -> tuple[float, float, Floats]:
    """The mean, the standard deviation, and how far each segment's mean is from that mean."""
    centred = values - values[0]
    mean = float(centred.mean())
    centred -= mean
    with np.errstate(invalid="ignore", over="ignore"):
        shifts = (np.bincount(groups, centred, len(sizes)) / sizes)[1:]
        return float(values[0]) + mean, math.sqrt(centred @ centred / len(values)), shifts
