"""Columns that only say again what another says. Clustering both would make segments of that one thing."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms.common import Floats

from ..wording import quoted
from .circles import circle_positions
from .profile import MAX_LEVELS, ColumnProfile
from .values import days_in, typed_values

_SAMPLE, _MOST_COLUMNS = 5000, 200
_FEWEST_ROWS = 10
"""Outside the commonest level. Fewer agree by chance."""
_MOST_TWINS = 3
"""More columns that agree in every row are not one thing's code and names, but perfect groups."""
_LEVELLED = ("category", "ordered", "yes/no", "weekday", "month")
_KEPT_FIRST = ("outcome", "sensitive", "clustered")
Codes = NDArray[np.intp]


def overlaps(frame: pd.DataFrame, profiles: Mapping[str, ColumnProfile]) -> dict[str, str]:
    """For each clustered column that adds nothing to another, the reason."""
    # Of twins the first stays: the one that is not clustered anyway, or else the one in words.
    judged = sorted(
        (each for each in profiles.values() if each.role in _KEPT_FIRST),
        key=lambda each: (_KEPT_FIRST.index(each.role), each.numeric, each.name),
    )[:_MOST_COLUMNS]
    if all(each.kind == "number" for each in judged):
        return {}
    if len(frame) > _SAMPLE:
        frame = frame.iloc[:: 1 + len(frame) // _SAMPLE]
    levels: dict[str, Codes] = {}
    scales: dict[str, Floats] = {}
    for each in judged:
        if each.kind in _LEVELLED:
            levels[each.name] = typed_values(frame, each).cat.codes.to_numpy(np.intp)
        elif each.kind == "hour":
            scales[each.name] = circle_positions("hour", frame[each.name], each.unit)
        elif each.kind == "date":
            scales[each.name] = days_in(frame[each.name], each.date_order, each.codes)
        elif each.kind in ("number", "year", "duration"):
            scales[each.name] = values = typed_values(frame, each).to_numpy()
            if each.can_be_groups:
                levels[each.name] = pd.factorize(values)[0]
    levels = {name: codes for name, codes in levels.items() if _is_telling(codes)}
    twins = dict(_twins(levels, profiles))
    found = {name: f"repeats {quoted(first)}" for name, first in twins.items()}
    found |= dict(_same_moments(scales, profiles))
    scales = {name: values for name, values in scales.items() if name not in found}
    found |= dict(_parts_of_dates(levels, scales, profiles))
    settled = {*found, *twins.values()}
    words = {name: codes for name, codes in levels.items() if not (name in settled or profiles[name].numeric)}
    found |= dict(_bands(words, scales))
    return {name: reason for name, reason in found.items() if profiles[name].role == "clustered"}


def _is_telling(codes: Codes) -> bool:
    counts = np.bincount(codes[codes >= 0], minlength=1)
    n_levels = np.count_nonzero(counts)
    return bool(counts.sum() - counts.max() >= _FEWEST_ROWS and n_levels <= min(MAX_LEVELS, counts.sum() / 5))


def _twins(levels: Mapping[str, Codes], profiles: Mapping[str, ColumnProfile]) -> Iterator[tuple[str, str]]:
    """Each column with the one that it repeats, such as a town's initial with its name."""
    families: list[list[str]] = []
    for name, codes in levels.items():
        family = next((each for each in families if _match(levels[each[0]], codes)), None)
        if family is None:
            families.append([name])
        else:
            family.append(name)
    for first, *others in families:
        # Numbers that repeat numbers are left to the weights.
        if len(others) < _MOST_TWINS and profiles[first].kind != "number":
            yield from ((name, first) for name in others)


def _match(first: Codes, second: Codes) -> bool:
    return first.max() == second.max() and _decides(first, second) and _decides(second, first)


def _same_moments(
    scales: Mapping[str, Floats], profiles: Mapping[str, ColumnProfile]
) -> Iterator[tuple[str, str]]:
    """Such as the day on which a ride ends beside the day on which it starts."""
    for kinds in (("date", "year"), ("hour",)):
        names = [name for name in scales if profiles[name].kind in kinds]
        moments = pd.DataFrame({name: scales[name] for name in names})
        earliest = moments.mean()
        names.sort(key=lambda name: (profiles[name].kind, profiles[name].numeric, earliest[name]))
        # By rank, which a mistyped year does not upset.
        alike = moments.rank().corr(min_periods=_FEWEST_ROWS) > 0.995
        for place, name in enumerate(names):
            if first := next((other for other in names[:place] if alike.loc[name, other]), None):
                yield name, f"repeats {quoted(first)}"


def _parts_of_dates(
    levels: Mapping[str, Codes],
    scales: Mapping[str, Floats],
    profiles: Mapping[str, ColumnProfile],
) -> Iterator[tuple[str, str]]:
    """Such as a weekday, "Weekend" or a quarter beside its date, which brings its own where they matter."""
    for date in (name for name in scales if levels and profiles[name].kind == "date"):
        days = scales[date]
        months = np.nan_to_num(days).astype("datetime64[D]").astype("datetime64[M]").astype(np.intp)
        own = {"weekday": days % 7, "month": np.where(np.isnan(days), np.nan, months % 12)}
        for kind, values in own.items():
            part = pd.factorize(values)[0]
            # Among a few days, each has its own weekday or month, and anything about a day would follow.
            recurs = len(np.unique(days)) > 3 * (part.max() + 1)
            for name, codes in levels.items():
                if name not in scales and (recurs or profiles[name].kind == kind) and _decides(part, codes):
                    yield name, f"follows from {quoted(date)}"


def _decides(first: Codes, second: Codes) -> bool:
    both = (first >= 0) & (second >= 0)
    pairs = np.count_nonzero(np.bincount(first[both] * (second.max() + 1) + second[both]))
    return both.mean() > 0.8 and pairs == len(np.unique(first[both])) > 1


def _bands(words: Mapping[str, Codes], scales: Mapping[str, Floats]) -> Iterator[tuple[str, str]]:
    """Such as an age group beside the age: each level has its own stretch of the numbers."""
    numbers = pd.DataFrame(scales)
    for name, codes in words.items() if scales else ():
        by_level = numbers[codes >= 0].groupby(codes[codes >= 0])
        lows, highs = np.sort(by_level.min().to_numpy(), axis=0), np.sort(by_level.max().to_numpy(), axis=0)
        are_apart = (highs[:-1] < lows[1:]).all(axis=0) & (numbers.count().to_numpy() > 0.8 * len(numbers))
        if are_apart.any():
            yield name, f"follows from {quoted(numbers.columns[are_apart.argmax()])}"
