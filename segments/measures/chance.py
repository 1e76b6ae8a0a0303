"""Intervals, and tests of whether a difference exceeds chance."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from data.recipe import Floats

CHANCE = 0.01
"""At most this share of tables with no real difference show one, in any segment or column."""
_Z = float(stats.norm.isf(0.025))


def wilson(hits: ArrayLike, counts: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% interval of each share, which holds even for none or all; NaN without rows."""
    hits, counts = np.asarray(hits, dtype=float), np.where(counts, counts, np.nan)
    middle = (hits + _Z**2 / 2) / (counts + _Z**2)
    half = _Z * np.sqrt(hits * (counts - hits) / counts + _Z**2 / 4) / (counts + _Z**2)
    shares = hits / counts
    return np.clip(middle - half, 0, shares), np.clip(middle + half, shares, 1)


def exact_p(hits: ArrayLike, counts: ArrayLike, all_hits: ArrayLike, all_counts: ArrayLike) -> Floats:
    """Fisher's exact test of some rows' share against that of the rest: twice the smaller tail."""
    drawn = all_counts, all_hits, counts
    tails = stats.hypergeom.cdf(hits, *drawn), stats.hypergeom.sf(np.subtract(hits, 1), *drawn)
    return 2 * np.minimum(*tails)


def normal_p(z: ArrayLike) -> Floats:
    return 2 * stats.norm.sf(np.abs(z))


def beyond_chance(p: Floats) -> NDArray[np.bool_]:
    """Holm's procedure, which holds `CHANCE` for all the tests together. NaN is no evidence."""
    order = np.argsort(p)
    passed = np.zeros(len(p), dtype=bool)
    passed[order] = np.logical_and.accumulate(p[order] <= CHANCE / np.arange(len(p), 0, -1))
    return passed
