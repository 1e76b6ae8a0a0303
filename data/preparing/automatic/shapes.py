"""What one column's sorted values show: steps, skew and stray values."""

import numpy as np

from algorithms.peaks import MANY_VALUES, evenness

from ..recipe import Floats

_LOG_GAIN = 0.05
"""In nats a row. A log-normal column with a deviation of 0.35 gains about this much."""
_GROUP = 5
"""The fewest far values that can be a group rather than slips."""


def usual_step(ordered: Floats) -> float:
    """The usual distance from one value to the next different one, or from a value that most rows have."""
    steps, away = np.diff(ordered), np.abs(ordered - ordered[len(ordered) // 2])
    if 2 * np.count_nonzero(away) < len(ordered):
        steps = away
    return float(np.median(steps[steps > 0])) if steps.any() else 0.0


def log_knee(ordered: Floats, forced: bool = False) -> float | None:
    """The knee of the log, if the values are more evenly spread on a log scale than as they are."""
    amounts = ordered[ordered != 0]
    if not len(amounts) or not (forced or np.count_nonzero(np.diff(ordered)) >= MANY_VALUES):
        return None
    grid = amounts[np.linspace(0.02 * len(amounts), 0.98 * len(amounts), 97).astype(np.intp)]
    if not forced and grid[-4] - grid[48] <= 1.5 * (grid[48] - grid[3]):
        return None
    # A lower knee would open a gap beside the zeros, or between the first few whole numbers.
    place = np.clip(2 * np.mean(ordered <= 0), 0.05, 0.6)
    knee = max(
        float(np.quantile(np.abs(amounts), place)),
        4 * float(np.diff(np.unique(grid)).min(initial=np.ptp(grid))),
    )
    if forced:
        return knee
    gain = evenness(np.arcsinh(grid / knee)) - np.log(np.hypot(grid, knee)).mean() - evenness(grid)
    return knee if gain > _LOG_GAIN else None


def usual_ends(ordered: Floats, fence: float) -> tuple[int, int, bool]:
    """The positions of the first and the last value that is no stray, and whether a far group is among them.

    A stray lies over `fence` deviations of the bulk from its mean, and in no tight group of its own.
    """
    count = len(ordered)
    if count < 2 * _GROUP or np.count_nonzero(np.diff(ordered)) < 2:
        return 0, count - 1, False
    cut = -(-count // 20)
    bulk = np.clip(ordered, ordered[cut], ordered[-1 - cut])
    is_one_value = bulk[0] == bulk[-1]
    scaled = (ordered - bulk.mean()) / deviation(ordered if is_one_value else bulk)
    (last, above), (first, below) = (
        _upper_end(side, fence, not is_one_value) for side in (scaled, -scaled[::-1])
    )
    return count - 1 - first, last, above or below


def _upper_end(scaled: Floats, fence: float, may_group: bool) -> tuple[int, bool]:
    inside = int(np.searchsorted(scaled, fence, "right")) - 1
    tail = scaled[inside:]
    gaps, widths = np.diff(tail), tail[_GROUP:] - tail[1 : 1 - _GROUP]
    starts = np.flatnonzero((widths <= 4) & (gaps[: len(widths)] >= np.maximum(2, 3 * widths)))
    if not (may_group and len(starts)):
        # Bounds are worth setting, and telling of, only for a value well beyond the fence.
        return inside if tail[-1] > 1.4 * fence else len(scaled) - 1, False
    start = starts[-1] + 1
    return inside + start + int(np.argmax(np.append(gaps[start:], np.inf) > 4)), True


def deviation(values: Floats) -> float:
    """Going through 0…1 first keeps the variance exact for tiny values and for those far from zero."""
    span = float(np.ptp(values))
    return span and span * float(((values - values.min()) / span).std())
