"""Intervals, and tests of whether a difference exceeds chance."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from data.preparing.recipe import Floats

CHANCE = 0.01
"""At most this share of tables with no real difference show one, in any segment or column."""


def wilson(hits: ArrayLike, counts: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% interval of each share, which holds even for none or all; NaN without rows."""

    def interval(hit: float, count: float) -> tuple[float, float]:
        if not count:
            return np.nan, np.nan
        low, high = stats.binomtest(int(hit), int(count)).proportion_ci(method="wilson")
        return low, high

    lows, highs = np.vectorize(interval, otypes=[float, float])(hits, counts)
    return lows, highs


def mean_interval(values: Floats, others: Floats, skewness: float) -> tuple[float, float]:
    """The 95% interval of a mean: Student's, with the side of the long tail widened as by Hall (1992).

    A few rows understate their own skewness, so it is given. Rows that are all equal may have missed up to
    three of the `others` that lie to either side (the rule of three).
    """
    n, mean = len(values), float(values.mean())
    if not np.ptp(values):
        sides = others[others < values[0]], others[others > values[0]]
        low, high = (mean + min(3 / n, 1) * (side.mean() - mean) if len(side) else mean for side in sides)
        return low, high
    quantile, error = stats.t.isf(0.025, n - 1), stats.sem(values)
    a = abs(skewness) / (3 * np.sqrt(n))
    widened = max((1 - np.cbrt(1 - 3 * a * (quantile + a / 2))) / a, quantile) if a > 1e-6 else quantile
    below, above = (quantile, widened) if skewness > 0 else (widened, quantile)
    return mean - error * below, mean + error * above


def exact_p(hits: ArrayLike, counts: ArrayLike, all_hits: ArrayLike, all_counts: ArrayLike) -> Floats:
    """Fisher's exact test of some rows' share against that of the rest."""

    def test(hit: float, count: float, all_hit: float, all_count: float) -> float:
        own = np.array([hit, count - hit], dtype=int)
        return float(
            stats.fisher_exact([own, np.array([all_hit, all_count - all_hit], dtype=int) - own]).pvalue
        )

    return np.asarray(np.vectorize(test, otypes=[float])(hits, counts, all_hits, all_counts))


def normal_p(z: ArrayLike) -> Floats:
    return 2 * stats.norm.sf(np.abs(z))


def beyond_chance(p: Floats) -> NDArray[np.bool_]:
    """Holm's procedure, which holds `CHANCE` for all the tests together. NaN is no evidence."""
    order = np.argsort(p)
    passed = np.zeros(len(p), dtype=bool)
    passed[order] = np.logical_and.accumulate(p[order] <= CHANCE / np.arange(len(p), 0, -1))
    return passed
