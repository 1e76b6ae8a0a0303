"""Each segment's outcome, measured on rows that did not shape the segments."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from data.preparing.outcome import Outcome
from data.preparing.recipe import Floats

from ..arrays import Ints
from .chance import beyond_chance, exact_p, mean_interval, wilson


@dataclass(frozen=True, eq=False)
class Outcomes:
    column: str
    event: str | None
    """The word whose share is measured, or None for a number."""
    guided: bool
    overall: float
    """The mean of all the rows that have an outcome."""
    is_amount: bool
    """Whether no value is negative, so that ratios and shares of the total mean something."""
    counts: Ints
    """(k,) the rows that each mean is measured on."""
    means: Floats
    lows: Floats
    highs: Floats
    """(k,) the 95% interval; NaN where the rows are too few."""
    differs: NDArray[np.bool_]
    """(k,) whether the segment differs from the other rows by more than chance."""
    after_looking: tuple[int, ...] = ()
    """The segments that the user shaped with this outcome on show. Their intervals may flatter."""

    @property
    def ranking(self) -> Ints:
        """The segments from the highest mean down, with the unmeasured last."""
        return np.argsort(-self.means, kind="stable")

    @property
    def lifts(self) -> Floats:
        return self.means / (self.overall or np.nan)

    def may_be_chance(self, cluster: int) -> bool:
        """In a skewed amount, a middling segment's mean can be surely low while its ranks are not."""
        is_far = abs(self.means[cluster] - self.overall) > self.highs[cluster] - self.lows[cluster]
        return not (self.differs[cluster] or (is_far and self.event is None and self.counts[cluster] >= 100))

    def shares_of_total(self, sizes: Ints) -> Floats:
        """Each segment's part of all the events, or of the sum."""
        totals = sizes * self.means
        return totals / ((self.is_amount and np.nansum(totals)) or np.nan)


def measure_outcomes(outcome: Outcome, labels: Ints) -> Outcomes:
    known, k = ~np.isnan(outcome.values), int(labels.max()) + 1
    held_out = known & ~outcome.shaping
    values, groups = outcome.values[held_out], labels[held_out].astype(np.intp) + 1
    with np.errstate(invalid="ignore", divide="ignore"):
        counts, sums = np.bincount(groups, minlength=k + 1), np.bincount(groups, values, k + 1)
        if outcome.event is None:
            lows, highs, p = _of_numbers(values, groups, counts, sums / counts)
        else:
            (lows, highs), p = wilson(sums, counts), exact_p(sums, counts, sums.sum(), len(values))
        means = sums / counts
    return Outcomes(
        outcome.column,
        outcome.event,
        outcome.guides,
        float(outcome.values[known].mean()),
        bool(outcome.values[known].min() >= 0),
        counts[1:],
        means[1:],
        lows[1:],
        highs[1:],
        beyond_chance(p[1:]),
    )


def _of_numbers(values: Floats, groups: Ints, counts: Ints, means: Floats) -> tuple[Floats, Floats, Floats]:
    """Each group's interval, and a p-value that both the means and the ranks must earn.

    On skewed amounts the means alone mislead, as a small segment often misses the few large values.
    """
    lows, highs, p = np.full((3, len(counts)), np.nan)
    residuals = values - means[groups]
    skewness = float(np.nan_to_num(np.mean((residuals / residuals.std()) ** 3)))
    for group in np.flatnonzero(counts > 1):
        own, rest = values[groups == group], values[groups != group]
        lows[group], highs[group] = mean_interval(own, rest, skewness)
        if len(rest) > 1:
            moments = [(each.mean(), each.std(ddof=1), len(each)) for each in (own, rest)]
            welch = stats.ttest_ind_from_stats(*moments[0], *moments[1], equal_var=False)
            p[group] = np.maximum(welch.pvalue, stats.mannwhitneyu(own, rest, method="asymptotic").pvalue)
    return lows, highs, p
