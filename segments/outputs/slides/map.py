"""The map of the rows, as a scatter chart."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_MARKER_STYLE
from pptx.util import Pt

from data.preparing.recipe import Floats

from ...arrays import Ints
from ...findings import Findings
from ..coasts import coasts_around
from ..plane import Plane
from .canvas import Box, Deck, Line, add_element, fill, paint, writable
from .charts import Points, add_chart, label_point, place_plot, scale_axis, tick_step
from .fitting import width_of
from .together import beside_key

_MARKERS = {"CIRCLE": "●", "SQUARE": "■", "TRIANGLE": "▲", "DIAMOND": "♦"}
_MOST_COASTS, _COAST = 40, "8A94A3"
Layer = tuple[str, Floats, Callable[[Any], None]]
"""A series' name, its points, and what styles it."""


def map_slide(deck: Deck, findings: Findings, plane: Plane, clusters: Ints) -> None:
    """`clusters` are those of the plane's rows."""
    looks = {each.cluster: (each.caption, each.colour) for each in findings.segments}
    if findings.summary.n_noise:
        looks[-1] = "In no segment", -1
    marks = list(_MARKERS.values())
    key = [Line(text, bullet=marks[max(ink, 0) % len(marks)], ink=ink) for text, ink in looks.values()]
    slide = deck.add(
        _title(plane, findings.noun), plane.note or "A mark for each, in the colour of its segment."
    )
    box = beside_key(slide, key)
    layers: list[Layer] = [
        (text, plane.xy[own], partial(_as_marks, ink, len(clusters)))
        for cluster, (text, ink) in looks.items()
        if (own := clusters == cluster).any()
    ]
    middles = plane.middles(clusters)
    numbers = [(cluster + 1, int(np.sum(clusters == cluster))) for cluster in middles]
    layers.append(("Labels", plane.xy[list(middles.values())], partial(_as_labels, numbers)))
    _draw(slide, box, plane, layers)


def _title(plane: Plane, noun: str) -> str:
    if plane.is_geographic:
        return "Where the segments lie"
    if headings := [axis.heading for axis in plane.axes if axis.heading]:
        return f"The segments by {' and '.join(headings)}"
    return f"A map on which {noun} that are alike lie together"


def _draw(slide: Any, box: Box, plane: Plane, layers: list[Layer]) -> None:
    across, up = plane.axes
    # A scatter chart has only numbers at its ticks, so words are the labels of marks that are not drawn.
    left = 0.5 + max((width_of(word, 12) for word in up.words.values()), default=0.5) if up.title else 0.05
    margins = {"left": left, "right": 0.4, "top": 0.1, "bottom": 0.7 if across.title else 0.05}
    low, high = plane.as_drawn.min(axis=0), plane.as_drawn.max(axis=0)
    if plane.is_geographic:
        low, high = _true_to_scale(low, high, (box.width - left - 0.4) / (box.height - 0.8))
        layers += [("Coast or border", line, _as_coast) for line in _coasts(plane.xy, low, high)]
    for side, axis in enumerate(plane.axes):
        if axis.words:
            low[side], high[side] = min(low[side], *axis.words) - 0.2, max(high[side], *axis.words) + 0.2
    limits = [
        _limits(axis.is_log, bool(axis.words) or plane.is_geographic, low[at], high[at])
        for at, axis in enumerate(plane.axes)
    ]
    for side, axis in enumerate(plane.axes):
        if axis.words:
            start, end = limits[1 - side]  # A mark that rounding puts outside would be dropped.
            ticks = np.full((len(axis.words), 2), start + min(1e-6 * (end - start), abs(start) or 1))
            ticks[:, side] = list(axis.words)
            position = XL_LABEL_POSITION.LEFT if side else XL_LABEL_POSITION.BELOW
            layers.append(("Ticks", ticks, partial(_as_ticks, list(axis.words.values()), position)))
    # LibreOffice loses a series that comes before a longer one. This also puts small segments on top.
    layers.sort(key=lambda layer: -len(layer[1]))
    data = Points()
    for name, xy, _ in layers:
        series = data.add_series(writable(name))
        for x, y in xy.tolist():
            series.add_data_point(float(f"{x:.10g}"), float(f"{y:.10g}"))
    chart = add_chart(slide, box, XL_CHART_TYPE.XY_SCATTER, data, f"A map of the segments. {plane.note}", 12)
    for (_, _, style), series in zip(layers, chart.plots[0].series, strict=True):
        style(series)
    for drawn, axis, ends in zip((chart.category_axis, chart.value_axis), plane.axes, limits, strict=True):
        # The slide's title names the column, and the axis's own would lie over its words.
        scale_axis(drawn, replace(axis, title=" ") if axis.words else axis, *ends)
    place_plot(chart, box, **margins)


def _limits(is_log: bool, is_fixed: bool, low: float, high: float) -> tuple[float, float]:
    """Round ones, since a scatter chart would start at zero. On a log axis they come as logarithms."""
    if is_log:
        return float(10 ** np.floor(low)), float(10 ** np.ceil(high))
    if is_fixed:
        return float(low), float(high)
    step = tick_step(high - low)
    margin = 0.01 * (high - low) or step
    start = 0.0 if 0 <= low < margin else np.floor((low - margin) / step) * step
    return float(start), float(np.ceil((high + margin) / step) * step)


def _true_to_scale(low: Floats, high: Floats, aspect: float) -> tuple[Floats, Floats]:
    """Degrees around the rows, widened until a mile is as long across as it is up."""
    middle, span = (low + high) / 2, np.maximum(1.06 * (high - low), 1e-4)
    degrees = aspect / max(np.cos(np.radians(middle[1])), 0.2)
    height = max(span[1], span[0] / degrees)
    half = np.array([height * degrees, height]) / 2
    return middle - half, middle + half


def _coasts(xy: Floats, low: Floats, high: Floats) -> list[Floats]:
    def pieces() -> Iterator[Floats]:
        for layer in coasts_around(*xy.T).values():
            corners = layer.reshape(-1, 2).astype(np.float64).round(4)
            is_inside = ((low <= corners) & (corners <= high)).sum(axis=1) == 2
            for line in np.split(np.arange(len(corners)), np.flatnonzero(np.diff(is_inside)) + 1):
                if len(line) > 1 and is_inside[line[0]]:
                    yield corners[line]

    return sorted(pieces(), key=lambda line: -np.ptp(line, axis=0).max())[:_MOST_COASTS]


def _as_marks(ink: int, n_drawn: int, series: Any) -> None:
    series.marker.style = XL_MARKER_STYLE[list(_MARKERS)[max(ink, 0) % len(_MARKERS)]]
    series.marker.size = 8 if n_drawn <= 500 else 5 if n_drawn <= 1500 else 4
    fill(series.marker.format, ink)
    series.marker.format.line.fill.background()


def _as_coast(series: Any) -> None:
    series.marker.style, series.format.line.width = XL_MARKER_STYLE.NONE, Pt(0.75)
    paint(series.format.line.color, _COAST)


def _as_ticks(words: list[str], position: XL_LABEL_POSITION, series: Any) -> None:
    series.marker.style = XL_MARKER_STYLE.NONE
    for point, word in zip(series.points, words, strict=True):
        label_point(point, word, 12 if len(words) <= 8 else 9, position)


def _as_labels(numbers: list[tuple[int, int]], series: Any) -> None:
    """Each segment's number, by its count of marks. It would hide a few, so it then stands above them."""
    series.marker.style = XL_MARKER_STYLE.NONE
    for point, (number, n_marks) in zip(series.points, numbers, strict=True):
        position = XL_LABEL_POSITION.CENTER if n_marks >= 10 else XL_LABEL_POSITION.ABOVE
        label_point(point, f" {number} ", 12, position, bold=True)
    for words in series._element.xpath("c:dLbls/c:dLbl/c:tx"):
        words.addnext(back := add_element(words.getparent(), "c:spPr"))
        add_element(
            add_element(add_element(back, "a:solidFill"), "a:schemeClr", val="bg1"), "a:alpha", val=80000
        )
