"""The lines of a log, sorted into IDs, and each statistic of them. All take time linear in the lines."""

from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ..reading.grid import Reading
from ..reading.numbers import type_columns
from ..recipe import Floats, Rule, word_key, words_of
from ..table import ReadOptions, as_text, is_number_column
from .dates import YEAR

Positions = NDArray[np.intp]


def ids_of(values: pd.Series) -> tuple[Positions, pd.Index]:
    """Each cell's position among the sorted IDs, or -1 for a gap. Case and padding make no new ID."""
    codes, found = pd.factorize(values)
    if not is_number_column(values):
        found = found.astype("string[pyarrow]").str.strip()
    keys = found if is_number_column(values) else found.str.lower().where(found != "")
    places, _ = pd.factorize(keys, sort=True)
    used, first = np.unique(places, return_index=True)
    return np.append(places, -1)[codes], found[first[used >= 0]].rename(values.name)


def numbers_of(values: pd.Series) -> Floats:
    """Text such as "$1,200" is read as in a file. NaN is a gap, or anything else."""
    if not is_number_column(values) and values.dtype.kind != "b":
        cells = as_text(pa.array(values.astype("string")))
        values = pd.Series(type_columns({"": cells}, Reading("", ReadOptions()), ())[0][""])
    return Rule("").read(values)


def is_level(values: pd.Series, level: str) -> NDArray[np.bool_]:
    codes, words = words_of(values)
    return np.array([*(word_key(word) == word_key(level) for word in words), False])[codes]


class Lines:
    """Every array has an entry for each line, and every result one for each of `count` IDs."""

    def __init__(
        self,
        owners: Positions,
        count: int,
        days: Floats | None,
        amounts: Floats | None,
        orders: Positions | None,
    ) -> None:
        self.owners, self.count, self.days, self.amounts, self._orders = owners, count, days, amounts, orders

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.owners, np.where(np.isnan(values), 0, values), self.count).astype(np.float64)

    def mean(self, values: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.total(values) / self.total(1.0 - np.isnan(values))

    def latest(self, values: pd.Series) -> pd.Series:
        """The last value that is not missing, by date and then by line."""
        rows = self._by_date[values.notna().to_numpy()[self._by_date]]
        last = np.full(self.count, -1)
        np.maximum.at(last, self.owners[rows], np.arange(len(rows)))
        return values.reset_index(drop=True).reindex(np.append(rows, -1)[last]).reset_index(drop=True)

    def trend(self, values: Floats) -> Floats:
        """The least-squares change in a year. A single date has none."""
        assert self.days is not None
        years = np.where(np.isnan(values), np.nan, self.days / YEAR)
        years -= self.mean(years)[self.owners]
        spread = self.total(years**2)
        return self.total(years * values) / np.where(spread > 1e-9, spread, np.nan)

    def edge(self, which: np.ufunc) -> Floats:
        """The day of the first (`np.fmin`) or last (`np.fmax`) purchase, or else of any line."""
        assert self.days is not None
        edges = np.full((2, self.count), np.nan)
        which.at(edges.reshape(-1), self.owners + self.count * self._is_refund, self.days)
        return np.where(np.isnan(edges[0]), edges[1], edges[0])

    @cached_property
    def frequency(self) -> Floats:
        """Lines with the same order number, or else on the same day, are one order. Refunds are none."""
        orders = np.full(len(self.owners), -1)
        if self.days is not None:
            orders = np.nan_to_num(self.days - np.nanmin(self.days), nan=-1).astype(np.int64)
        if self._orders is not None:
            orders = np.where(self._orders < 0, orders, self._orders + orders.max() + 1)
        bought, width = ~self._is_refund, orders.max() + 2
        keys = np.sort((self.owners * width + orders)[bought & (orders >= 0)])
        distinct = keys[np.diff(keys, prepend=-1) > 0] // width
        alone = self.owners[bought & (orders < 0)]
        return np.bincount(np.concatenate([distinct, alone]), minlength=self.count).astype(np.float64)

    @cached_property
    def _is_refund(self) -> NDArray[np.bool_]:
        """Where most amounts are negative, as on a bank statement, that is how spending is written."""
        negative = np.zeros(len(self.owners), dtype=bool) if self.amounts is None else self.amounts < 0
        return negative & (negative.mean() < 0.5)

    @property
    def n_refunds(self) -> int:
        return int(self._is_refund.sum())

    @cached_property
    def _by_date(self) -> Positions:
        if self.days is None:
            return np.arange(len(self.owners))
        return np.argsort(np.nan_to_num(self.days, nan=-np.inf), kind="stable")
