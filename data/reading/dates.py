"""A column of dates in any usual spelling, read in one order of day, month and year."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from algorithms.common import Floats

from ..table import is_number_column
from ..wording import quoted
from .date_words import BIRTH, FILLERS, MONTHS
from .spelling import SPACES

DateOrder = Literal["mdy", "dmy", "ymd"]
ORDERS: dict[DateOrder, str] = {"mdy": "month", "dmy": "day", "ymd": "year"}
"""What comes first in each."""
YEAR = 365.25
_Date = tuple[int, int, int]
"""A year, a month and a day, which need not exist."""
_NO_DATE = (0, 0, 0)
_SPACE = f"[{SPACES}]?"
_CLOCK = (
    r"(?P<hour>\d\d?)(?:[:h时時] ?(?P<minute>\d\d)分?(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    rf"(?:{_SPACE}(?P<half>[ap])\.?{_SPACE}m\b\.?)?|{_SPACE}(?P<bare_half>[ap])\.?m\b\.?)"
)
_TIME = rf"(?i)(?:^|[\s{SPACES}T,_@午]|(?P<year>[a-z]/?\d{{2,4}}:|\d{{8}}-)){_CLOCK}"
_OFFSET = r"[+-]\d\d?(?::?\d\d)?\b"
_WITHOUT_TIMES = (
    (r"\p{Cf}|^=", ""),
    (r'[\[\]|"]', " "),
    (r"^(\d{4}):(\d\d):(\d\d)", r"\1-\2-\3"),  # As cameras write it.
    (r"^(\d{4}-\d\d-\d\d)(?:[-_T]\d\d[-.]\d\d[-.].*|[+-]\d\d:\d\d|Z)$", r"\1"),
    (rf"{_TIME}(?:(?: ?[a-z]*{_OFFSET})?\D*$|z\b|(?: [a-z]+)? ?{_OFFSET})?", r"\1 "),
    (r"^\s*((?:19|20)\d{6})[T_ ]?\d{4,6}Z?\s*$", r"\1"),
    (r"(?i)(\d{4}\D*|[a-z]-\d\d) +\d\d?\.\d\d(\.[\d.]+)?( [ap]m)?\s*$", r"\1"),
)
"""Replacements, in turn, that leave a cell's date. After a time, words are its zone."""
_LAST_TIME = r"[T ]\d\d?:[\d:.]+(?:Z|[+-][\d:]+| [AP]M)?$"
"""The usual case of those, which is several times quicker."""
_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+")
_FOREIGN_MARK = re.compile(r"[^\w\s/\\.,:'’()–-]|^[-(]|\d:\d")
_WHOLE_DATE = re.compile(r"(^|[\s,(])(\d{4}(\W+\d\d?){2}\b|(\d\d?\W+){2}\d{4}\b|\d{4}[年년])")
"""Set apart and with a year of four digits, so that a word beside it can only be a weekday or the like."""
_PARTS_OF_A_YEAR = {"q": 3, "qtr": 3, "quarter": 3, "m": 1, "h": 6}
"""The months in each."""
_SPREADSHEET_1970 = 25_569
_NUMBER_CLOCKS = (
    (1e4, 1e5, 1, _SPREADSHEET_1970),
    (1e8, 5e9, 86_400, 0),
    *((2.1e8 * parts, 5e9 * parts, 86_400 * parts, 0) for parts in (1e3, 1e6, 1e9)),
)
"""A spreadsheet's days, and Unix time in seconds or less: their range, units in a day, and day of 1970."""
_SAMPLE = 200
_FAR_AHEAD, _UNBORN = 2035, 2030


@dataclass(frozen=True)
class Dates:
    days: Floats
    """Whole days since 1970, and NaN where there is no date. A month, quarter or year is its first day."""
    order: DateOrder | None = None
    """The order that was used, if any cell needs one. Passing it back reads later rows in the same way."""
    rivals: tuple[DateOrder, ...] = ()
    """Other orders that fit every cell as well and give other dates. The user should be asked."""

    def doubt(self, column: str) -> str:
        """The sentence that asks, where there are `rivals`."""
        assert self.order
        other = "day and month" if "ymd" not in (self.order, *self.rivals) else "day and year"
        return (
            f"In {quoted(column)}, {other} could be either way round. "
            f"The {ORDERS[self.order]} was read first."
        )


def read_dates(values: pd.Series, order: DateOrder | None = None) -> Dates:
    """Read text, numbers or timestamps as days. The time of day and its zone are dropped.

    `order` is kept unless over a tenth of the different dates exist only in another order.
    """
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.start_time
    if values.dtype.kind == "M":
        moments = pd.DatetimeIndex(values).tz_localize(None).to_numpy().astype("datetime64[D]")
        return Dates(np.where(np.isnat(moments), np.nan, moments.astype(np.float64)))
    codes, distinct = pd.factorize(values)
    if is_number_column(values):
        found = _from_numbers(distinct.to_numpy(np.float64), order)
    else:
        found = _from_text(_as_arrow(distinct), order, are_births=bool(BIRTH.search(str(values.name))))
    return Dates(np.append(found.days, np.nan)[codes], found.order, found.rivals)


def read_hours(values: pd.Series) -> Floats:
    """The time of day from 0 to 24, of timestamps or of text with or without a date, or else NaN."""
    if values.dtype.kind == "M":
        moments = pd.DatetimeIndex(values).tz_localize(None)
        return ((moments - moments.normalize()) / pd.Timedelta(hours=1)).to_numpy(np.float64)
    codes, distinct = pd.factorize(values)
    texts = _as_arrow(distinct)
    parts = pc.extract_regex(texts, _TIME)
    hour, minute, second = (
        pc.utf8_lpad(pc.struct_field(parts, name), 1, "0").cast(pa.float64()).to_numpy(zero_copy_only=False)
        for name in ("hour", "minute", "second")
    )
    halves = pc.binary_join_element_wise(
        *(pc.struct_field(parts, name) for name in ("half", "bare_half")), ""
    )
    half = pc.ascii_lower(halves).fill_null("").to_numpy(zero_copy_only=False)
    half[pc.match_substring_regex(texts, "下午|午後|오후").to_numpy(zero_copy_only=False)] = "p"
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    hours = np.where((hour < 24) & (minute < 60), hour + minute / 60 + second / 3600, np.nan)
    return np.append(hours, np.nan)[codes]


def holds_dates(values: pd.Series) -> bool:
    """Whether the values alone show a column to be dates. Bare numbers never do: they need a heading."""
    if values.dtype.kind == "M" or isinstance(values.dtype, pd.PeriodDtype):
        return True
    if values.dtype.kind != "O":
        return False
    present = values.dropna()
    sample = present.iloc[:: 1 + len(present) // _SAMPLE].astype(str)
    is_date = np.isfinite(read_dates(sample).days) & ~sample.str.fullmatch(r"\s*\d+(\.\d+)?\s*").to_numpy(
        bool
    )
    return len(sample) > 0 and bool(is_date.mean() > 0.7)


def far_dates(days: Floats) -> NDArray[np.bool_]:
    """The few dates that lie far before or after all the others, as a mistyped year or 1900-01-01 does."""
    counts = pd.Series(days).value_counts(sort=False).sort_index()
    distinct, ends = counts.index.to_numpy(np.float64), counts.to_numpy().cumsum()
    if (n_known := int(counts.sum())) < 5:
        return np.zeros(len(days), dtype=bool)
    few = max(1, min(3, n_known // 10), n_known // 50)
    core = distinct[(ends > few) & (ends - counts.to_numpy() < n_known - few)]
    # A slow start is common, so an early date must lie further out than a late one.
    last = _last_in_reach(core, distinct, 60)
    if counts.iloc[-1] == 1 and len(distinct) > 1:  # After a holiday, more than one line would follow.
        last = min(last, _last_in_reach(distinct[:-1], distinct, 21, is_alone=True))
    first = -_last_in_reach(-core[::-1], -distinct[::-1], 180)
    return (days < first) | (days > last)


def placeholder_dates(days: Floats) -> NDArray[np.bool_]:
    """A turn of the year that many rows share, decades from the others: 1900-01-01 or 2099-12-31."""
    counts = pd.Series(days).value_counts(sort=False).sort_index()
    if len(counts) < 10:
        return np.zeros(len(days), dtype=bool)
    steps = np.diff(counts.index.to_numpy(np.float64))
    nearest = np.minimum(np.append(steps, np.inf), np.append(np.inf, steps))
    is_apart = nearest > max(10 * YEAR, 8 * np.median(steps))
    is_new_year = (counts.index.to_numpy(np.float64) + 4) % YEAR < 8
    return np.isin(days, counts.index[is_apart & is_new_year & (counts.to_numpy() > 3)])


def _last_in_reach(core: Floats, outer: Floats, least_leap: float, is_alone: bool = False) -> float:
    """Walk outwards, and stop at a leap that dwarfs the steps before it and that a wrong year explains.

    One line alone may have any slip, such as its day and month swapped.
    """
    reached = core.tolist()
    for day in outer[outer > core[-1]]:
        leap, longest_step = day - reached[-1], np.diff(reached[-50:]).max(initial=0)
        is_in_season = (day - reached[0] + 7) % YEAR <= reached[-1] - reached[0] + 14
        may_be_slip = is_in_season or leap > (60 if is_alone else YEAR)
        if len(core) > 1 and leap > max(least_leap, 8 * longest_step) and may_be_slip:
            break
        if leap > 5 * YEAR and len(core) == 1:
            break
        reached.append(day)
    return float(reached[-1])


def are_years(days: Floats) -> bool:
    """Whether all are the first of January, as which a bare year is read."""
    distinct = pd.unique(days[~np.isnan(days)]).astype("datetime64[D]")
    return bool(np.all(distinct == distinct.astype("datetime64[Y]")))


def iso_date(day: float) -> str:
    return str(np.datetime64(int(day), "D"))


def _as_arrow(distinct: pd.Index) -> pa.Array:
    return pa.array(pd.Series(distinct).astype(str), pa.string())


def _from_numbers(numbers: Floats, order: DateOrder | None) -> Dates:
    """A count of days or seconds, or else digits such as 2024 and 20240403."""
    usual = np.median(numbers) if len(numbers) else 0
    for least, most, per_day, start in _NUMBER_CLOCKS:
        if least <= usual < most:
            days = np.floor(numbers / per_day) - start
            return Dates(np.where((numbers >= least) & (numbers < most), days, np.nan))
    return _from_text(pa.array([f"{number:.0f}" for number in np.floor(numbers)], pa.string()), order)


def _from_text(texts: pa.Array, given: DateOrder | None, are_births: bool = False) -> Dates:
    # Without their times, a million different cells are a few thousand different days.
    places, shorter = pd.factorize(pc.replace_substring_regex(texts, _LAST_TIME, "").to_pandas())
    bare = pc.utf8_slice_codeunits(_as_arrow(shorter), 0, 100)
    for pattern, replacement in _WITHOUT_TIMES:
        bare = pc.replace_substring_regex(bare, pattern, replacement)
    codes, distinct = pd.factorize(pc.utf8_trim_whitespace(bare).to_pandas())
    codes = codes[places]
    sample = distinct[:: 1 + len(distinct) // _SAMPLE]
    if len(sample) < len(distinct) and np.isnan(_readings(list(sample))).all(axis=0).mean() > 0.9:
        return Dates(np.full(len(texts), np.nan))
    cells = list(distinct)
    readings = dict(zip(ORDERS, _readings(cells), strict=True))
    days, order, rivals = readings["mdy"], None, []
    if not all(np.array_equal(each, days, equal_nan=True) for each in readings.values()):
        has_dots = any("." in cell for cell in cells[:_SAMPLE])
        order, *others = _likely_orders(readings, given, has_dots)
        days = readings[order]
        rivals = [each for each in others if not np.array_equal(readings[each], days, equal_nan=True)]
    if not any(re.search(r"\d{4}", cell) for cell in sample):
        days = _in_one_run(days, are_births)
    return Dates(days[codes], order, tuple(rivals))


def _in_one_run(days: Floats, are_births: bool) -> Floats:
    """For two-digit years: beside 50, 49 is the year before and not 99 years later."""
    months = days.astype("datetime64[D]").astype("datetime64[M]")
    years = np.unique(months[np.isfinite(days)].astype("datetime64[Y]").astype(int) + 1970)
    if not len(years) or years[-1] < (_UNBORN if are_births else _FAR_AHEAD):
        return days
    # The years form a circle of a hundred, which is cut at its longest step.
    steps = np.diff(years, prepend=years[-1] - 100)
    if are_births:  # The cut must leave nobody unborn, and move nobody who may well be a child.
        steps[(years < _UNBORN - 20) | (years > years[years >= _UNBORN][0])] = 0
    earliest = years[steps.argmax()]
    if earliest == years[0] and not are_births:
        return days
    is_late = months >= np.datetime64(str(earliest), "M")
    century = months.astype("datetime64[D]") - (months - 1200).astype("datetime64[D]")
    return np.where(is_late, days - century.astype(np.float64), days)


def _likely_orders(
    readings: dict[DateOrder, Floats], given: DateOrder | None, has_dots: bool
) -> list[DateOrder]:
    """The orders that the column allows, the likeliest first."""
    counts = {order: int(np.isfinite(days).sum()) for order, days in readings.items()}
    most = max(counts.values())
    if given and counts[given] >= 0.9 * most:
        return [given]
    spans = {
        order: float(np.ptp(np.nanquantile(days, [0.05, 0.95])))
        for order, days in readings.items()
        if counts[order] >= 0.9 * most
    }
    if "ymd" in spans and len(spans) > 1:
        # Days taken for years scatter a short period over three decades.
        with_year_last = min(span for order, span in spans.items() if order != "ymd")
        if 2 * spans["ymd"] < with_year_last - YEAR:
            return ["ymd"]
        if 2 * with_year_last < spans["ymd"] - YEAR:
            del spans["ymd"]
    orders = [order for order in spans if counts[order] == max(counts[each] for each in spans)]
    if has_dots and "dmy" in orders:  # Only Americans put the month first, and they do not write dots.
        return ["dmy"]

    def unlikeliness(order: DateOrder) -> tuple[bool, bool, float]:
        dates = readings[order][np.isfinite(readings[order])].astype("datetime64[D]")
        is_monthly = most > 6 and np.all(dates == dates.astype("datetime64[M]"))
        return order == "ymd", not is_monthly, spans[order]

    return sorted(orders, key=unlikeliness)


def _readings(cells: list[str]) -> Floats:
    """The day of each cell in each of the `ORDERS`, as three rows."""
    dates = np.array([_spellings(cell) for cell in _made_plain(cells)], dtype=np.int64).reshape(-1, 3, 3)
    year, month, day = dates.T
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1)
    exists = (year >= 1500) & (year <= 2500) & (month >= 1) & (month <= 12)
    exists &= days.astype("datetime64[M]") == months
    return np.where(exists, days.astype(np.float64), np.nan)


def _made_plain(cells: list[str]) -> list[str]:
    """Settle the short forms that only the whole column explains."""

    def nearly_all(pattern: str) -> list[re.Match[str]]:
        found = [match for cell in cells if (match := re.fullmatch(pattern, cell))]
        return found if len(found) >= 0.8 * len(cells) else []

    if nearly_all(r"(19|20)\d\d(0[1-9]|1[0-2])"):
        return [f"{cell[:4]}-{cell[4:]}" for cell in cells]
    seasons = nearly_all(r"(\d{4}) ?[-/–] ?(?:\d\d)?(\d\d)")
    if len(seasons) > 1 and all((int(each[1]) + 1) % 100 == int(each[2]) for each in seasons):
        return [cell[:4] for cell in cells]
    # "Jan 24" is a month of 2024, unless the numbers run through the days of a month.
    numbers = {int(each[1]) for each in nearly_all(r"[^\W\d]+\W*(\d\d?)")}
    if len(numbers) > 24 and numbers <= set(range(1, 32)):
        return [""] * len(cells)
    return cells


def _spellings(cell: str) -> tuple[_Date, _Date, _Date]:
    """What a cell says in each of the `ORDERS`."""
    cell = unicodedata.normalize("NFKC", cell).lower()
    tokens = [] if _FOREIGN_MARK.search(cell) else _TOKEN.findall(cell)
    numbers = [token for token in tokens if token.isdecimal()]
    words = [token for token in tokens if not token.isdecimal() and token not in FILLERS]
    if len(numbers) == 3 and len(words) <= 3 and _WHOLE_DATE.search(cell):
        words = []
    if not words and len(numbers) == 1 and 6 <= len(digits := numbers[0]) <= 8:
        digits = digits.zfill(len(digits) + len(digits) % 2)  # A number has lost its leading zero.
        month_first, day_first, _ = _in_each_order(digits[:2], digits[2:4], digits[4:])
        return month_first, day_first, (_year(digits[:-4]), int(digits[-4:-2]), int(digits[-2:]))
    if not words and len(numbers) == 1 and "20000" <= numbers[0] < "60000" and len(numbers[0]) == 5:
        return (_parts(date(1970, 1, 1) + timedelta(int(numbers[0]) - _SPREADSHEET_1970)),) * 3
    if not numbers or max(map(len, numbers)) > 4:
        return (_NO_DATE,) * 3
    if not words and len(numbers) == 3:
        return _in_each_order(*numbers)
    # Other words are a weekday or a zone. In French and Spanish, "mar" before the month is Tuesday.
    months = [word for word in words if word in MONTHS]
    if (
        len(numbers) == 2
        and months
        and (len(words) == 1 or (len(words) <= 3 and max(map(len, numbers)) == 4))
    ):
        first, last = numbers
        day_first = (_year(last), MONTHS[months[-1]], int(first))
        year_first = (_year(first), MONTHS[months[-1]], int(last))
        if len(first) == 4:
            return (year_first,) * 3
        may_lead = len(last) == 2 and re.search(r"\d\d[-/][^\W\d]+[-/]\d\d", cell)
        return day_first, day_first, year_first if may_lead else day_first
    return (_period(tokens, numbers, words),) * 3


def _in_each_order(first: str, second: str, third: str) -> tuple[_Date, _Date, _Date]:
    year_first = (_year(first), int(second), int(third))
    if len(first) == 4:
        return (year_first,) * 3
    return (_year(third), int(first), int(second)), (_year(third), int(second), int(first)), year_first


def _period(tokens: list[str], numbers: list[str], words: list[str]) -> _Date:
    """The first day of a year, half, quarter, month or week."""
    word = " ".join(words)
    if len(numbers) == 1:
        if word in MONTHS and (len(numbers[0]) == 4 or tokens[-1] == numbers[0]):
            return _year(numbers[0]), MONTHS[word], 1
        return (int(numbers[0]), 1, 1) if not word and len(numbers[0]) == 4 else _NO_DATE
    if len(numbers) != 2:
        return _NO_DATE
    part, year = sorted(numbers, key=len)
    if word in ("w", "wk", "week", "kw") and 1 <= int(part) <= 53 and 1500 <= int(year) <= 2500:
        return _parts(date.fromisocalendar(int(year), 1, 1) + timedelta(weeks=int(part) - 1))
    if word in _PARTS_OF_A_YEAR and (len(year) == 4 or word == "q"):
        return _year(year), _PARTS_OF_A_YEAR[word] * (int(part) - 1) + 1, 1
    return (int(year), int(part), 1) if not word and len(year) == 4 and len(part) <= 2 else _NO_DATE


def _parts(day: date) -> _Date:
    return day.year, day.month, day.day


def _year(digits: str) -> int:
    if len(digits) == 2:
        return int(digits) + (2000 if int(digits) < 50 else 1900)
    return int(digits) if len(digits) == 4 else 0
