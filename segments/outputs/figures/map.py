"""The rows on a plane, each in its segment's colour."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray
from plotly.graph_objects import Figure

from ...language.sentences import headline
from ...language.text import cut, spoken
from ...measures.analysis import Analysis
from ..colours import colour
from ..plane import Arrow, Axis, Plane, plane_of
from .style import Spec, captions, legend, plain, slide

_WHERE = "<br>%{x:,.4~r}, %{y:,.4~r}"
_MOST_LARGE_BADGES = 30  # More would hide the rows.
_SYMBOLS = "circle square triangle-up diamond triangle-down cross x triangle-right triangle-left"
"""Those of the player (ui/web/player/raster.js)."""


def map_figure(
    analysis: Analysis, names: Sequence[str], columns: Sequence[str] | None = None, kind: str = "map"
) -> Figure:
    plane = plane_of(analysis, kind, columns)
    rows, clusters = plane.rows, analysis.clusters[plane.rows]
    called = np.array([plain(cut(name, 80)) for name in analysis.prepared.names_of(rows)], dtype=object)
    traces, size = [], 9 if len(rows) <= 500 else 6 if len(rows) <= 1500 else 5
    symbols, where = _SYMBOLS.split(), _WHERE * bool(plane.axes[0].title)
    titles = [*captions(analysis.summary, names), f"Noise ({analysis.summary.n_noise:,})"]
    for cluster in (*range(analysis.k), *[-1] * bool(analysis.summary.n_noise)):
        own = clusters == cluster
        symbol = symbols[max(cluster, 0) % len(symbols)]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": titles[cluster],
                "x": plane.xy[own, 0],
                "y": plane.xy[own, 1],
                "text": called[own].tolist(),
                "marker": {
                    "color": colour(cluster, 0.8),
                    "size": size * (1.3 if "triangle" in symbol else 1),
                    "symbol": symbol,
                },
                "hovertemplate": f"<b>%{{text}}</b><br>{titles[cluster]}{where}<extra></extra>",
            }
        )
    badges = [_badge(plane, cluster, analysis.k, clusters == cluster) for cluster in range(analysis.k)]
    return slide(
        traces,
        f"{spoken(PurePath(analysis.table.name).stem, 50)}: {headline(analysis.summary)}",
        plane.note,
        legend=legend(analysis.k),
        showlegend=True,
        xaxis=_axis(plane.axes[0]),
        yaxis=_axis(plane.axes[1]),
        annotations=[*(part for arrow in plane.arrows for part in _arrow(arrow)), *badges],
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


def _arrow(arrow: Arrow) -> list[Spec]:
    line = {"x": arrow.tip[0], "y": arrow.tip[1], "ax": 0, "ay": 0, "axref": "x", "ayref": "y", "text": ""}
    label = {
        "x": arrow.label[0],
        "y": arrow.label[1],
        "text": f"<b>{plain(arrow.column)}</b>",
        "xanchor": "left" if arrow.tip[0] > 0 else "right",
        "font": {"shadow": "auto"},
        "showarrow": False,
    }
    return [line | {"arrowhead": 2, "arrowwidth": 1.3, "arrowcolor": colour(-1)}, label]


def _badge(plane: Plane, cluster: int, k: int, own: NDArray[np.bool_]) -> Spec:
    """The segment's number. On a log axis, Plotly places annotations by the logarithm."""
    x, y = plane.as_drawn[plane.middle(own)]
    is_crowded = k > _MOST_LARGE_BADGES
    return {
        "x": x,
        "y": y,
        "text": str(cluster) if is_crowded else f"<b> {cluster} </b>",
        "showarrow": False,
        "font": {"color": "#1f2633", "size": 10 if is_crowded else 14},
        "bgcolor": "rgba(255,255,255,0.8)",
        "yshift": 20 * int(own.sum() < 10),  # It would hide a tiny segment.
        "bordercolor": colour(cluster),
        "borderwidth": 0 if is_crowded else 2,
    }
