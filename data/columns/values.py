"""A column's cells as the values of its kind."""

import numpy as np
import pandas as pd

from ..reading.dates import DateOrder, read_dates
from ..table import is_number_column
from .circles import PERIODS, Floats, circle_positions, position_in_words
from .durations import SECONDS, in_seconds
from .profile import ColumnProfile
from .tags import tags_of
from .vocabulary import NO, YES
from .words import loose_key, word_key, words_of

NO_YES = ("no", "yes")


def typed_values(frame: pd.DataFrame, profile: ColumnProfile) -> pd.Series:
    """A column of a table's frame as its kind has it, with the same index. Nothing is filled in.

    | Kind | Values |
    |---|---|
    | number, year, duration, latitude, longitude, hour | Floats. Codes such as -999, and 0, 0, are NaN |
    | date | Days, as `datetime64[s]` |
    | category, ordered, yes/no, tick, weekday, month | A categorical, with its levels in their order |
    | compass | Floats for degrees, and a categorical for points such as NW |
    | tags | Tuples of text |
    | text | Text |
    """
    cells, kind = frame[profile.name], profile.kind
    values: object
    if kind == "text":
        return cells.astype("string")
    if kind == "date":
        days = days_in(cells, profile.date_order, profile.codes)
        values = days.astype("datetime64[D]").astype("datetime64[s]")
    elif kind == "tags":
        codes, lists = tags_of(cells, profile.unit)
        values = np.fromiter(lists, object)[codes]
    elif kind in ("yes/no", "tick"):
        answers = ticked(cells) if kind == "tick" else yes_or_no(cells)
        values = pd.Categorical.from_codes(np.nan_to_num(answers, nan=-1).astype(np.int8), NO_YES)
    elif kind in ("category", "ordered"):
        values = _levels(cells, profile.order)
    elif kind in PERIODS:
        values = _on_circle(cells, kind, profile.unit)
    else:
        values = numbers_in(cells, profile.unit, profile.codes)
        if profile.partner:
            other = numbers_in(frame[profile.partner])
            north, east = (values, other) if kind == "latitude" else (other, values)
            values = np.where(is_on_globe(north, east), values, np.nan)
    return pd.Series(values, frame.index, name=profile.name)


def numbers_in(cells: pd.Series, unit: str = "", codes: tuple[float, ...] = ()) -> Floats:
    """NaN for a cell that holds no finite number, or one of `codes`. A duration is counted in `unit`."""
    if not is_number_column(cells):
        cells = in_seconds(cells) / SECONDS[unit] if unit in SECONDS else pd.to_numeric(cells, "coerce")
    found = cells.to_numpy(dtype=np.float64, na_value=np.nan)
    return np.where(np.isinf(found) | np.isin(found, codes), np.nan, found)


def days_in(cells: pd.Series, order: DateOrder | None, codes: tuple[float, ...]) -> Floats:
    """Counted from 1970. NaN for a cell that holds no date, or one of `codes`."""
    days = read_dates(cells, order).days
    return np.where(np.isin(days, codes), np.nan, days)


def is_on_globe(latitudes: Floats, longitudes: Floats) -> np.ndarray:
    """0, 0 is what programs write for an unknown place."""
    is_unknown = (latitudes == 0) & (longitudes == 0)
    return (np.abs(latitudes) <= 90) & (np.abs(longitudes) <= 360) & ~is_unknown


def yes_or_no(cells: pd.Series) -> Floats:
    """1 for yes, 0 for no, and NaN for anything else."""
    codes, words = words_of(cells)
    keys = [loose_key(word.rstrip(".")) for word in words]
    return np.array([*(1 if key in YES else 0 if key in NO else np.nan for key in keys), np.nan])[codes]


def ticked(cells: pd.Series) -> Floats:
    """1 for any mark, and 0 for a blank or a no."""
    codes, words = words_of(cells)
    return np.array([*(loose_key(word) not in NO for word in words), False], dtype=np.float64)[codes]


def _levels(cells: pd.Series, order: tuple[str, ...]) -> pd.Categorical:
    codes, words = words_of(cells)
    if not order:
        return pd.Categorical.from_codes(codes, pd.Index(words, dtype=object))
    places = {word_key(word): place for place, word in enumerate(order)}
    positions = np.array([*(places.get(word_key(word), -1) for word in words), -1])
    return pd.Categorical.from_codes(positions[codes], pd.Index(order, dtype=object), ordered=True)


def _on_circle(cells: pd.Series, kind: str, unit: str) -> Floats | pd.Categorical:
    positions, numeric = circle_positions(kind, cells, unit), is_number_column(cells)
    if kind == "hour" or (kind == "compass" and numeric):
        return positions
    codes, distinct = pd.factorize(positions, sort=True)
    # Programs differ on which weekday comes first, and on whether January is 0.
    if numeric and (kind == "weekday" or 0 in distinct):
        names = [f"{position:g}" for position in distinct]
    else:
        names = [position_in_words(kind, position) for position in distinct]
    places, levels = pd.factorize(pd.Index(names, dtype=object))
    return pd.Categorical.from_codes(np.append(places, -1)[codes], levels)
