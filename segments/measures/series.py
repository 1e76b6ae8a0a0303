"""Years as columns are one series: a line over time for each segment."""

import re
from dataclasses import dataclass

import numpy as np

from data.preparing.recipe import Floats

from .summary import AttributeSummary, Summary

_FEWEST = 4
_PERIOD = re.compile(r"(?<!\d)((?:18|19|20)\d\d)(?:[-/ ]?[Qq]([1-4])|[-/M](0[1-9]|1[0-2]))?(?!\d)")


@dataclass(frozen=True, eq=False)
class Series:
    columns: tuple[AttributeSummary, ...]
    """In order of time."""
    periods: tuple[str, ...]
    """As the headings spell them: "1983", "2020 Q1" or "2020-01"."""
    years: Floats

    @property
    def lines(self) -> Floats:
        """(k, periods) medians."""
        return np.array([each.middles[:-1] for each in self.columns]).T

    @property
    def overall(self) -> Floats:
        return np.array([each.middles[-1] for each in self.columns])


def series_of(summary: Summary) -> Series | None:
    """If nearly all the headings differ only in their year, quarter or month."""
    runs: dict[str, dict[float, tuple[AttributeSummary, str]]] = {}
    clustered = summary.telling(clustered=True)
    for column in clustered:
        name = column.attribute.name
        if column.attribute.kind == "number" and (period := _PERIOD.search(name)):
            year, quarter, month = period.groups()
            time = int(year) + (int(quarter or 1) - 1) / 4 + (int(month or 1) - 1) / 12
            runs.setdefault(_PERIOD.sub("", name), {})[time] = column, period[0]
    run = max(runs.values(), key=len, default={})
    if len(run) < max(_FEWEST, 0.75 * len(clustered)):
        return None
    # A period in which some segment has no value cannot be compared.
    if len(times := [time for time in sorted(run) if not np.isnan(run[time][0].middles).any()]) < _FEWEST:
        return None
    columns, periods = zip(*(run[time] for time in times), strict=True)
    return Series(columns, periods, np.array(times))
