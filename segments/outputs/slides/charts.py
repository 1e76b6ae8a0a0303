"""PowerPoint's own charts, each with a workbook behind it, so that it can be edited and restyled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import (
    XL_AXIS_CROSSES,
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.dml import MSO_LINE
from pptx.util import Pt

from data._writing import Column
from data._xlsx import Sheet, frame_sheet, write_xlsx
from data.recipe import Floats

from ...arrays import Ints
from ...language.text import cut
from ..plane import Axis, Plane
from .canvas import Box, Line, add_element, fill, paint, width_of, writable

_GRID, _AXIS = "E9ECF1", "AAB2BF"
_MARKERS = {"CIRCLE": "●", "SQUARE": "■", "TRIANGLE": "▲", "DIAMOND": "♦"}


# python-pptx would write a name such as "=1+1" into the workbook as a formula.
class _Categories(CategoryChartData):
    @property
    def xlsx_blob(self) -> bytes:
        frame = pd.DataFrame(
            zip([each.label for each in self.categories], *(each.values for each in self), strict=True)
        )
        headers = [" ", *(series.name for series in self)]
        return write_xlsx({"Sheet1": (headers, frame_sheet(frame)[1])})


class _Points(XyChartData):
    @property
    def xlsx_blob(self) -> bytes:
        """As the chart expects it: one series under the other, each after a blank row and its name."""
        rows: list[tuple[Any, Any]] = []
        for series in self:
            rows += [("", ""), ("", series.name), *zip(series.x_values, series.y_values, strict=True)]
        columns = [
            Column(
                pa.array(map(str, cells)),
                np.array([np.nan if isinstance(cell, str) else cell for cell in cells]),
            )
            for cells in zip(*rows[2:], strict=True)
        ]
        sheet: Sheet = list(rows[1]), columns
        return write_xlsx({"Sheet1": sheet})


@dataclass(frozen=True)
class Bars:
    name: str
    values: Floats
    labels: Sequence[str]
    inks: Sequence[int | str]


def _chart(slide: Any, box: Box, kind: XL_CHART_TYPE, data: Any, about: str, size: float) -> Any:
    frame = slide.shapes.add_chart(kind, *box.emu, data)
    frame.element.xpath(".//p:cNvPr")[0].set("descr", writable(about))
    chart = frame.chart
    # python-pptx's own are negative, which the format forbids.
    for number in chart.element.xpath(".//c:axId | .//c:crossAx"):
        number.set("val", number.get("val").lstrip("-"))
    chart.has_title, chart.has_legend, chart.font.size = False, False, Pt(size)
    for axis in (chart.category_axis, chart.value_axis):
        axis.has_major_gridlines, axis.major_tick_mark = False, XL_TICK_MARK.NONE
        axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
        paint(axis.format.line.color, _AXIS)
    return chart


def _say(frame: Any, text: str, size: float, bold: bool = False) -> None:
    run = frame.paragraphs[0].add_run()
    run.text, run.font.size, run.font.bold = writable(text), Pt(size), bold
    frame.word_wrap = False


def _label(point: Any, text: str, size: float, position: XL_LABEL_POSITION, bold: bool = False) -> None:
    _say(point.data_label.text_frame, text, size, bold)
    point.data_label.position = position


def _place_plot(chart: Any, box: Box, left: float, right: float, top: float, bottom: float) -> None:
    """Fix the margins of the plot, which each program would otherwise choose in its own way."""
    area = chart.element.chart.plotArea
    for old in area.xpath("c:layout"):
        area.remove(old)
    area.insert(0, layout := add_element(area, "c:layout"))
    manual = add_element(layout, "c:manualLayout")
    across = {"x": left / box.width, "y": top / box.height}
    sizes = {"w": 1 - (left + right) / box.width, "h": 1 - (top + bottom) / box.height}
    for name, value in {"layoutTarget": "inner", "xMode": "edge", "yMode": "edge", **across, **sizes}.items():
        add_element(manual, f"c:{name}", val=value)


def add_bars(slide: Any, box: Box, categories: Sequence[str], *series: Bars, reach: float = 0) -> None:
    """Level bars, from the top down. Their labels carry the numbers, so the scale is left out.

    It spans at least `reach` on either side of zero.
    """
    count, widest = len(categories) * len(series), 0.55 * box.width
    size = (16 if count <= 8 else 12 if count <= 16 else 10) if box.width > 8 else 12
    # A label that wraps can push its neighbours off the axis.
    size = int(min(size, max(10, widest / max(width_of(each, 1) for each in categories))))
    categories = [cut(each, int(len(each) * widest / width_of(each, size))) for each in categories]
    data = _Categories()
    data.categories = list(map(writable, categories))
    for bars in series:
        data.add_series(writable(bars.name), np.nan_to_num(bars.values).tolist())
    chart = _chart(slide, box, XL_CHART_TYPE.BAR_CLUSTERED, data, f"{series[-1].name}, as bars", size)
    chart.category_axis.reverse_order, chart.value_axis.visible = True, False
    chart.plots[0].gap_width, chart.plots[0].vary_by_categories = 55, False
    for drawn, bars in zip(chart.plots[0].series, series, strict=True):
        drawn.invert_if_negative = False
        fill(drawn.format, bars.inks[0])
        for point, label, ink in zip(drawn.points, bars.labels, bars.inks, strict=True):
            fill(point.format, ink)
            _label(point, label, size, XL_LABEL_POSITION.OUTSIDE_END)
        # PowerPoint asks each point, and would draw a negative one white.
        for marks in drawn._element.xpath("c:dPt"):
            marks.insert(1, add_element(marks, "c:invertIfNegative", val=0))

    left = max(width_of(each, size) for each in categories) + 0.25
    plot_height = min(box.height - 0.1, size / 11 * len(categories))
    _place_plot(chart, box, left, 0.05, *[(box.height - plot_height) / 2] * 2)
    # Room for the labels beyond the longest bars.
    values = np.nan_to_num(np.concatenate([[-reach, reach], *(bars.values for bars in series)]))
    room = (max(width_of(label, size) for bars in series for label in bars.labels) + 0.1) / (box.width - left)
    sides = np.array([values.min() < 0, values.max() > 0 or not values.any()]) * min(room, 0.38)
    span = (np.ptp(values) or 1) / (1 - sides.sum())
    chart.value_axis.minimum_scale = float(values.min() - sides[0] * span)
    chart.value_axis.maximum_scale = float(values.max() + sides[1] * span)


def add_lines(slide: Any, box: Box, periods: Sequence[str], lines: Mapping[int, tuple[str, Floats]]) -> None:
    """A line over time for each cluster. That of -1, for all rows, is dashed."""
    data = _Categories()
    data.categories = periods
    for name, values in lines.values():
        data.add_series(writable(name), values.tolist())
    chart = _chart(slide, box, XL_CHART_TYPE.LINE, data, "The segments' means over time", 12)
    for series, cluster in zip(chart.plots[0].series, lines, strict=True):
        series.smooth, series.format.line.width = False, Pt(1.5 if cluster < 0 else 2.25)
        series.format.line.dash_style = MSO_LINE.DASH if cluster < 0 else MSO_LINE.SOLID
        paint(series.format.line.color, cluster)
    means = np.array([values for _, values in lines.values()])
    if means.max() > 50 * means.min() > 0:
        _scale(chart.value_axis, Axis("Log scale", is_log=True), np.log10(means), margin=0)
    chart.value_axis.has_major_gridlines = True
    paint(chart.value_axis.major_gridlines.format.line.color, _GRID)


def add_map(slide: Any, box: Box, plane: Plane, clusters: Ints, captions: Mapping[int, str]) -> None:
    """`captions` are by cluster, with -1 for noise."""
    labels = [
        (f" {cluster} ", plane.xy[plane.middle(own)], "CENTER" if own.sum() >= 10 else "ABOVE")
        for cluster in captions
        if cluster >= 0 and (own := clusters == cluster).any()
    ]
    labels += [(arrow.column, arrow.label, "RIGHT" if arrow.tip[0] > 0 else "LEFT") for arrow in plane.arrows]
    layers: list[tuple[str, Floats, Callable[[Any], None]]] = [
        *(
            (text, plane.xy[clusters == at], partial(_as_marks, at, len(clusters)))
            for at, text in captions.items()
        ),
        *((arrow.column, np.array([[0, 0], arrow.tip]), _as_arrow) for arrow in plane.arrows),
        ("Labels", np.array([place for _, place, _ in labels]), partial(_as_labels, labels)),
    ]
    # LibreOffice loses a series that comes before a longer one. This also puts small segments on top.
    order = sorted(range(len(layers)), key=lambda at: -len(layers[at][1]))
    data = _Points()
    for name, xy, _ in (layers[at] for at in order):
        series = data.add_series(writable(name))
        for x, y in xy.tolist():
            series.add_data_point(float(f"{x:.10g}"), float(f"{y:.10g}"))
    chart = _chart(slide, box, XL_CHART_TYPE.XY_SCATTER, data, f"A map of the segments. {plane.note}", 12)
    for at, series in zip(order, chart.plots[0].series, strict=True):
        layers[at][2](series)
    _scale(chart.category_axis, plane.axes[0], plane.as_drawn[:, 0], margin=0.1 if plane.arrows else 0.01)
    _scale(chart.value_axis, plane.axes[1], plane.as_drawn[:, 1], margin=0.01)
    left, bottom = 1 if plane.axes[1].title else 0.05, 0.7 if plane.axes[0].title else 0.05
    _place_plot(chart, box, left, 0.4, 0.1, bottom)


def key_lines(captions: Mapping[int, str]) -> list[Line]:
    """A legend as text, since a chart's own neither keeps the segments' order nor fits long names."""
    marks = list(_MARKERS.values())
    return [Line(text, bullet=marks[max(at, 0) % len(marks)], ink=at) for at, text in captions.items()]


def _as_marks(cluster: int, n_drawn: int, series: Any) -> None:
    series.marker.style = XL_MARKER_STYLE[list(_MARKERS)[max(cluster, 0) % len(_MARKERS)]]
    series.marker.size = 8 if n_drawn <= 500 else 5 if n_drawn <= 1500 else 4
    fill(series.marker.format, cluster)
    series.marker.format.line.fill.background()


def _as_arrow(series: Any) -> None:
    series.marker.style, series.format.line.width = XL_MARKER_STYLE.NONE, Pt(1.25)
    paint(series.format.line.color, -1)
    add_element(series._element.xpath("c:spPr/a:ln")[0], "a:tailEnd", type="triangle")


def _as_labels(labels: Sequence[tuple[str, Floats, str]], series: Any) -> None:
    series.marker.style = XL_MARKER_STYLE.NONE
    for point, (text, _, side) in zip(series.points, labels, strict=True):
        _label(point, text, 12, getattr(XL_LABEL_POSITION, side), bold=True)
    for words in series._element.xpath("c:dLbls/c:dLbl/c:tx"):
        words.addnext(back := add_element(words.getparent(), "c:spPr"))
        add_element(
            add_element(add_element(back, "a:solidFill"), "a:schemeClr", val="bg1"), "a:alpha", val=80000
        )


def _scale(axis: Any, about: Axis, values: Floats, margin: float) -> None:
    """Round limits, since a scatter chart would start at zero. `values` are logarithms on a log axis."""
    span = float(np.ptp(values)) or 1
    power = 10.0 ** np.floor(np.log10(span / 4))
    step = (
        1
        if about.is_log or about.words
        else float(next(n * power for n in (1, 2, 5, 10) if span / (n * power) <= 9))
    )
    low = np.floor((values.min() - margin * span * (not 0 <= values.min() < span)) / step) * step
    high = np.ceil((values.max() + margin * span) / step) * step
    if about.is_log:
        scaling = axis._element.scaling
        scaling.insert(0, add_element(scaling, "c:logBase", val=10))
        low, high = 10 ** np.floor(values.min()), 10 ** np.ceil(values.max())
    else:
        axis.major_unit = step
    axis.minimum_scale, axis.maximum_scale = float(low), float(high)
    axis.crosses, axis.visible = XL_AXIS_CROSSES.MINIMUM, bool(about.title)
    if about.title:
        key = ", ".join(f"{place} = {word}" for place, word in about.words.items())
        _say(axis.axis_title.text_frame, about.title + f" ({key})" * bool(key), 13)
        axis.tick_labels.number_format = "#,##0" if step >= 1 and not 0 < low < 1 else "General"
        axis.has_major_gridlines = True
        paint(axis.major_gridlines.format.line.color, _GRID)
