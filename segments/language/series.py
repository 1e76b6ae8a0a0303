"""Names and sentences for a series of years, which speak of level and trend."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from data.preparing.recipe import Floats

from ..measures.series import Series
from .text import opening

_ALIKE = 0.25
"""In standard deviations, a difference too small to change a word."""
_STEEP = 10
"""Times."""
_LEVELS = {
    1: ("",),
    2: ("low", "high"),
    3: ("low", "mid", "high"),
    4: ("lowest", "low", "high", "highest"),
    5: ("lowest", "low", "mid", "high", "highest"),
}


@dataclass(frozen=True)
class _Course:
    word: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.word} {self.detail}".strip()


def series_names(series: Series) -> list[str]:
    """Such as "High and falling". Segments that would share a name give their level as a number."""

    def name(level: str, course: _Course) -> str:
        return opening(f"{level}{', ' if course.detail else ' and '}{course}" if level else str(course))

    courses = [_course(series, line) for line in series.lines]
    names = list(map(name, _level_words(series), courses))
    counts = Counter(names)
    return [
        opening(f"{course}, usually {_shown(np.median(line), 2)}") if counts[each] > 1 else each
        for each, line, course in zip(names, series.lines, courses, strict=True)
    ]


def series_points(series: Series) -> list[list[str]]:
    """For each segment, its level and its course, with the numbers."""
    early, _, late = (
        "–".join(dict.fromkeys((part[0], part[-1]))) for part in _thirds(np.array(series.periods))
    )
    points = []
    for line in series.lines:
        start, _, end = (part.mean() for part in _thirds(line))
        course = _course(series, line)
        turn = {"peak": line.max(), "dip": line.min()}.get(course.word)
        points.append(
            [
                f"usually {_shown(np.median(line))} (against {_shown(np.median(series.overall))} overall)",
                f"from {_shown(start)} in {early} to {_shown(end)} in {late}",
                *([] if turn is None else [f"a {course} at {_shown(turn)}"]),
            ]
        )
    return points


def _level_words(series: Series) -> list[str]:
    """By rank, with one word for segments that lie close together."""
    heights = np.mean([each.contrasts[:, 0] for each in series.columns], axis=0)
    tiers, tier, floor = {}, -1, -np.inf
    for cluster in np.argsort(np.median(series.lines, axis=1), kind="stable"):
        if heights[cluster] > floor + _ALIKE:
            tier, floor = tier + 1, heights[cluster]
        tiers[cluster] = tier
    words = _LEVELS[min(tier + 1, 5)]
    # With more tiers than words, the first and last word still go to one tier each.
    places = range(5) if tier < 5 else [0, *(1 + 3 * each // (tier - 1) for each in range(tier - 1)), 4]
    return [words[places[tiers[cluster]]] for cluster in range(len(heights))]


def _course(series: Series, line: Floats) -> _Course:
    """A change counts if it is large for the table or for this line, and exceeds the line's own wobble."""
    start, middle, end = (part.mean() for part in _thirds(line))
    deviation = np.median([each.attribute.spread for each in series.columns])
    wobble = 2 * np.median(np.abs(np.diff(line, 2))) / np.sqrt(len(line) / 3)
    least = max(_ALIKE * min(deviation, np.abs(line).mean()), wobble if len(line) > 8 else 0)
    if middle > max(start, end) + least:
        return _Course("peak", f"in {series.periods[line.argmax()]}")
    if middle < min(start, end) - least:
        return _Course("dip", f"in {series.periods[line.argmin()]}")
    if abs(end - start) > least:
        is_steep = 0 < _STEEP * min(start, end) < max(start, end) and abs(end - start) > 4 * least
        return _Course("rising" if end > start else "falling", "steeply" if is_steep else "")
    return _Course("uneven" if line.std() > max(deviation, np.abs(line).mean()) / 2 else "steady")


def _thirds(values: np.ndarray) -> list[np.ndarray]:
    return np.split(values, [len(values) // 3, -(len(values) // 3)])


def _shown(value: float, digits: int = 3) -> str:
    return f"{float(f'{value:.{digits}g}'):z,.12g}"
