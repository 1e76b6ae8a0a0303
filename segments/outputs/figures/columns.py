"""How the segments differ, column by column."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from algorithms import UserError
from data.wording import named, quoted

from ...language.text import cut, spoken
from ...measures.analysis import Analysis
from ...measures.series import series_of
from ...measures.summary import Measure, Summary, read_filled
from ..colours import STRONGEST, colour, rgba, tint
from .series import series_figure
from .style import Spec, captions, listing_axis, plain, slide, wrapped

HEATMAP_COLUMNS, SPREAD_COLUMNS = 10, 4
"""As many as a slide has room for."""
_LEVELS = ("332288", "88ccee", "117733", "ddcc77", "cc6677", "aa4499", "44aa99", "999933", "661100")
"""Paul Tol's muted colours, so that a level is not taken for a segment."""


def profile_figure(summary: Summary, names: Sequence[str], columns: Sequence[str] | None = None) -> Figure:
    if not columns and (series := series_of(summary)):
        return series_figure(series, summary, names)
    return _heatmap(summary, names, columns, "How the segments differ")


def others_figure(analysis: Analysis, names: Sequence[str], columns: Sequence[str] | None = None) -> Figure:
    return _heatmap(analysis.others(), names, columns, "The segments in the columns that were not clustered")


def _picked(measures: list[Measure], columns: Sequence[str] | None, most: int, what: str) -> list[Measure]:
    """By a measure's name or its column's, or else the first few."""
    if not measures:
        raise UserError(f"The table has no {what} to show.")
    picked = []
    for name in columns or ():
        if not (matches := [each for each in measures if name in (each.name, each.rule.column)]):
            choices = list(dict.fromkeys(each.rule.column for each in measures))
            raise UserError(f"This figure cannot show {quoted(name)}. It can show {named(choices, most=12)}.")
        picked += matches
    return picked or measures[:most]


def _heatmap(summary: Summary, names: Sequence[str], columns: Sequence[str] | None, title: str) -> Figure:
    measures = _picked(summary.telling(), columns, HEATMAP_COLUMNS, "other columns")
    rows = [f"<b>All rows</b> ({summary.sizes.sum() + summary.n_noise:,})", *captions(summary, names)]
    contrasts = np.array([[0, *measure.contrasts] for measure in measures]).T
    texts = np.array([[plain(each.cell(at)) for at in (None, *range(len(names)))] for each in measures]).T
    hover = [
        [f"{row}<br>{plain(cut(each.name, 60))}: {text}" for each, text in zip(measures, line, strict=True)]
        for row, line in zip(rows, texts, strict=True)
    ]
    cells = {
        "type": "heatmap",
        "z": contrasts.round(3).tolist(),
        "zmin": -STRONGEST,
        "zmax": STRONGEST,
        "colorscale": [[0, tint(-STRONGEST)], [0.5, tint(-1e-9)], [0.5, tint(1e-9)], [1, tint(STRONGEST)]],
        "colorbar": {
            "title": {"text": "Standard deviations from all rows", "side": "right", "font": {"size": 13}},
            "thickness": 12,
            "outlinewidth": 0,
            "dtick": 1,
        },
        "xgap": 2,
        "ygap": 2,
        "text": hover,
        "hovertemplate": "%{text}<extra></extra>",
    }
    # The heatmap's own text would pick its colour without regard to the see-through cells.
    y, x = np.indices(texts.shape).reshape(2, -1).tolist()
    lines = [text.replace(" ", "<br>", 1) for text in texts.ravel()]
    shown = [f"<b>{text}</b>" if row == 0 else text for row, text in zip(y, lines, strict=True)]
    numbers = {"type": "scatter", "mode": "text", "x": x, "y": y, "text": shown, "hoverinfo": "skip"}
    width = max(8, 80 // len(measures))
    headers = [wrapped(spoken(measure.name), width + 2, 3) for measure in measures]
    top = listing_axis(headers) | {"range": [-0.5, len(measures) - 0.5], "side": "top", "tickangle": 0}
    top["tickfont"] = {"size": 15 if len(measures) <= 6 else 13}
    note = "Means in the table's own units" + ", and shares of each level" * any(
        each.rule.marked for each in measures
    )
    if len(measures) > 1 and measures == [each for each in summary.telling() if each in measures]:
        note += ", most telling first"
    if len(measures) < len(summary.measures):
        note += f"; {len(measures)} of {len(summary.measures)} columns"
    layout = {"xaxis": top, "yaxis": listing_axis(rows), "showlegend": False, "margin": {"t": 150}}
    return slide([cells, numbers], title, f"{note}.", **layout)


def spreadable(analysis: Analysis) -> list[Measure]:
    """The measures that are numbers, clustered ones first."""
    return [
        each for each in (*analysis.summary.telling(), *analysis.others().telling()) if not each.rule.marked
    ]


def categorical(analysis: Analysis) -> list[Measure]:
    return [each for each in (*analysis.others().telling(), *analysis.summary.telling()) if each.rule.levels]


def spread_figure(analysis: Analysis, names: Sequence[str], columns: Sequence[str] | None = None) -> Figure:
    clustered = sum(not measure.rule.marked for measure in analysis.summary.measures)
    measures = _picked(spreadable(analysis), columns, min(clustered, SPREAD_COLUMNS) or 1, "number columns")
    traces, layout = [], {"yaxis": listing_axis(captions(analysis.summary, names))}
    members = [np.flatnonzero(analysis.clusters == cluster) for cluster in range(analysis.k)]
    for place, measure in enumerate(measures):
        values, axis = (
            read_filled(measure.rule, analysis.table.frame, analysis.prepared.rows),
            f"{place + 1}" * (place > 0),
        )
        edges = [(place + 0.07) / len(measures), (place + 0.93) / len(measures)]
        title = {"text": wrapped(spoken(measure.name), 90 // len(measures))}
        layout[f"xaxis{axis}"] = {
            "domain": edges,
            "anchor": "y",
            "title": title,
            "showgrid": True,
            "nticks": 6,
        }
        for cluster, rows in enumerate(members):
            if len(present := values[rows][~np.isnan(values[rows])]):
                cuts = np.quantile(present, [0.05, 0.25, 0.5, 0.75, 0.95])[:, None].tolist()
                box = dict(zip(("lowerfence", "q1", "median", "q3", "upperfence"), cuts, strict=True))
                box |= {"type": "box", "orientation": "h", "y": [cluster], "xaxis": f"x{axis}", "width": 0.55}
                traces.append(
                    box
                    | {
                        "line": {"color": colour(cluster)},
                        "fillcolor": colour(cluster, 0.3),
                        "hoverinfo": "x",
                    }
                )
    note = "In the table's own units. A box holds the middle half of a segment's rows, and its whiskers 90%."
    return slide(traces, "The spread within each segment", note, showlegend=False, **layout)


def makeup_figure(analysis: Analysis, names: Sequence[str], columns: Sequence[str] | None = None) -> Figure:
    rule = _picked(categorical(analysis), columns, 1, "categories")[0].rule
    values = np.nan_to_num(read_filled(rule, analysis.table.frame, analysis.prepared.rows)).astype(np.intp)
    counts = np.zeros((analysis.k + 1, len(rule.levels) + 1))
    np.add.at(counts, (analysis.clusters + 1, values), 1)
    counts[0] = counts.sum(axis=0)
    shares = counts / counts.sum(axis=1, keepdims=True)
    # Column 0 counts the gaps. They share one grey bar with the levels that no colour is left for.
    kept = np.sort(np.argsort(-counts[0, 1:], kind="stable")[: len(_LEVELS)]) + 1
    bars = [
        (rule.levels[level - 1], shares[:, level], rgba(ink))
        for level, ink in zip(kept, _LEVELS, strict=False)
    ]
    if (rest := np.delete(shares, kept, axis=1).sum(axis=1)).any():
        bars.append(
            ("(other or missing)" if len(kept) < len(rule.levels) else "(missing)", rest, colour(-1, 0.5))
        )
    traces: list[Spec] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": wrapped(name, 26),
            "x": widths.tolist(),
            "y": list(range(len(widths))),
            "text": [f"{share:.0%}" * bool(share >= 0.06) for share in widths],
            "textposition": "inside",
            "textangle": 0,
            "insidetextanchor": "middle",
            "marker": {"color": ink},
            "hovertemplate": f"{plain(cut(name, 60))}: %{{x:.0%}}<extra></extra>",
        }
        for name, widths, ink in bars
    ]
    return slide(
        traces,
        f"Each segment by {spoken(rule.column)}",
        "This column was clustered."
        if rule.column in analysis.prepared.chosen
        else "This column was not clustered.",
        barmode="stack",
        xaxis={"title": {"text": "Share of the rows"}, "tickformat": ".0%", "range": [0, 1]},
        yaxis=listing_axis([f"<b>All rows</b> ({len(values):,})", *captions(analysis.summary, names)]),
        legend={"title": {"text": wrapped(rule.column, 26)}, "traceorder": "normal"},
    )
