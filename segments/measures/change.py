"""What changed between two periods: the segments' shares, the columns, the fit, and who moved."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import nearest_center
from data.recipe import Floats

from ..arrays import Ints
from .anchors import Anchors
from .chance import beyond_chance, exact_p, normal_p, wilson

ABSENT = -1
_LEAST_SHIFT, _LEAST_SPREAD = 0.1, 2.0
"""A column has drifted from this many standard deviations, or this factor in its spread."""
_MOST_UNLIKE, _MOST_OFF_CENTRE = 0.05, 0.2
"""Of the rows that the segments were found in, about 1% are unlike them, and none are off centre."""
_FEWEST_ROWS = 30


@dataclass(frozen=True, eq=False)
class Shares:
    n_then: int
    n_now: int
    then: Floats
    now: Floats
    lows: Floats
    highs: Floats
    """(k,) the 95% interval of now less then."""
    differs: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Drift:
    """Each array has an entry for each coordinate."""

    then: Floats
    now: Floats
    shifts: Floats
    """Of the mean, in the standard deviations of then."""
    spreads: Floats
    """The standard deviation now, as a multiple of that then."""
    moved: NDArray[np.bool_]
    spread_changed: NDArray[np.bool_]

    @property
    def drifted(self) -> NDArray[np.bool_]:
        return self.moved | self.spread_changed

    @property
    def order(self) -> Ints:
        """Those that drifted come first, and then the largest shift."""
        return np.lexsort((-np.abs(self.shifts), ~self.drifted))


@dataclass(frozen=True)
class Fit:
    n_rows: int
    unlike: float
    """The share of the rows that are beyond every segment's reach."""
    too_many_unlike: bool
    off_centre: bool
    """Whether the rows no longer lie around the middles of their segments."""

    @property
    def holds(self) -> bool | None:
        """None if there are too few rows to tell."""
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
        n_then,
        n_now,
        before,
        after,
        after - before - np.hypot(after - low_after, high_before - before),
        after - before + np.hypot(high_after - after, before - low_before),
        beyond_chance(exact_p(now, n_now, then + now, n_then + n_now)),
    )


def compare_columns(means: Floats, deviations: Floats, n_then: int, values: Floats) -> Drift:
    """(n, m) `values` against the means and standard deviations of then, which is all that a file keeps."""
    n_now, now, spreads = len(values), values.mean(axis=0), values.std(axis=0)
    both = 1 / n_then + 1 / n_now
    with np.errstate(all="ignore"):
        # The larger spread, since a few rows of a skewed column understate theirs.
        widest = np.maximum(deviations, spreads)
        by_mean = normal_p((now - means) / (widest * np.sqrt(both)))
        kurtosis = (((values - now) / spreads) ** 4).mean(axis=0)
        ratios = spreads / deviations
        by_spread = normal_p(2 * np.log(ratios) / np.sqrt(np.maximum(kurtosis - 1, 2) * both))
        shifts = np.nan_to_num((now - means) / np.where(deviations > 0, deviations, spreads), nan=0)
        is_sure = beyond_chance(np.concatenate([by_mean, by_spread])).reshape(2, -1)
        is_large = np.abs(shifts) >= _LEAST_SHIFT, np.abs(np.log(ratios)) >= np.log(_LEAST_SPREAD)
    return Drift(means, now, shifts, ratios, *(is_sure & is_large))


def measure_fit(X: Floats, unlike: NDArray[np.bool_], anchors: Anchors, n_found: int) -> Fit:
    """Off centre is the share of squared distance that moving each anchor to its rows' mean would save."""
    nearest = nearest_center(X[~unlike], anchors.points).astype(np.intp)
    offsets, counts = X[~unlike] - anchors.points[nearest], np.maximum(np.bincount(nearest), 1)
    saved = sum(float((np.bincount(nearest, column) ** 2 / counts).sum()) for column in offsets.T)
    # Fresh rows of the same kind save about a row's worth for each anchor, and so did the first ones.
    by_chance = 2 * len(anchors.points) * (1 / max(len(nearest), 1) + 1 / n_found)
    off_centre = saved / (float((offsets**2).sum()) + 1e-12 * len(X)) - by_chance
    too_many = wilson(unlike.sum(), len(X))[0] > _MOST_UNLIKE + len(anchors.reach) / n_found
    return Fit(len(X), float(unlike.mean()), bool(too_many), off_centre > _MOST_OFF_CENTRE)


def match_ids(then: pd.Series, now: pd.Series) -> Moves:
    """Each holds segments on an index of unique IDs. Case, padding and "01" for 1 make no other ID."""
    keys = [each.index.astype(str).str.strip().str.casefold() for each in (then, now)]
    if any(each.index.dtype.kind in "iuf" for each in (then, now)):
        keys = [each.str.replace(r"^0+(?=\d)|\.0$", "", regex=True) for each in keys]
    places, distinct = pd.factorize(keys[0].append(keys[1]))
    segments = np.full((2, len(distinct)), ABSENT)
    segments[0, places[: len(then)]], segments[1, places[len(then) :]] = then, now
    return Moves(then.index.append(now.index)[np.unique(places, return_index=True)[1]], *segments)
