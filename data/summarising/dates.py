"""Dates in any usual spelling, as days since 1970."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..recipe import Floats
from ..table import is_number_column

YEAR = 365.25
_TIME = r"(?i)[T\s,]+(at )?\d\d?:\d\d.*$"
_DAY_OR_MONTH_FIRST = r"^(\d\d?)([-/. ]) ?(\d\d?)[-/. ] ?(?:\d\d|\d{4})$"
_MOST_SPELLINGS = 50_000
"""More different days than this are no dates, and would take minutes to refuse one by one."""
_SPREADSHEET_1970 = 25_569


@dataclass(frozen=True)
class Dates:
    days: Floats
    """NaN where there is no date."""
    day_first: bool | None = None
    """How dates such as 03/04/2024 were read, if there are any."""
    is_guess: bool = False
    """Whether every one of those could be read the other way too."""


def read_dates(values: pd.Series, day_first: bool | None = None) -> Dates:
    """`day_first` decides only where the dates themselves do not. The time of day is dropped."""
    if values.dtype.kind == "M":
        return Dates(_days(pd.DatetimeIndex(values).tz_localize(None)))
    codes, distinct = pd.factorize(values)
    if is_number_column(values):
        found = _from_numbers(distinct.to_numpy(np.float64), day_first)
    else:
        found = _from_text(pd.Series(distinct).astype(str), day_first)
    return Dates(np.append(found.days, np.nan)[codes], found.day_first, found.is_guess)


def are_years(days: Floats) -> bool:
    """Whether all are the first of January, as which a bare year is read."""
    distinct = pd.unique(days[~np.isnan(days)]).astype("datetime64[D]")
    return bool(np.all(distinct == distinct.astype("datetime64[Y]")))


def spelt(day: float) -> str:
    return str(np.datetime64(int(day), "D"))


def _days(moments: pd.DatetimeIndex) -> Floats:
    return np.where(moments.isna(), np.nan, moments.to_numpy().astype("datetime64[D]").astype(np.float64))


def _from_numbers(numbers: Floats, day_first: bool | None) -> Dates:
    """A spreadsheet's days, Unix seconds or milliseconds, or digits such as 2024 and 20240403."""
    usual = np.median(numbers) if len(numbers) else 0
    for least, most, per_day, start in (
        (1e4, 1e5, 1, _SPREADSHEET_1970),
        (1e8, 5e9, 86_400, 0),
        (2.1e11, 5e12, 86_400_000, 0),
    ):
        if least <= usual < most:
            days = np.floor(numbers / per_day) - start
            return Dates(np.where((numbers >= least) & (numbers < most), days, np.nan))
    return _from_text(pd.Series([f"{number:.0f}" for number in numbers], dtype=str), day_first)


def _from_text(texts: pd.Series, day_first: bool | None) -> Dates:
    # Without their times, a million different cells are a few thousand different days.
    cells = pc.replace_substring_regex(pc.utf8_trim_whitespace(pa.array(texts, pa.string())), _TIME, "")
    cells = pc.replace_substring_regex(cells, r"^((?:19|20)\d{6})\d{4,6}$", r"\1")
    codes, distinct = pd.factorize(cells.to_pandas())
    if len(distinct) > _MOST_SPELLINGS:
        return Dates(np.full(len(texts), np.nan))
    dates = _with_separators(pd.Series(distinct, dtype=object))
    parts = dates.str.extract(_DAY_OR_MONTH_FIRST)
    first, second = parts[0].astype(float), parts[2].astype(float)
    either_way, is_guess = first.notna(), False
    if not either_way.any():
        day_first = None
    elif (first > 12).any() or (second > 12).any():
        day_first = bool((first > 12).sum() >= (second > 12).sum())
    elif day_first is None:
        # Only Americans put the month first, and they do not write dots.
        day_first = bool((parts[1] == ".").any())
        is_guess = not day_first
    days = np.full(len(dates), np.nan)
    # The parser would take a bare "May", or "3", for a date in this year or the first.
    has_year = dates.str.contains(r"\d{4}|\d\d?\W+\w+\W+\d\d|^[A-Za-z]{3,9}\W+\d\d?\w*\W+\d\d")
    for chosen, order in ((either_way, bool(day_first)), (has_year & ~either_way, False)):
        moments = pd.to_datetime(dates[chosen], format="mixed", dayfirst=order, errors="coerce", utc=True)
        days[chosen] = _days(pd.DatetimeIndex(moments).tz_localize(None))
    days[np.abs(days) > 300 * YEAR] = np.nan
    return Dates(days[codes], day_first, is_guess)


def _with_separators(dates: pd.Series) -> pd.Series:
    for pattern, replacement in (
        (r"^((?:19|20)\d\d)([01]\d)$", r"\1-\2"),
        (r"^(\d\d?)(\d\d)((?:19|20)\d\d)$", r"\1/\2/\3"),
        (r"\s*[年月년월]\s*", "-"),
        (r"[-日일]$", ""),
    ):
        dates = dates.str.replace(pattern, replacement, regex=True)
    return dates
