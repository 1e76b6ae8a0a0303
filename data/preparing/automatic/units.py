"""Columns that are in one unit, and so must not be stretched one by one."""

import re
from collections.abc import Sequence

import numpy as np

from ...columns.vocabulary import AXES, heading_words
from ..recipe import Floats

_WIDE = 16
_UNITS = r"[mck]?m|[mk]?g|px|in|ft|s|ms|deg|usd|eur|gbp|(minute|second|hour|day|dollar|euro|met(er|re))s"


def is_plane(names: Sequence[str], bulks: Sequence[Floats], any_skewed: bool) -> bool:
    """Whether these are the axes of a drawing. `bulks` are their sorted values, less strays."""
    if not 2 <= len(names) <= 3:
        return False
    lows, highs = np.array([(bulk[0], bulk[-1]) for bulk in bulks]).T
    widest, narrowest = np.sort(highs - lows)[[-1, 0]]
    lasts = {heading_words(name)[-1] for name in names}
    if {name.lower() for name in names} <= AXES:
        return bool(widest <= 10 * narrowest)
    if len(names) > 2 or any_skewed or any(len(np.unique(bulk)) < min(12, len(bulk) / 2) for bulk in bulks):
        return False
    if len(lasts) == 1 and re.fullmatch(_UNITS, lasts.pop()):
        return bool(widest <= 10 * narrowest)
    return bool(widest <= 3 * narrowest and lows.max() < highs.min())


def on_one_scale(columns: Sequence[Floats]) -> list[int]:
    """The columns of a wide table that nearly all run between the same ends, as pixels or ratings do.

    Z-scores would blow up those that hardly vary, such as the corners of a picture.
    """
    if len(columns) < _WIDE:
        return []
    lows, highs = np.array([(ordered[0], ordered[-1]) for ordered in columns]).T
    low, high = np.median(lows), np.median(highs)
    slack = (high - low) / 10
    members = np.flatnonzero((lows >= low - slack) & (highs <= high + 5 * slack))
    alike = np.mean((np.abs(lows - low) <= slack) & (np.abs(highs - high) <= 2 * slack)) > 0.5
    are_flags = np.median([np.count_nonzero(np.diff(ordered)) for ordered in columns]) < 2
    return members.tolist() if alike and not are_flags and len(members) >= 0.9 * len(columns) else []
