"""What changed between two periods: the segments' shares, the columns, the fit, and who moved."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from data.preparing.recipe import Floats

from ..arrays import Ints
from ..measures.chance import beyond_chance, exact_p, normal_p, wilson
from ..measures.summary import Measure
from ..model.extent import Extent

ABSENT = -1
_LEAST_SHIFT, _LEAST_SPREAD = 0.1, 2.0
"""A column has drifted from this many standard deviations, or this factor in its spread."""
_MOST_UNLIKE, _MOST_OFF_CENTRE = 0.05, 0.2
"""Of the rows that the segments were found in, about 1% are unlike them, and none are off centre."""
_FEWEST_ROWS = 30
_BLOCK_CELLS = 2**20


@dataclass(frozen=True, eq=False)
class Shares:
    sizes_then: Ints
    sizes_now: Ints
    lows: Floats
    highs: Floats
    """(k,) the 95% interval of now less then."""
    differs: NDArray[np.bool_]

    @property
    def n_then(self) -> int:
        return int(self.sizes_then.sum())

    @property
    def n_now(self) -> int:
        return int(self.sizes_now.sum())

    @property
    def then(self) -> Floats:
        return self.sizes_then / self.n_then

    @property
    def now(self) -> Floats:
        return self.sizes_now / self.n_now


@dataclass(frozen=True, eq=False)
class Drift:
    """Each array has an entry for each of `measures`. Only measured values count: with none, it is NaN."""

    measures: tuple[Measure, ...]
    then: Floats
    now: Floats
    shifts: Floats
    """Of the mean, in the standard deviations of then."""
    spreads: Floats
    """The standard deviation now, as a multiple of that then."""
    moved: NDArray[np.bool_]
    spread_changed: NDArray[np.bool_]

    def name(self, at: int) -> str:
        """To go with `shown`."""
        measure = self.measures[at]
        if measure.rule.holds == "date" and not measure.rule.part:
            return measure.rule.column
        return measure.rule.name if measure.rule.kind == "circle" else measure.name

    def shown(self, at: int) -> tuple[str, str]:
        """The means then and now, as numbers, shares, dates or times of day."""
        measure = self.measures[at]
        is_time = measure.rule.kind == "circle" or measure.rule.holds in ("date", "year")
        then, now = (
            measure.rule.in_words(mean) if is_time and np.isfinite(mean) else measure.shown(mean)
            for mean in (self.then[at], self.now[at])
        )
        return then, now

    @property
    def drifted(self) -> NDArray[np.bool_]:
        return self.moved | self.spread_changed

    @property
    def order(self) -> Ints:
        """Those that drifted come first, and then the largest shift."""
        return np.lexsort((-np.abs(np.nan_to_num(self.shifts)), ~self.drifted))


@dataclass(frozen=True)
class Fit:
    n_rows: int
    unlike: float
    """The share of the rows that are beyond every segment's reach."""
    too_many_unlike: bool
    off_centre: bool
    """Whether the rows no longer lie around the middles of their segments."""
    lacking: tuple[str, ...] = ()
    """The columns that are missing so much more often now that the segments of the rows are guesses."""

    @property
    def holds(self) -> bool | None:
        """None if there are too few rows or values to tell."""
        if self.lacking:
            return None
        if self.too_many_unlike or self.off_centre:
            return False
        return True if self.n_rows >= _FEWEST_ROWS else None


@dataclass(frozen=True, eq=False)
class Moves:
    """An entry for each ID of either period."""

    ids: pd.Index
    then: Ints
    now: Ints
    """Its segment, or `ABSENT`."""

    @property
    def n_then(self) -> int:
        return int(np.sum(self.then != ABSENT))

    @property
    def n_gone(self) -> int:
        return int(np.sum(self.now == ABSENT))

    @property
    def n_new(self) -> int:
        return int(np.sum(self.then == ABSENT))

    def flows(self, k: int) -> Ints:
        """(k + 1, k + 1) counts from then to now, with the absent last."""
        cells = self.then % (k + 1) * (k + 1) + self.now % (k + 1)
        return np.bincount(cells, minlength=(k + 1) ** 2).reshape(k + 1, k + 1)


def compare_shares(then: Ints, now: Ints) -> Shares:
    """From the sizes of the segments. The intervals are Newcombe's."""
    n_then, n_now = int(then.sum()), int(now.sum())
    before, after = then / n_then, now / n_now
    (low_before, high_before), (low_after, high_after) = wilson(then, n_then), wilson(now, n_now)
    return Shares(
        then,
        now,
        after - before - np.hypot(after - low_after, high_before - before),
        after - before + np.hypot(high_after - after, before - low_before),
        beyond_chance(exact_p(now, n_now, then + now, n_then + n_now)),
    )


def moments(values: Floats, power: int = 1) -> Floats:
    """Each column's mean power over the values that it has, or NaN."""
    with np.errstate(all="ignore"):
        return np.nansum(values**power, axis=0) / np.isfinite(values).sum(axis=0)


def compare_columns(
    measures: tuple[Measure, ...], means: Floats, deviations: Floats, n_then: Floats, values: Floats
) -> Drift:
    """(n, m) `values` against the means and standard deviations of then, which is all that a file keeps."""
    now = moments(values)
    spreads = np.sqrt(moments(values - now, 2))
    with np.errstate(all="ignore"):
        both = 1 / n_then + 1 / np.isfinite(values).sum(axis=0)
        # The larger spread, since a few rows of a skewed column understate theirs.
        widest = np.maximum(deviations, spreads)
        by_mean = normal_p((now - means) / (widest * np.sqrt(both)))
        kurtosis = moments((values - now) / spreads, 4)
        ratios = spreads / deviations
        by_spread = normal_p(2 * np.log(ratios) / np.sqrt(np.maximum(kurtosis - 1, 2) * both))
        shifts = np.nan_to_num((now - means) / np.where(deviations > 0, deviations, spreads), nan=0)
        shifts[np.isnan(now - means)] = np.nan
        is_sure = beyond_chance(np.concatenate([by_mean, by_spread])).reshape(2, -1)
        is_large = np.abs(shifts) >= _LEAST_SHIFT, np.abs(np.log(ratios)) >= np.log(_LEAST_SPREAD)
    return _by_column(Drift(measures, means.copy(), now, shifts, ratios, *(is_sure & is_large)))


def _by_column(drift: Drift) -> Drift:
    """A circle's cosine and sine become one entry, its mean position. A place's depth is nobody's column."""
    kept = []
    for at, measure in enumerate(drift.measures):
        if measure.rule.kind == "circle" and measure.position == 0:
            period, both = measure.rule.period, slice(at, at + 2)
            for means in (drift.then, drift.now):
                means[at] = np.arctan2(means[at + 1], means[at]) / (2 * np.pi) * period % period
            is_forward = (drift.now[at] - drift.then[at]) % period < period / 2
            drift.shifts[at] = np.hypot(*drift.shifts[both]) * (1 if is_forward else -1)
            drift.moved[at], drift.spreads[at], drift.spread_changed[at] = (
                drift.moved[both].any(),
                np.nan,
                False,
            )
        if measure.rule.part != "depth" and not (measure.rule.kind == "circle" and measure.position):
            kept.append(at)
    arrays = {name: each[kept] for name, each in vars(drift).items() if name != "measures"}
    return Drift(tuple(drift.measures[at] for at in kept), **arrays)


def _nearest(X: Floats, points: Floats) -> Ints:
    centre = points.mean(axis=0)
    X, points = X - centre, points - centre
    return np.argmin(np.isfinite(X) @ (points**2).T - 2 * np.nan_to_num(X) @ points.T, axis=1)


def measure_fit(X: Floats, unlike: NDArray[np.bool_], extent: Extent, n_found: int) -> Fit:
    """Off centre is the share of squared distance that moving each mean to that of its rows would save.

    A missing value in `X` counts for nothing.
    """
    X = X[~unlike]
    blocks = np.array_split(X, 1 + len(X) * len(extent.points) // _BLOCK_CELLS)
    nearest = np.concatenate([_nearest(rows, extent.points.astype(np.float64)) for rows in blocks])
    offsets, saved = X - extent.points[nearest], 0.0
    for column in offsets.T:
        known = np.isfinite(column)
        counts = np.maximum(np.bincount(nearest[known]), 1)
        saved += float((np.bincount(nearest[known], column[known]) ** 2 / counts).sum())
    # Fresh rows of the same kind save about a row's worth for each mean, and so did the first ones.
    by_chance = 2 * len(extent.points) * (1 / max(len(X), 1) + 1 / n_found)
    off_centre = saved / (float(np.nansum(offsets**2)) + 1e-12 * len(unlike)) - by_chance
    too_many = wilson(unlike.sum(), len(unlike))[0] > _MOST_UNLIKE + len(extent.reach) / n_found
    return Fit(len(unlike), float(unlike.mean()), bool(too_many), off_centre > _MOST_OFF_CENTRE)
