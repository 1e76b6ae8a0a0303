"""The kinds that a user may give a column: those that most of its cells can be read as."""

import numpy as np
import pandas as pd

from ..reading.dates import read_dates
from .circles import PERIODS, circle_positions, hour_unit
from .durations import duration_unit
from .evidence import Column
from .profile import KINDS, MAX_LEVELS
from .tags import SEPARATORS
from .values import numbers_in, yes_or_no

_SAMPLE = 500


def possible_kinds(cells: pd.Series) -> list[str]:
    present = cells.dropna()
    column = Column(present.iloc[:: 1 + len(present) // _SAMPLE])
    some, is_number = column.cells, column.numeric
    if not column.count:
        return ["text"]

    def are_most(values: np.ndarray) -> bool:
        return bool(np.isfinite(values).mean() > 0.7)

    fits = {kind: are_most(circle_positions(kind, some)) for kind in PERIODS} | {
        "number": is_number or (some.dtype.kind == "O" and are_most(numbers_in(some))),
        "duration": not is_number and bool(duration_unit("duration", some)),
        "year": column.is_whole and 1000 <= column.low <= column.high <= 2500,
        "date": (not is_number or column.low > 1500) and are_most(read_dates(some).days),
        "category": column.repeats_levels or (not is_number and 2 <= column.n_levels <= MAX_LEVELS),
        "ordered": not is_number and 2 <= column.n_levels <= MAX_LEVELS,
        "yes/no": column.n_levels <= 8 and are_most(yes_or_no(some)),
        "tick": column.n_levels <= 3 and len(present) < len(cells),
        "tags": any(mark in word for word in column.words for mark in SEPARATORS),
        "latitude": -90 <= column.low <= column.high <= 90 and not column.is_whole,
        "longitude": -180 <= column.low <= column.high <= 360 and not column.is_whole,
        "text": True,
    }
    fits["hour"] = fits["hour"] or bool(hour_unit(cells))
    for kind in ("weekday", "month"):
        fits[kind] = fits[kind] and (column.is_whole or not is_number)
    return [kind for kind in KINDS if fits[kind]]
