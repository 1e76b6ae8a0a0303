"""Lengths of time, which are measurements though they are not stored as numbers."""

import pandas as pd

from .vocabulary import DURATION_WORDS

SECONDS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_WITH_UNIT = r"-?\d+ days?,?( \+?\d\d?:\d\d:\d\d(\.\d+)?)?|P(\d+D)?(T[\d.HMS]+)?|(\d+ ?(d|h|min|m|s) ?){2,}"
_CLOCK = r"\d+:[0-5]\d(:[0-5]\d(\.\d+)?)?"


def duration_unit(name: str, values: pd.Series) -> str:
    """The key of `SECONDS` that suits a column of durations, or "" if it is none."""
    if values.dtype.kind != "m":
        cells = values.iloc[:2000].dropna().iloc[:50].astype(str).str.strip()
        # 9:30 may be a time of day, so it needs a telling name, or hours that no clock shows.
        is_no_clock = cells.str.match(r"(2[5-9]|[3-9]\d|\d{3,}):").mean() > 0.1 or _are_under_an_hour(values)
        pattern = f"{_WITH_UNIT}|{_CLOCK}" if is_no_clock or DURATION_WORDS.search(name) else _WITH_UNIT
        if values.dtype.kind != "O" or not cells.str.fullmatch(pattern).mean() > 0.8:
            return ""
    usual = in_seconds(values).abs().quantile(0.75)
    fitting = (unit for unit, seconds in SECONDS.items() if usual >= 2 * seconds)
    return "" if pd.isna(usual) else next(fitting, "seconds")


def _are_under_an_hour(values: pd.Series) -> bool:
    """A sorted log may begin at midnight, so the cells are taken from all over."""
    cells = values.iloc[:: 1 + len(values) // 50].dropna().astype(str)
    return cells.nunique() > 10 and bool(cells.str.fullmatch(r"00?:\d\d:\d\d").all())


def in_seconds(values: pd.Series) -> pd.Series:
    """NaN for a cell that is no duration. 3:20 is minutes and seconds."""
    if values.dtype.kind != "m":
        text = values.astype("string").str.strip().str.replace(r"^(\d+:\d\d)$", r"0:\1", regex=True)
        values = pd.to_timedelta(text.where(text.str.contains("[:a-zA-Z]")), errors="coerce")
    return values.dt.total_seconds()
