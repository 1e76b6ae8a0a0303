"""How one attribute is distributed in each group, and how far that sets a group apart from the other rows."""

import math
from functools import cached_property

import numpy as np

from data.absurd import is_absurd
from data.preparing.recipe import Floats

from .attributes import Condition, Values
from .groups import Groups

FEW_VALUES = 12
_QUANTILES = 40
_DAYS = {"Y": 365, "M": 30, "D": 1}


class Distribution:
    """The sampled values, in bins.

    A level is a bin. Numbers have a bin at each of the round `edges` and one between each two, so that a
    bound can take in a common value or leave it out.
    """

    def __init__(self, values: Values, groups: Groups) -> None:
        self.attribute, self.groups = values.attribute, groups
        self.numbers = values.numbers[groups.sample].astype(np.float64)
        known = ~np.isnan(self.numbers)
        present = self.numbers[known]
        if self.attribute.levels:
            bins, n_bins = present.astype(np.intp), len(self.attribute.levels)
        else:
            order = np.argsort(present)
            self._sorted, self._weights = present[order], groups.weights[known][order]
            self._below = self._weights.cumsum()
            self.edges = _edges(self._sorted)
            if self.attribute.kind == "date" and len(present):
                unit = next((each for each in "YM" if np.ptp(self.edges) > 10 * _DAYS[each]), "D")
                self.edges = np.unique(on_the_calendar(self.edges, unit))
            bins = np.searchsorted(self.edges, present) + np.searchsorted(self.edges, present, side="right")
            n_bins = 2 * len(self.edges) + 1
        cells = np.bincount(groups.owners[known] * n_bins + bins, minlength=(groups.k + 1) * n_bins)
        self.shares = cells.reshape(-1, n_bins) / np.maximum(groups.sampled, 1)[:, None]
        """(k + 1, bins) of each group's rows, so that missing values make up the rest."""
        self.totals = groups.sizes @ self.shares
        self.excess = self._against_others(self.shares)
        """(k, bins) a group's share less that of all the other rows."""
        self._within: dict[Condition, Floats] = {}

    def _against_others(self, shares: Floats) -> Floats:
        sizes = self.groups.sizes[:, None]
        counts = shares * sizes
        return (shares - (counts.sum(axis=0) - counts) / np.maximum(sizes.sum() - sizes, 1))[:-1]

    def shares_within(self, condition: Condition) -> Floats:
        """(k + 1,) as `shares`, for bounds that need not be edges."""
        if condition not in self._within:
            met = np.append(condition.holds(self.numbers), False)
            counts = np.add.reduceat(met, self.groups.starts, dtype=np.int32)
            self._within[condition] = counts / np.maximum(self.groups.sampled, 1)
        return self._within[condition]

    def excess_within(self, condition: Condition) -> Floats:
        return self._against_others(self.shares_within(condition)[:, None])[:, 0]

    def quantile(self, share: float) -> float:
        return float(
            self._sorted[min(self._below.searchsorted(share * self._below[-1]), len(self._below) - 1)]
        )

    @property
    def is_empty(self) -> bool:
        return not self.totals.any()

    @cached_property
    def mean(self) -> float:
        sane = ~is_absurd(self._sorted)
        return float(np.average(self._sorted[sane], weights=self._weights[sane]))

    @property
    def has_few_values(self) -> bool:
        return len(self.edges) <= FEW_VALUES and not self.totals[::2].any()

    @cached_property
    def separation(self) -> Floats:
        """(k,) up to 1: how much more of a group than of the others the best range or set of levels holds.

        What chance alone would give is taken off, so that small groups and many levels do not seem telling.
        """
        sampled = self.groups.sampled
        noise = np.sqrt(1 / np.maximum(sampled, 1) + 1 / np.maximum(sampled.sum() - sampled, 1))[:-1]
        overall = self.totals / self.groups.sizes.sum()
        by_chance = np.sqrt(overall * (1 - overall).clip(0) / (2 * math.pi)).sum()
        if self.attribute.levels:
            found = self.excess.clip(0).sum(axis=1)
        else:
            running = self.excess.cumsum(axis=1)
            found = (running - np.minimum.accumulate(running, axis=1).clip(max=0)).max(axis=1)
            found = np.maximum(found, np.ptp(running, axis=1) - np.abs(running[:, -1]))
            by_chance = min(by_chance, 1.1)  # Kuiper's statistic, for values without ties.
        found = np.maximum(found, -self.excess.sum(axis=1))  # Its values may be the ones that are missing.
        chance = np.minimum(by_chance * noise, 0.9)
        return ((found - chance) / (1 - chance)).round(9)

    def contrasts(self) -> Floats:
        """(k,) how far each group lies above all rows, in standard deviations of the ranks."""
        total = self.totals.sum() or 1
        ranks = (self.totals.cumsum() - self.totals / 2) / total - 0.5
        deviation = math.sqrt(self.totals @ ranks**2 / total) or 1
        shares = self.shares[:-1]
        return shares @ ranks / np.maximum(shares.sum(axis=1), 1e-12) / deviation


def _edges(ascending: Floats) -> Floats:
    """Each value if they are few, and else a round number near each quantile and within each wide gap."""
    distinct = ascending[np.diff(ascending, prepend=-np.inf) > 0]
    if len(distinct) <= FEW_VALUES:
        return distinct
    marks = ascending[np.linspace(0, len(ascending) - 1, _QUANTILES + 1).astype(np.intp)]
    common, marks = marks[1:][np.diff(marks) == 0], np.unique(marks)
    widest = np.argsort(np.diff(distinct))[-4:]
    lows, highs = np.append(marks[:-1], distinct[widest]), np.append(marks[1:], distinct[widest + 1])
    rounded = [_roundest(low, high) for low, high in zip(lows.tolist(), highs.tolist(), strict=True)]
    return np.unique(np.concatenate([common, rounded]))


def on_the_calendar(days: Floats, unit: str) -> Floats:
    """For each, the nearest midnight between two years ("Y"), months ("M") or days ("D")."""
    starts = (days + _DAYS[unit] / 2).astype("datetime64[D]").astype(f"datetime64[{unit}]")
    return starts.astype("datetime64[D]").astype(np.float64) - 0.5


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` to `high`, and of those the nearest to the middle."""
    middle, top = low / 2 + high / 2, math.ceil(math.log10(high - low))
    for step in (10.0**top, 10.0**top / 2, 10.0 ** (top - 1)):
        if low <= (near := float(f"{round(middle / step) * step:.12g}")) <= high:
            return near
    return middle
