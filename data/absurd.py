"""Slips among a column's numbers, such as an ID typed into a column of incomes."""

import numpy as np
from numpy.typing import NDArray

_LEAP = 30


def is_absurd(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    """At most one value in twenty, each 30 times further from the median than any of the others.

    A heavy tail has no such leap in it. NaN is not absurd.
    """
    known = values[~np.isnan(values)]
    if not len(known):
        return np.zeros(len(values), dtype=bool)
    away = np.abs(values - np.median(known))
    furthest = np.sort(away[~np.isnan(away)])[-2 - len(known) // 20 :]
    leaps = np.flatnonzero((furthest[1:] > _LEAP * furthest[:-1]) & (furthest[:-1] > 0))
    return away > (furthest[leaps[0]] if len(leaps) else np.inf)
