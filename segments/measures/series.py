"""Years as columns are one series: a line over time for each segment."""

import re
from dataclasses import dataclass

import numpy as np

from data.recipe import Floats

from .summary import Measure, Summary

_FEWEST = 4
_PERIOD = re.compile(r"(?<!\d)((?:18|19|20)\d\d)(?:[-/ ]?[Qq]([1-4])|[-/M](0[1-9]|1[0-2]))?(?!\d)")


@dataclass(frozen=True, eq=False)
class Series:
    measures: tuple[Measure, ...]
    """In order of time."""
    periods: tuple[str, ...]
    """As the headings spell them: "1983", "2020 Q1" or "2020-01"."""
    years: Floats

    @property
    def means(self) -> Floats:
        """(k, periods)"""
        return np.array([each.means for each in self.measures]).T

    @property
    def overall(self) -> Floats:
        return np.array([each.overall for each in self.measures])


def series_of(summary: Summary) -> Series | None:
    """If nearly all the headings differ only in their year, quarter or month."""
    runs: dict[str, dict[float, tuple[Measure, str]]] = {}
    for measure in summary.measures:
        if not measure.rule.levels and (period := _PERIOD.search(measure.name)):
            year, quarter, month = period.groups()
            time = int(year) + (int(quarter or 1) - 1) / 4 + (int(month or 1) - 1) / 12
            runs.setdefault(_PERIOD.sub("", measure.name), {})[time] = measure, period[0]
    run = max(runs.values(), key=len, default={})
    if len(run) < max(_FEWEST, 0.75 * len(summary.measures)):
        return None
    measures, periods = zip(*(run[time] for time in sorted(run)), strict=True)
    return Series(measures, periods, np.array(sorted(run)))
