"""How well the rows fit their segments, and what another k would do."""

from itertools import pairwise

import numpy as np
from plotly.graph_objects import Figure
from sklearn.metrics.cluster import contingency_matrix

from ...findings import Findings
from ...measures.analysis import Analysis
from ..colours import colour
from .style import Spec, captions, legend, slide

_GAP = 0.02
"""Between two clusters, as a share of the rows."""
_NODE = 0.05
"""Half the width of a cluster's bar, in steps of k."""


def _area(x: list[float | None], y: list[float | None], ink: str, **more: object) -> Spec:
    outline = {"type": "scatter", "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
    return outline | {"x": x, "y": y, "fill": "toself", "fillcolor": ink, **more}


def _sampled(analysis: Analysis) -> str:
    drawn = len(analysis.sample())
    return f" Measured on {drawn:,} rows." if drawn < analysis.summary.sizes.sum() else ""


def silhouette_figure(analysis: Analysis, findings: Findings) -> Figure:
    scores, clusters = analysis.silhouettes(), analysis.clusters[analysis.sample()]
    traces, top, middles = [], 0.0, []
    for cluster, caption in enumerate(captions(findings)):
        own = np.sort(scores[clusters == cluster])[::-1].round(3)
        edges = top + np.arange(len(own) + 1)
        x, y = [0, *np.repeat(own, 2), 0], np.repeat(edges, 2).tolist()
        traces.append(_area(x, y, colour(findings.colours[cluster]), name=f"{caption}: {own.mean():.2f}"))
        middles.append(edges.mean())
        top = edges[-1] + _GAP * len(scores)
    mean = float(scores.mean())
    line = {"type": "line", "x0": mean, "x1": mean, "yref": "paper", "y0": 0, "y1": 1}
    return slide(
        traces,
        f"How well each row fits its segment: {mean:.2f} on average",
        "Near 1, a row is well inside its segment; at 0 it is on a border; below 0 it is nearer to another."
        + _sampled(analysis),
        xaxis={
            "title": {"text": "Silhouette (the dashed line is the mean)"},
            "range": [min(scores.min(), 0) - 0.05, 1],
        },
        yaxis={
            "title": {"text": "Rows, by segment"},
            "tickvals": middles,
            "ticktext": list(range(1, analysis.k + 1)),
            "autorange": "reversed",
            "showgrid": False,
        },
        shapes=[line | {"line": {"dash": "dash", "color": colour(-1), "width": 2}}],
        legend=legend(analysis.k),
        showlegend=True,
    )


def splits_figure(analysis: Analysis, findings: Findings) -> Figure:
    """An alluvial diagram: a bar for each cluster of each k, joined by bands in the segments' colours."""
    cuts = analysis.cuts()
    own = cuts[analysis.k].labels
    order = _stacking(analysis)
    # A band is the rows that share their clusters at every k. Each k stacks the bands in its own order.
    paths, counts = np.unique(
        np.column_stack([cut.labels for cut in cuts.values()]), axis=0, return_counts=True
    )
    segment, heights = paths[:, list(cuts).index(analysis.k)], counts / len(own)
    places = np.column_stack(
        [
            _ranks(contingency_matrix(cut.labels, own) @ order / np.bincount(cut.labels))[paths[:, step]]
            for step, cut in enumerate(cuts.values())
        ]
    )
    tops, bars = np.empty(paths.shape), []
    for step, k in enumerate(cuts):
        stacked = np.lexsort((places.sum(axis=1), order[segment], places[:, step]))
        gaps = (places[:, step] - (k - 1) / 2) * min(3 * _GAP, 0.4 / k)
        tops[stacked, step] = np.cumsum(heights[stacked]) - heights[stacked]
        tops[:, step] += gaps
        for place in np.unique(places[:, step]):
            inside = places[:, step] == place
            bars.append((step, tops[inside, step].min(), heights[inside].sum(), k == analysis.k))

    along, across = np.linspace(0, 1, 9), np.arange(len(cuts))
    bend = along**2 * (3 - 2 * along)
    x = np.concatenate(
        [[-_NODE], *(a + _NODE + along * (1 - 2 * _NODE) for a in across[:-1]), [across[-1] + _NODE]]
    )
    traces = []
    for cluster, caption in enumerate(captions(findings)):
        xs: list[float | None] = []
        ys: list[float | None] = []
        for top, height in zip(tops[segment == cluster], heights[segment == cluster], strict=True):
            y = np.concatenate([top[:1], *(a + (b - a) * bend for a, b in pairwise(top)), top[-1:]])
            xs += [*np.concatenate([x, x[::-1]]).round(3).tolist(), None]
            ys += [*np.concatenate([y, y[::-1] + height]).round(4).tolist(), None]
        traces.append(_area(xs, ys, colour(findings.colours[cluster], 0.75), name=caption))
    steps, bases, sizes, chosen = map(list, zip(*bars, strict=True))
    outline = {"color": colour(-1), "width": [3 if each else 0 for each in chosen]}
    traces.append(
        {
            "type": "bar",
            "zorder": 1,
            "x": steps,
            "base": bases,
            "y": sizes,
            "width": 2 * _NODE,
            "marker": {"color": "rgb(92,102,120)", "line": outline},
            "hovertext": [f"{size:.0%} of the rows" for size in sizes],
            "hoverinfo": "text",
            "showlegend": False,
        }
    )
    ticks = [f"<b>k = {k}<br>(these)</b>" if k == analysis.k else f"k = {k}" for k in cuts]
    return slide(
        traces,
        "How the segments merge and split as k changes",
        "Each bar is a cluster, as tall as its share of the rows." + _sampled(analysis),
        xaxis={
            "title": {"text": "Number of clusters"},
            "tickvals": across,
            "ticktext": ticks,
            "showgrid": False,
        },
        yaxis={"visible": False, "autorange": "reversed"},
        legend=legend(analysis.k),
        showlegend=True,
    )


def _stacking(analysis: Analysis) -> np.ndarray:
    """Each segment's place from the top, with those that merge at a smaller k side by side."""
    cuts = analysis.cuts()
    own = cuts[analysis.k].labels
    homes = [contingency_matrix(own, cut.labels).argmax(axis=1) for k, cut in cuts.items() if k <= analysis.k]
    return np.argsort(np.lexsort(homes[::-1]))


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(values, kind="stable"))
