"""The rows on a plane: two columns in their own units, or the first two principal components."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
from plotly.graph_objects import Figure

from algorithms import UserError
from data.recipe import Floats
from data.view import principal_axes
from data.wording import counted, named

from ...arrays import Ints
from ...language.sentences import headline
from ...language.text import cut, spoken
from ...measures.analysis import Analysis
from ...measures.splits import sample_of
from ..colours import colour
from .style import Spec, captions, legend, plain, slide

DRAWN_ROWS = 3000
"""Each is an SVG element, so that the exported map is a vector drawing."""
_ARROWS = 6
_WHERE = "<br>%{x:,.4~r}, %{y:,.4~r}<extra></extra>"
_SYMBOLS = "circle square triangle-up diamond triangle-down cross x triangle-right triangle-left"
"""Those of the player (ui/web/player/raster.js)."""


def map_figure(analysis: Analysis, names: Sequence[str], columns: Sequence[str] | None = None) -> Figure:
    prepared, rows = analysis.prepared, sample_of(analysis.clusters, DRAWN_ROWS)
    available, clusters = prepared.columns, analysis.clusters[rows]
    if columns and (len(set(columns)) != 2 or set(columns) - set(available)):
        raise UserError(f"A map shows two of the clustered columns: {named(available, most=12)}.")
    if columns or len(available) <= 2:
        xy, layout, note = _two_columns(
            analysis, rows, [available.index(name) for name in columns or available]
        )
    else:
        xy, layout, note = _components(analysis, rows)
    if len(rows) < len(analysis.clusters):
        note = f"{note} A sample of {len(rows):,} rows is drawn.".strip()

    called = np.array([plain(cut(name, 80)) for name in prepared.names_of(rows)], dtype=object)
    traces, size = [], 9 if len(rows) <= 500 else 6 if len(rows) <= 1500 else 5
    symbols = _SYMBOLS.split()
    titles = [*captions(analysis.summary, names), f"Noise ({analysis.summary.n_noise:,})"]
    for cluster in (*range(analysis.k), *[-1] * bool(analysis.summary.n_noise)):
        own = clusters == cluster
        symbol = symbols[max(cluster, 0) % len(symbols)]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": titles[cluster],
                "x": xy[own, 0],
                "y": xy[own, 1],
                "text": called[own].tolist(),
                "marker": {
                    "color": colour(cluster, 0.8),
                    "size": size * (1.3 if "triangle" in symbol else 1),
                    "symbol": symbol,
                },
                "hovertemplate": "<b>%{text}</b><br>" + titles[cluster] + _WHERE,
            }
        )
    # On a log axis, Plotly places annotations by the logarithm.
    for axis, name in enumerate(("xaxis", "yaxis")):
        xy = xy.copy()
        xy[:, axis] = np.log10(xy[:, axis]) if layout[name].get("type") == "log" else xy[:, axis]
    badges = [_badge(cluster, xy[clusters == cluster]) for cluster in range(analysis.k)]
    layout["annotations"] = [*layout.get("annotations", []), *badges]
    title = f"{spoken(PurePath(analysis.table.name).stem, 50)}: {headline(analysis.summary)}"
    return slide(traces, title, note, legend=legend(analysis.k), showlegend=True, **layout)


def _two_columns(analysis: Analysis, rows: Ints, positions: list[int]) -> tuple[Floats, Spec, str]:
    prepared = analysis.prepared
    xy = prepared.original(prepared.X[rows])[:, positions]
    axes: list[Spec] = []
    for position, values in zip(positions, xy.T, strict=True):
        measure = analysis.summary.measures[position]
        axes.append({"title": {"text": plain(spoken(measure.name))}})
        if measure.rule.curve == "log" and values.max() > 20 * values.min() > 1e-9 * values.max():
            axes[-1] |= {"type": "log", "dtick": 1, "exponentformat": "none"}
        elif measure.rule.levels:
            ticks = ("no", "yes") if measure.rule.marked else measure.rule.levels
            places = np.arange(len(ticks)) + (not measure.rule.marked)
            axes[-1] |= {"tickvals": places, "ticktext": [plain(cut(tick, 24)) for tick in ticks]}
    note = f"All {len(prepared.chosen)} columns are clustered, and two are shown." * (
        len(prepared.chosen) > 2
    )
    if len(positions) == 1:
        xy = np.column_stack([xy, np.random.RandomState(0).uniform(size=len(xy))])
        axes.append({"visible": False})
        note = "The rows are spread upwards only to tell them apart."
    return xy, {"xaxis": axes[0], "yaxis": axes[1]}, note


def _components(analysis: Analysis, rows: Ints) -> tuple[Floats, Spec, str]:
    points = analysis.prepared.X[rows]
    axes, shares = principal_axes(points)
    xy = (points - points.mean(axis=0)) @ axes.T
    # A column's covariances with the two components, each of those scaled to a variance of 1.
    loadings = axes.T * np.sqrt(shares)
    lengths = np.hypot(*loadings.T)
    room = np.quantile(np.abs(xy), 0.99, axis=0)
    tips = loadings / ((np.abs(loadings) / np.where(room > 0, room, 1)).max() or 1)
    arrows: list[Spec] = []
    taken: list[Floats] = []
    for position in np.argsort(-lengths, kind="stable")[:_ARROWS]:
        tip = tips[position]
        label = _free_place(tip, taken, np.where(room > 0, room, 1))
        line = {"x": tip[0], "y": tip[1], "ax": 0, "ay": 0, "axref": "x", "ayref": "y", "text": ""}
        arrows.append(line | {"arrowhead": 2, "arrowwidth": 1.3, "arrowcolor": colour(-1)})
        name = plain(spoken(analysis.prepared.columns[position], 22))
        side = "left" if tip[0] > 0 else "right"
        arrows.append(
            {
                "x": label[0],
                "y": label[1],
                "text": f"<b>{name}</b>",
                "xanchor": side,
                "font": {"shadow": "auto"},
                "showarrow": False,
            }
        )
    titles = [
        {"title": {"text": f"PCA {n} ({share:.0%} of the variance)"}} for n, share in enumerate(shares, 1)
    ]
    note = f"{counted(len(analysis.prepared.chosen), 'column')} seen along the two directions of most spread."
    layout = {"xaxis": titles[0], "yaxis": titles[1], "annotations": arrows}
    return xy, layout, f"{note} Arrows point to where a column is high."


def _free_place(tip: Floats, taken: list[Floats], room: Floats) -> Floats:
    """The arrow's tip, or above or below it if another label is there."""
    line = 0.13 * room[1]
    for step in (0, 1, -1, 2, -2, 3, -3):
        place = tip + np.array([0, step * line * (1 if tip[1] > 0 else -1)])
        if not any(
            place[0] * x > 0 and abs(place[0] - x) < 0.7 * room[0] and abs(place[1] - y) < 0.99 * line
            for x, y in taken
        ):
            break
    taken.append(place)
    return place


def _badge(cluster: int, xy: Floats) -> Spec:
    """The segment's number, on the row nearest to its middle, which a ring's mean is not."""
    x, y = xy[np.argmin((((xy - np.median(xy, axis=0)) / (xy.std(axis=0) + 1e-300)) ** 2).sum(axis=1))]
    return {
        "x": x,
        "y": y,
        "text": f"<b> {cluster} </b>",
        "showarrow": False,
        "font": {"color": "#1f2633", "size": 14},
        "bgcolor": "rgba(255,255,255,0.8)",
        "yshift": 20 * (len(xy) < 10),  # It would hide a tiny segment.
        "bordercolor": colour(cluster),
        "borderwidth": 2,
    }
