"""PowerPoint's own charts, each with a workbook behind it, so that it can be edited and restyled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import (
    XL_AXIS_CROSSES,
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.dml import MSO_LINE
from pptx.util import Pt

from data.preparing.recipe import Floats
from data.writing.cells import Column
from data.writing.xlsx import Sheet, frame_sheet, write_xlsx

from ...language.text import cut
from ...measures.attributes import PLACES
from ..plane import Axis
from .canvas import Box, add_element, fill, paint, writable
from .fitting import width_of

_GRID, _AXIS = "E9ECF1", "AAB2BF"


# python-pptx would write a name such as "=1+1" into the workbook as a formula.
class _Categories(CategoryChartData):
    @property
    def xlsx_blob(self) -> bytes:
        frame = pd.DataFrame(
            zip([each.label for each in self.categories], *(each.values for each in self), strict=True)
        )
        headers = [" ", *(series.name for series in self)]
        return write_xlsx({"Sheet1": (headers, frame_sheet(frame)[1])})


class Points(XyChartData):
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


def add_chart(slide: Any, box: Box, kind: XL_CHART_TYPE, data: Any, about: str, size: float) -> Any:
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


def label_point(point: Any, text: str, size: float, position: XL_LABEL_POSITION, bold: bool = False) -> None:
    _say(point.data_label.text_frame, text, size, bold)
    point.data_label.position = position


def place_plot(chart: Any, box: Box, left: float, right: float, top: float, bottom: float) -> None:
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
    chart = add_chart(slide, box, XL_CHART_TYPE.BAR_CLUSTERED, data, f"{series[-1].name}, as bars", size)
    chart.category_axis.reverse_order, chart.value_axis.visible = True, False
    chart.plots[0].gap_width, chart.plots[0].vary_by_categories = 55, False
    for drawn, bars in zip(chart.plots[0].series, series, strict=True):
        drawn.invert_if_negative = False
        fill(drawn.format, bars.inks[0])
        for point, label, ink in zip(drawn.points, bars.labels, bars.inks, strict=True):
            fill(point.format, ink)
            label_point(point, label, size, XL_LABEL_POSITION.OUTSIDE_END)
        # PowerPoint asks each point, and would draw a negative one white.
        for marks in drawn._element.xpath("c:dPt"):
            marks.insert(1, add_element(marks, "c:invertIfNegative", val=0))

    left = max(width_of(each, size) for each in categories) + 0.25
    plot_height = min(box.height - 0.1, size / 11 * len(categories))
    place_plot(chart, box, left, 0.05, *[(box.height - plot_height) / 2] * 2)
    # Room for the labels beyond the longest bars.
    values = np.nan_to_num(np.concatenate([[-reach, reach], *(bars.values for bars in series)]))
    room = (max(width_of(label, size) for bars in series for label in bars.labels) + 0.1) / (box.width - left)
    sides = np.array([values.min() < 0, values.max() > 0 or not values.any()]) * min(room, 0.38)
    span = (np.ptp(values) or 1) / (1 - sides.sum())
    chart.value_axis.minimum_scale = float(values.min() - sides[0] * span)
    chart.value_axis.maximum_scale = float(values.max() + sides[1] * span)


def add_lines(slide: Any, box: Box, periods: Sequence[str], lines: Mapping[int, tuple[str, Floats]]) -> None:
    """Lines over time, by their position in the palette. That of -1, for all rows, is dashed."""
    data = _Categories()
    data.categories = periods
    for name, values in lines.values():
        data.add_series(writable(name), values.tolist())
    chart = add_chart(slide, box, XL_CHART_TYPE.LINE, data, "The segments over time", 12)
    for series, ink in zip(chart.plots[0].series, lines, strict=True):
        series.smooth, series.format.line.width = False, Pt(1.5 if ink < 0 else 2.25)
        series.format.line.dash_style = MSO_LINE.DASH if ink < 0 else MSO_LINE.SOLID
        paint(series.format.line.color, ink)
    drawn = np.array([values for _, values in lines.values()])
    if drawn.max() > 50 * drawn.min() > 0:
        low, high = 10 ** np.floor(np.log10(drawn.min())), 10 ** np.ceil(np.log10(drawn.max()))
        scale_axis(chart.value_axis, Axis("Log scale", is_log=True), float(low), float(high))
    chart.value_axis.has_major_gridlines = True
    paint(chart.value_axis.major_gridlines.format.line.color, _GRID)


def tick_step(span: float) -> float:
    """A round step of which there are four to nine in the span."""
    span = span or 1
    power = 10.0 ** np.floor(np.log10(span / 4))
    return float(next(times * power for times in (1, 2, 5, 10) if span / (times * power) <= 9))


def scale_axis(axis: Any, about: Axis, low: float, high: float) -> None:
    step = tick_step(high - low)
    if about.is_log:
        scaling = axis._element.scaling
        scaling.insert(0, add_element(scaling, "c:logBase", val=10))
    elif abs(low / step - round(low / step)) < 1e-6:
        axis.major_unit = step
    axis.minimum_scale, axis.maximum_scale = low, high
    axis.crosses, axis.visible = XL_AXIS_CROSSES.MINIMUM, bool(about.title)
    if not about.title:
        return
    _say(axis.axis_title.text_frame, about.title, 13)
    if about.words or about.kind in PLACES:
        axis.tick_label_position = XL_TICK_LABEL_POSITION.NONE
        return
    is_plain = about.kind == "year" or step < 1 or 0 < low < 1
    axis.tick_labels.number_format = "General" if is_plain else "#,##0"
    axis.has_major_gridlines = True
    paint(axis.major_gridlines.format.line.color, _GRID)
