"""The lines of a log, sorted into IDs, and each statistic of them. All take time linear in the lines."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from algorithms.common import Floats

from ..columns.circles import circle_positions
from ..columns.vocabulary import NOBODY, heading_words
from ..columns.words import word_key, words_of
from ..reading.dates import YEAR
from ..reading.numbers import numbers_among
from ..table import as_text, is_number_column

Positions = NDArray[np.intp]
_MOST_STAND_INS = 5
_NOBODYS_NUMBER = re.compile(r"(0+|-1|-?9{3,})(\.0)?")
_CODE = re.compile(r"(?=.*[a-z].*[A-Z])(?=.*\d)[\w-]{1,64}")


def ids_of(values: pd.Series) -> tuple[Positions, pd.Index]:
    """Each cell's position among the sorted IDs, or -1 if missing. Case and padding make no new ID."""
    codes, found = pd.factorize(values)
    if not is_number_column(values):
        found = found.astype("string[pyarrow]").str.strip()
    keys = found if is_number_column(values) else id_keys(found).where(found != "")
    places, _ = pd.factorize(keys, sort=True)
    used, first = np.unique(places, return_index=True)
    return np.append(places, -1)[codes], found[first[used >= 0]].rename(values.name)


def stand_in_ids(ids: pd.Index, owners: Positions) -> list[int]:
    """The positions of those such as "Guest" or 0, if they have far more lines than one ID usually does."""
    counts = np.bincount(owners, minlength=len(ids))
    busiest = np.argsort(-counts, kind="stable")[:_MOST_STAND_INS]
    usual = np.delete(counts, busiest)
    if len(usual) < _MOST_STAND_INS:
        return []

    def stands_in(at: int) -> bool:
        if NOBODY.fullmatch(" ".join(heading_words(str(ids[at])))):
            return bool(counts[at] > np.median(usual))
        return bool(_NOBODYS_NUMBER.fullmatch(str(ids[at])) and counts[at] > 3 * usual.max())

    return list(filter(stands_in, busiest.tolist()))


def id_keys(ids: pd.Index) -> pd.Index:
    """Equal for one ID in any case, except among codes such as "a0Xb9K", where the case is a part of it."""
    some = ids[:: 1 + len(ids) // 200].dropna()
    is_code = np.array([bool(_CODE.fullmatch(each)) for each in some])
    are_codes = some.str.len().nunique() == 1 and is_code.mean() > 0.5
    return ids.str.lower() + ids if are_codes else ids.str.lower()


def numbers_of(values: pd.Series) -> Floats:
    """Text such as "$1,200" is read as in a file. Anything else is NaN."""
    if not is_number_column(values) and values.dtype.kind != "b":
        codes, cells = pd.factorize(values.astype("string"))
        values = pd.Series(np.append(numbers_among(as_text(pa.array(cells))), np.nan)[codes])
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def joined_dates(
    dates: pd.Series, months: pd.Series | None = None, days: pd.Series | None = None
) -> pd.Series:
    """A column of dates as it is, or one of years joined with those of the month and the day."""
    if months is None:
        return dates
    parts = {"year": numbers_of(dates), "month": circle_positions("month", months)}
    parts["day"] = np.ones(len(dates)) if days is None else numbers_of(days)
    return pd.to_datetime(pd.DataFrame(parts, dates.index).clip(0, 9999), errors="coerce")


def is_level(values: pd.Series, level: str) -> NDArray[np.bool_]:
    codes, words = words_of(values)
    return np.array([*(word_key(word) == word_key(level) for word in words), False])[codes]


class Lines:
    """Every array has an entry for each line, and every result one for each of `count` IDs."""

    def __init__(
        self,
        owners: Positions,
        count: int,
        *,
        days: Floats | None = None,
        amounts: Floats | None = None,
        orders: Positions | None = None,
        is_refund: NDArray[np.bool_] | None = None,
        read_hours: Callable[[], Floats] | None = None,
    ) -> None:
        self.owners, self.count, self.days, self.amounts = owners, count, days, amounts
        self.is_refund = np.zeros(len(owners), dtype=bool) if is_refund is None else is_refund
        self._orders, self._read_hours = orders, read_hours

    @cached_property
    def hours(self) -> Floats:
        return self._read_hours() if self._read_hours else np.full(len(self.owners), np.nan)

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

    def trend(self, values: Floats, months: Positions | None = None) -> Floats:
        """The least-squares change in a year, from like months only if those are given. One date has none."""
        assert self.days is not None
        years = np.where(np.isnan(values), np.nan, self.days / YEAR)
        if months is None:
            years -= self.mean(years)[self.owners]
        else:
            whole_years = pd.Series(years).groupby([self.owners, months])
            years = np.where(
                whole_years.transform("std") > 0.2, years - whole_years.transform("mean"), np.nan
            )
        spread = self.total(years**2)
        return self.total(years * values) / np.where(spread > 1e-9, spread, np.nan)

    def edge(self, which: np.ufunc) -> Floats:
        """The day of the first (`np.fmin`) or last (`np.fmax`) purchase, or else of any line."""
        assert self.days is not None
        edges = np.full((2, self.count), np.nan)
        which.at(edges.reshape(-1), self.owners + self.count * self.is_refund, self.days)
        return np.where(np.isnan(edges[0]), edges[1], edges[0])

    @cached_property
    def frequency(self) -> Floats:
        return self._count_orders(~self.is_refund)

    @cached_property
    def value(self) -> Floats:
        """The sum of the amounts that are known, if any is."""
        assert self.amounts is not None
        return np.where(self.total(1.0 - np.isnan(self.amounts)) > 0, self.total(self.amounts), np.nan)

    @property
    def order_value(self) -> Floats:
        """An order of unknown worth does not lower the mean."""
        assert self.amounts is not None
        is_known = np.isfinite(self.amounts)
        n_known = self.frequency if is_known.all() else self._count_orders(~self.is_refund & is_known)
        return self.value / np.maximum(n_known, 1)

    def _count_orders(self, counted: NDArray[np.bool_]) -> Floats:
        """Lines with the same order number, or else on the same day, are one order."""
        orders = np.full(len(self.owners), -1)
        if self.days is not None and np.isfinite(self.days).any():
            orders = np.nan_to_num(self.days - np.nanmin(self.days), nan=-1).astype(np.int64)
        if self._orders is not None:
            orders = np.where(self._orders < 0, orders, self._orders + orders.max() + 1)
        width = orders.max() + 2
        keys = np.sort((self.owners * width + orders)[counted & (orders >= 0)])
        distinct = keys[np.diff(keys, prepend=-1) > 0] // width
        alone = self.owners[counted & (orders < 0)]
        return np.bincount(np.concatenate([distinct, alone]), minlength=self.count).astype(np.float64)

    @cached_property
    def _by_date(self) -> Positions:
        if self.days is None:
            return np.arange(len(self.owners))
        return np.argsort(np.nan_to_num(self.days, nan=-np.inf), kind="stable")
