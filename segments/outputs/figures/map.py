"""The rows on a plane, each in its segment's colour."""

import numpy as np
from plotly.graph_objects import Figure

from data.preparing.recipe import Floats

from ...findings import Findings, SegmentFindings
from ...language.text import cut
from ...measures.analysis import Analysis
from ..colours import colour
from ..plane import Axis, Plane
from .style import Spec, captions, legend, plain, slide

_WHERE = "<br>%{x:,.4~r}, %{y:,.4~r}"
_MOST_LARGE_BADGES = 30  # More would hide the rows.
_SYMBOLS = "circle square triangle-up diamond triangle-down cross x triangle-right triangle-left"
"""Those of the player (ui/web/player/raster.js)."""


def map_figure(analysis: Analysis, findings: Findings, plane: Plane) -> Figure:
    rows, clusters = plane.rows, analysis.clusters[plane.rows]
    called = np.array([plain(cut(name, 80)) for name in analysis.prepared.names_of(rows)], dtype=object)
    traces, size = [], 9 if len(rows) <= 500 else 6 if len(rows) <= 1500 else 5
    symbols, where = (
        _SYMBOLS.split(),
        _WHERE if plane.axes[0].title and not any(each.words for each in plane.axes) else "",
    )
    titles = [*captions(findings), f"Noise ({analysis.summary.n_noise:,})"]
    inks = dict(enumerate(findings.colours)) | ({-1: -1} if analysis.summary.n_noise else {})
    for cluster, ink in inks.items():
        own = clusters == cluster
        symbol = symbols[max(ink, 0) % len(symbols)]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": titles[cluster],
                "x": plane.xy[own, 0],
                "y": plane.xy[own, 1],
                "text": called[own].tolist(),
                "marker": {
                    "color": colour(ink, 0.8),
                    "size": size * (1.3 if "triangle" in symbol else 1),
                    "symbol": symbol,
                },
                "hovertemplate": f"<b>%{{text}}</b><br>{titles[cluster]}{where}<extra></extra>",
            }
        )
    badges = [
        _badge(
            plane.as_drawn[middle], findings.segments[cluster], analysis.k, int(np.sum(clusters == cluster))
        )
        for cluster, middle in plane.middles(clusters).items()
    ]
    yaxis = _axis(plane.axes[1])
    if plane.is_geographic:  # A degree of longitude shrinks towards the poles.
        yaxis |= {"scaleanchor": "x", "scaleratio": 1 / max(np.cos(np.radians(plane.xy[:, 1].mean())), 0.2)}
    return slide(
        traces,
        f"{cut(findings.table, 50)}: {findings.headline}",
        plane.note,
        legend=legend(analysis.k),
        showlegend=True,
        xaxis=_axis(plane.axes[0]),
        yaxis=yaxis,
        annotations=badges,
    )


def _axis(axis: Axis) -> Spec:
    spec: Spec = {"title": {"text": plain(axis.title)}, "visible": bool(axis.title)}
    if axis.is_log:
        return spec | {"type": "log", "dtick": 1, "exponentformat": "none"}
    return spec | (
        {"tickvals": list(axis.words), "ticktext": list(map(plain, axis.words.values()))}
        if axis.words
        else {}
    )


def _badge(place: Floats, segment: SegmentFindings, k: int, n_drawn: int) -> Spec:
    """The segment's number. On a log axis, Plotly places annotations by the logarithm."""
    x, y = place
    is_crowded = k > _MOST_LARGE_BADGES
    return {
        "x": x,
        "y": y,
        "text": str(segment.number) if is_crowded else f"<b> {segment.number} </b>",
        "showarrow": False,
        "font": {"color": "#1f2633", "size": 10 if is_crowded else 14},
        "bgcolor": "rgba(255,255,255,0.8)",
        "yshift": 20 if n_drawn < 10 else 0,  # It would hide a tiny segment.
        "bordercolor": colour(segment.colour),
        "borderwidth": 0 if is_crowded else 2,
    }
