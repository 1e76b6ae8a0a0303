"""The shape of each ID's series: how it runs through the year, the week or the day, or bends over time."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from ..reading.dates import YEAR
from .lines import Floats, Lines, Positions

MIDDLE = "the middle third"
PARTS = {
    "quarter": ("Jan–Mar", "Apr–Jun", "Jul–Sep", "Oct–Dec"),
    "month": tuple(calendar.month_abbr[1:]),
    "weekday": ("Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays", "Sundays"),
    "hour": ("0–4 h", "4–8 h", "8–12 h", "12–16 h", "16–20 h", "20–24 h"),
    "course": ("the first third", MIDDLE, "the last third"),
}
"""The ways to divide time."""
DIVISION_OF = {part: division for division, parts in PARTS.items() for part in parts}
_LEAST_SHARE = 0.1
"""Of the variance within the series, what their differences of shape must explain to be clustered."""


@dataclass(frozen=True)
class Shape:
    division: str
    parts: tuple[str, ...]
    """Those that the table has."""
    share: float
    """Of the variance within the series, what their differences in these parts explain beyond chance."""


def parts_of(division: str, lines: Lines) -> Positions:
    """For each line, its place in `PARTS[division]`, or -1."""
    assert lines.days is not None
    days = np.nan_to_num(lines.days).astype(np.int64)
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12
    match division:
        case "quarter":
            places = months // 3
        case "month":
            places = months
        case "weekday":
            places = (days + 3) % 7
        case "hour":
            places = np.nan_to_num(lines.hours // 4, nan=-1).astype(np.int64)
        case _:
            first, last = np.nanmin(lines.days), np.nanmax(lines.days)
            places = (3 * (days - first) // (last - first + 1)).astype(np.int64)
    return np.where(np.isnan(lines.days), -1, places)


def in_part(part: str, lines: Lines, values: Floats) -> Floats:
    """Each ID's mean over one part of the time."""
    division = DIVISION_OF[part]
    return lines.mean(np.where(parts_of(division, lines) == PARTS[division].index(part), values, np.nan))


def telling_shapes(lines: Lines, values: Floats, is_relative: bool) -> list[Shape]:
    """The divisions of time over which the IDs differ from each other, beyond their levels and trends."""
    within = _within(lines, values, is_relative)
    shapes = {division: _shape(division, lines, within) for division in _divisions(lines)}
    if "month" in shapes and shapes["quarter"].share >= 0.6 * shapes["month"].share:
        del shapes["month"]
    elif "month" in shapes:
        del shapes["quarter"]
    course = shapes.pop("course", None)
    if cycles := [shape for shape in shapes.values() if shape.share >= _LEAST_SHARE]:
        return cycles
    # The first and the last third say what the trend does, so a bend must explain more than they.
    return [Shape("course", (MIDDLE,), course.share)] if course and course.share >= 3 * _LEAST_SHARE else []


def trends_differ(lines: Lines, values: Floats, is_relative: bool) -> bool:
    """Whether the IDs change from year to year in different ways, by more than chance."""
    frame = _without_common_course("month", lines, _within(lines, values, is_relative))
    flat, sloped = (_residual(frame, ["id", "part"], with_slope) for with_slope in (False, True))
    return _gain(flat, sloped) > 0


def falls_apart(levels: pd.Series) -> bool:
    """Whether one cut explains 85% of the variance. It explains 75% of evenly spread values."""
    values = np.sort(levels.dropna().to_numpy(np.float64))
    if len(values) < 2:
        return False
    values = np.log(values) if values[0] > 0 else values
    values, below = values - values.mean(), np.arange(1, len(values))
    explained = np.cumsum(values)[:-1] ** 2 * len(values) / (below * (len(values) - below))
    return bool(explained.max() > 0.85 * (values**2).sum())


def _within(lines: Lines, values: Floats, is_relative: bool) -> Floats:
    with np.errstate(all="ignore"):
        means = lines.mean(values)[lines.owners]
        within = values / means - 1 if is_relative else values - means
    return np.where(np.isfinite(within), within, np.nan)


def _divisions(lines: Lines) -> Iterator[str]:
    assert lines.days is not None
    days = np.unique(lines.days[np.isfinite(lines.days)])
    if len(days) > 1:
        step, span = np.median(np.diff(days)), np.ptp(days)
        if step < YEAR / 3 and span + step > 0.9 * YEAR:
            yield from ("quarter", "month") if step < 32 else ("quarter",)
        if step < 2 and span >= 6:
            yield "weekday"
        if len(days) >= 6:
            yield "course"
    if len(pd.unique(lines.hours[np.isfinite(lines.hours)] // 4)) > 2:
        yield "hour"


def _shape(division: str, lines: Lines, within: Floats) -> Shape:
    """An analysis of variance: what the IDs' parts explain beyond their trends and the common course."""
    frame = _without_common_course(division, lines, within)
    parts = tuple(PARTS[division][place] for place in np.unique(frame["part"]))
    whole = _residual(frame, ["id"], with_slope=False).squares
    by_trend, by_part = (_residual(frame, groups, with_slope=True) for groups in (["id"], ["id", "part"]))
    if whole < 1e-12 or len(parts) < 2:
        return Shape(division, parts, 0)
    if by_part.freedom > 0:
        return Shape(division, parts, _gain(by_trend, by_part) / whole)
    # One value for each part leaves no estimate of the noise. Shapes then show as correlated parts.
    profiles = frame.groupby(["id", "part"])["value"].mean().unstack().fillna(0).to_numpy()
    strengths = np.linalg.svd(profiles, compute_uv=False) ** 2
    by_chance = (1 / np.sqrt(len(parts) - 1) + 1 / np.sqrt(len(profiles))) ** 2
    return Shape(division, parts, min(strengths[0] / strengths.sum() - by_chance, by_trend.squares / whole))


def _without_common_course(division: str, lines: Lines, within: Floats) -> pd.DataFrame:
    places = parts_of(division, lines)
    frame = pd.DataFrame({"id": lines.owners, "part": places, "day": lines.days, "value": within})
    frame = frame[places >= 0].dropna()
    return frame.assign(value=frame["value"] - frame.groupby(["day", "part"])["value"].transform("mean"))


class _Residual(NamedTuple):
    squares: float
    freedom: int


def _residual(frame: pd.DataFrame, groups: list[str], with_slope: bool) -> _Residual:
    """What is left by a mean for each group, and perhaps a slope over time for each ID."""
    grouped = frame.groupby(groups)
    value, day = (frame[name] - grouped[name].transform("mean") for name in ("value", "day"))
    squares, freedom = float((value**2).sum()), len(frame) - grouped.ngroups
    if with_slope:
        spreads = (day**2).groupby(frame["id"]).sum()
        squares -= float(((value * day).groupby(frame["id"]).sum() ** 2 / spreads[spreads > 0]).sum())
        freedom -= int((spreads > 0).sum())
    return _Residual(max(squares, 0), freedom)


def _gain(simple: _Residual, full: _Residual) -> float:
    """The squares that the fuller model explains beyond chance, or 0 if the F test is not sure of any."""
    gained, spent = simple.squares - full.squares, simple.freedom - full.freedom
    if min(spent, full.freedom) <= 0 or gained < 1e-12:
        return 0
    noise = max(full.squares / full.freedom, 1e-12 * gained)
    return gained - spent * noise if stats.f.sf(gained / spent / noise, spent, full.freedom) < 1e-4 else 0
