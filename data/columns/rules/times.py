"""Rules for durations, dates, years, periods and values that go round."""

import re

import numpy as np
import pandas as pd

from ...reading.dates import holds_dates, read_dates, read_hours
from .. import vocabulary as words
from ..circles import PERIODS, hour_unit, word_position
from ..durations import duration_unit
from ..evidence import Column
from ..profile import DATE, PERIOD
from .verdict import Verdict

_CLOCK_TIME = r"\d\d?(:\d\d)+([.,]\d+)?( ?[ap]\.?m\.?)?|\d\d? ?[ap]m"
_YEAR, _MONTH, _DAY = r"(19|20)\d\d", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_COMPACT_DATES = {
    rf"{_YEAR}{_MONTH}{_DAY}(([01]\d|2[0-3])([0-5]\d){{0,2}})?": 2,
    rf"{_DAY}{_MONTH}{_YEAR}|{_MONTH}{_DAY}{_YEAR}": 3,
    f"{_YEAR}{_MONTH}": 4,
    rf"\d\d{_MONTH}{_DAY}": 8,
}
"""How many different values must fit each pattern before chance is ruled out."""
_PERIOD_CODE = re.compile(r"(19[5-9]|20[0-3])\d([1-4]|[0-4]\d|5[0-3])?")
"""A year, alone or with its quarter, month or week."""
_CLOCKS_OF_OUR_TIMES = ((32_874, 51_136), *((6e8 * parts, 2.2e9 * parts) for parts in (1, 1e3, 1e6, 1e9)))
"""1990 to 2039, in a spreadsheet's days and in Unix seconds or parts of them."""


def duration(column: Column) -> Verdict | None:
    return Verdict("duration") if not column.numeric and duration_unit(column.name, column.cells) else None


def written_date(column: Column) -> Verdict | None:
    if column.numeric or column.heading[-1] in words.ID_WORDS | words.CODE_WORDS:
        return None
    if column.cells.dtype.kind in "Mm":
        return Verdict("date", reason=DATE) if holds_dates(column.cells) else None
    some = pd.Series(list(column.words)[:100], dtype=object)
    if holds_dates(some):
        return Verdict("date", reason=DATE)
    if some.str.fullmatch(_CLOCK_TIME).mean() > 0.8 and np.isfinite(read_hours(some)).mean() > 0.9:
        return Verdict("hour", reason=DATE)
    return None


def compact_time(column: Column) -> Verdict | None:
    """Such as 930 or 0930 under "Departure time"."""
    is_named = column.heading[0] == "time" or column.heading[-1] in words.CLOCK_WORDS
    is_clock = is_named and not words.DURATION_WORDS.search(column.name) and hour_unit(column.cells)
    return Verdict("hour") if is_clock else None


def circle(column: Column) -> Verdict | None:
    heading = " ".join(column.heading)
    is_length = "per" in column.heading or any(map(words.DURATION_WORDS.fullmatch, column.heading))
    for kind, period in PERIODS.items():
        is_named = words.CIRCLE_HEADINGS[kind].fullmatch(heading) and not is_length
        if column.numeric:
            fills_it = column.low >= 0 and period / 2 < column.high <= period
            is_plain = column.is_whole or kind not in ("weekday", "month")
            # "HR" is a heart rate or home runs, unless it has all the hours.
            is_sure = heading != "hr" or column.n_levels == 24
            if is_named and fills_it and is_plain and is_sure and not column.is_amount(besides="number"):
                return Verdict(kind)
        elif column.n_levels >= 3:
            known = [word for word in list(column.words)[:50] if not np.isnan(word_position(kind, word))]
            # North, South, East and West are more often regions.
            is_sure = kind != "compass" or is_named or len(known) > 8
            if is_sure and sum(column.words[word] for word in known) >= 0.9 * column.count:
                return Verdict(kind)
    return None


def date_by_heading(column: Column) -> Verdict | None:
    heading = set(column.heading)
    if not column.numeric or "per" in heading or column.heading[-2:] == ["to", "date"]:
        return None
    is_year = heading & words.YEAR_WORDS and column.heading[-1] not in words.MONEY_WORDS - {"paid"}
    if column.is_whole and is_year and 1500 <= column.low <= column.high <= 2200:
        return Verdict("year", reason=DATE)
    if column.is_whole and column.heading in (["month"], ["day"]) and 1 <= column.low <= column.high <= 31:
        return Verdict("number", "describing", DATE, is_sure=False)
    # A few zeros or slips do not make amounts of the rest.
    low, high = np.quantile(column.numbers[:: 1 + column.count // 2000], [0.02, 0.98])
    if low < 10_000:
        return None
    is_recent = any(first <= low and high <= last for first, last in _CLOCKS_OF_OUR_TIMES)
    is_event = heading & words.EVENT_WORDS and is_recent and not column.is_amount()
    if not (is_event or (heading & words.DATE_WORDS - {"data"}) or (heading == {"data"} and is_recent)):
        return None
    are_dates = np.isfinite(read_dates(pd.Series(column.numbers[:200])).days).mean() > 0.8
    return Verdict("date", reason=DATE, doubt=DATE) if are_dates else None


def short_year(column: Column) -> Verdict | None:
    """Such as a model year of 76."""
    *before, last = column.heading
    is_named = last in words.YEAR_WORDS and (not before or before[-1] in words.ORIGIN_WORDS)
    return Verdict("year") if is_named and column.is_whole and 20 <= column.low < column.high <= 99 else None


def compact_date(column: Column) -> Verdict | None:
    """Such as 20240131."""
    if not column.is_whole or not 10_000 <= column.high <= 1e14 or column.low < 0:
        return None
    distinct = column.whole_numbers[0]
    cells = [f"{value:.0f}" for value in distinct[:: 1 + len(distinct) // 500]]
    cells = [cell.zfill(len(cell) + len(cell) % 2) for cell in cells]  # A day's leading zero is lost.
    for pattern, enough in _COMPACT_DATES.items():
        n_misfits = sum(not re.fullmatch(pattern, cell) for cell in cells)
        if len(cells) >= enough and n_misfits <= len(cells) / 20:
            return Verdict("date", reason=DATE, doubt=DATE)
    return None


def period(column: Column) -> Verdict | None:
    if not column.is_whole or column.low < 1:
        return None
    is_short = len(column.heading) <= 2 and "per" not in column.heading
    highest = words.PERIOD_WORDS.get(column.heading[-1], 0) if is_short else 0
    if column.high <= highest and column.n_levels >= 0.8 * column.high:
        return Verdict("number", "describing", PERIOD, is_sure=False)
    if column.n_levels > min(500, column.count / 3) or column.is_amount():
        return None
    if not all(_PERIOD_CODE.fullmatch(f"{value:.0f}") for value in column.whole_numbers[0]):
        return None
    if column.high < 10_000:
        return Verdict("year", reason=DATE)
    return Verdict("category", "describing", PERIOD, is_sure=False)
