"""Values that go round: the hours of a day, weekdays, months and compass directions."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..reading.date_words import MONTHS as MONTH_NUMBERS
from ..reading.dates import read_hours
from ..table import is_number_column
from .vocabulary import COMPASS_POINTS, MONTHS, OTHER_WEEKDAYS, WEEKDAYS
from .words import word_key, words_of

Floats = NDArray[np.float64]
PERIODS = {"hour": 24.0, "weekday": 7.0, "month": 12.0, "compass": 360.0}
_POSITIONS: dict[str, dict[str, float]] = {
    "weekday": {name.lower()[:length]: at for at, name in enumerate(WEEKDAYS, 1) for length in (3, 4, 5, 9)}
    | {name: at for names in OTHER_WEEKDAYS for at, name in enumerate(names.split(), 1)},
    "month": {name: float(number) for name, number in MONTH_NUMBERS.items()},
    "compass": {point.lower(): 22.5 * at for at, point in enumerate(COMPASS_POINTS)},
}
_NAMES = {"weekday": WEEKDAYS, "month": MONTHS}
HHMM = "hhmm"
"""The unit of a time of day that is written with no colon, as 930 is for 09:30."""
_TELLING_TIMES, _TELLING_HOURS = 15, 4


def word_position(kind: str, word: str) -> float:
    """1 for Monday or January, and a compass point's degrees. NaN if the word is not of this kind."""
    key = word_key(word).rstrip(".")
    if kind == "compass":
        key = re.sub(r"(?<=n)orth|(?<=s)outh|(?<=e)ast|(?<=w)est|[- ]", "", key)
    return float(_POSITIONS.get(kind, {}).get(key, np.nan))


def hour_unit(cells: pd.Series) -> str:
    """`HHMM` if so many numbers end in 00 to 59, and none above, that it is no chance. Otherwise ""."""
    numbers = pd.to_numeric(cells.dropna().iloc[:: 1 + len(cells) // 2000].astype("string"), errors="coerce")
    times = np.unique(numbers.dropna().to_numpy(np.float64))
    are_telling = (times >= 100) & ~np.isin(times, range(0, 2400, 50))
    is_sure = are_telling.sum() >= _TELLING_TIMES and numbers.notna().mean() > 0.9
    is_sure = is_sure and len(np.unique(times // 100)) >= _TELLING_HOURS and (times % 100).max() >= 30
    return HHMM if is_sure and np.isfinite(_from_digits(times, HHMM)).all() else ""


def _from_digits(numbers: Floats, unit: str) -> Floats:
    if unit != HHMM:
        return numbers
    hours, minutes = np.divmod(np.where((numbers >= 0) & (numbers <= 2400), numbers, np.nan), 100)
    return np.where(np.isin(minutes, range(60)), hours + minutes / 60, np.nan)


def circle_positions(kind: str, cells: pd.Series, unit: str = "") -> Floats:
    """Each cell's place on the circle, in the units of `PERIODS`, or NaN."""
    if is_number_column(cells):
        numbers = _from_digits(cells.to_numpy(np.float64, na_value=np.nan), unit)
    elif cells.dtype.kind == "M":
        numbers = np.asarray(read_hours(cells) if kind == "hour" else [np.nan] * len(cells), np.float64)
    else:
        codes, words = words_of(cells)
        spelt = pd.Series(words, dtype="string")
        found = read_hours(spelt) if kind == "hour" else np.array([word_position(kind, w) for w in words])
        digits = pd.to_numeric(spelt, errors="coerce").to_numpy(np.float64, na_value=np.nan)
        numbers = np.append(np.where(np.isnan(found), _from_digits(digits, unit), found), np.nan)[codes]
    return np.where((numbers >= 0) & (numbers <= PERIODS[kind]), numbers, np.nan)


def position_in_words(kind: str, position: float) -> str:
    """Such as "23:30", "Friday" or "NW"."""
    if kind == "hour":
        return "{:02}:{:02}".format(*divmod(round(60 * position) % 1440, 60))
    if kind == "compass":
        return COMPASS_POINTS[round(position / 22.5) % 16]
    return _NAMES[kind][(round(position) - 1) % len(_NAMES[kind])]


def circular_mean(positions: Floats, period: float) -> float:
    angle = np.angle(np.exp(2j * np.pi * positions / period).sum())
    return float(angle / (2 * np.pi) * period % period)
