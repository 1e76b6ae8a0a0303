"""The profiles of a series of years, as a line for each segment."""

import numpy as np
from plotly.graph_objects import Figure

from ...findings import Findings
from ...language.profile import Statistic, statistics_note
from ...measures.series import Series
from ..colours import colour
from .style import Spec, captions, legend, slide

_WIDEST_RANGE = 30
"""Beyond this many times the lowest segment's level, a plain axis would flatten all lines but one."""


def series_figure(series: Series, findings: Findings) -> Figure:
    lines = np.vstack([series.lines, series.overall])
    sizes = np.abs(lines)
    low = float(np.median(sizes, axis=1).min())
    is_wide = sizes.max() > _WIDEST_RANGE * low > 0 and sizes.max() > 10 * np.median(sizes)
    styles: list[Spec] = [{"color": colour(each), "width": 3} for each in findings.colours]
    styles.append({"color": colour(-1), "width": 2, "dash": "dot"})
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": caption,
            "x": series.years.tolist(),
            "y": (np.arcsinh(line / low) if is_wide else line).tolist(),
            "text": [f"{period}: {value:,.4g}" for period, value in zip(series.periods, line, strict=True)],
            "hovertemplate": "%{text}<extra></extra>",
            "line": style,
        }
        for caption, line, style in zip([*captions(findings), "All rows"], lines, styles, strict=True)
    ]
    step = -(-len(series.years) // 10)
    xaxis = {"tickvals": series.years[::step].tolist(), "ticktext": series.periods[::step], "showgrid": False}
    yaxis: Spec = {"title": {"text": "Value, on a log-like scale" if is_wide else "Value"}}
    if is_wide:
        powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(sizes.max()) + 1)
        ticks = np.concatenate([-powers, [0], powers])
        yaxis |= {
            "tickvals": np.arcsinh(ticks / low).tolist(),
            "ticktext": [f"{tick:,.12g}" for tick in ticks],
        }
    note = f"{statistics_note(map(Statistic, series.columns))}."
    return slide(
        traces, "The segments over time", note, xaxis=xaxis, yaxis=yaxis, legend=legend(len(lines) - 1)
    )
