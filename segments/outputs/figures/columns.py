"""How the segments differ, column by column."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from algorithms import UserError
from data.wording import named, quoted

from ...findings import Findings
from ...language.profile import Statistic, statistics_note, statistics_of
from ...language.text import cut, percent, spoken
from ...measures.analysis import Analysis
from ...measures.attributes import OTHER
from ...measures.series import series_of
from ...measures.summary import AttributeSummary, Summary
from ..colours import STRONGEST, colour, rgba, tint
from .series import series_figure
from .style import Spec, captions, listing_axis, plain, slide, wrapped

_HEATMAP_COLUMNS, _SPREAD_COLUMNS, _HEATMAP_LEVELS = 10, 4, 3
"""As many as a slide has room for."""
_LEVELS = ("332288", "88ccee", "117733", "ddcc77", "cc6677", "aa4499", "44aa99", "999933", "661100")
"""Paul Tol's muted colours, so that a level is not taken for a segment."""


def figure_pages(summary: Summary) -> dict[str, list[list[str]]]:
    """For each kind of figure that these segments have, its `columns`, a slide's worth at a time."""

    def pages(names: list[str], width: int) -> list[list[str]]:
        return [names[start : start + width] for start in range(0, len(names), width)]

    def heatmaps(clustered: bool) -> list[list[str]]:
        statistics = statistics_of(summary.telling(clustered), _HEATMAP_LEVELS)
        return pages([each.name for each in statistics], _HEATMAP_COLUMNS)

    found = {
        "profiles": [[]] if series_of(summary) else heatmaps(clustered=True),
        "spread": pages([each.attribute.name for each in _of_numbers(summary)], _SPREAD_COLUMNS),
        "others": heatmaps(clustered=False),
        "makeup": pages(
            [each.attribute.name for each in _of_levels(summary) if len(each.attribute.levels) > 2], 1
        ),
    }
    return {kind: each for kind, each in found.items() if each}


def _of_numbers(summary: Summary) -> list[AttributeSummary]:
    """Clustered ones first."""
    columns = [*summary.telling(clustered=True), *summary.telling(clustered=False)]
    return [each for each in columns if not each.attribute.levels and each.attribute.kind != "date"]


def _of_levels(summary: Summary) -> list[AttributeSummary]:
    return [each for each in summary.telling() if each.attribute.levels]


def profile_figure(findings: Findings, columns: Sequence[str] | None = None) -> Figure:
    if not columns and (series := series_of(findings.summary)):
        return series_figure(series, findings)
    return _heatmap(findings, True, columns, "How the segments differ")


def others_figure(findings: Findings, columns: Sequence[str] | None = None) -> Figure:
    return _heatmap(findings, False, columns, "The segments in the columns that were not clustered")


def _picked(
    available: Sequence[AttributeSummary], names: Sequence[str] | None, what: str
) -> list[AttributeSummary]:
    """By an attribute's name or its column's, or else all."""
    if not available:
        raise UserError(f"The table has no {what} to show.")
    picked = []
    for name in names or ():
        matches = [each for each in available if name == each.attribute.name]
        if not (matches := matches or [each for each in available if name == each.attribute.column]):
            choices = list(dict.fromkeys(each.attribute.column for each in available))
            raise UserError(f"This figure cannot show {quoted(name)}. It can show {named(choices, most=12)}.")
        picked += matches
    return picked or list(available)


def _statistics(summary: Summary, clustered: bool, names: Sequence[str] | None) -> list[Statistic]:
    """A name may also be that of one level, such as "Region: North"."""
    if not names:
        columns = _picked(summary.telling(clustered), None, "other columns")
        return statistics_of(columns[:_HEATMAP_COLUMNS], _HEATMAP_LEVELS)[:_HEATMAP_COLUMNS]
    levelled = [each for each in summary.columns if each.attribute.levels]
    singles = [Statistic(each, (at,)) for each in levelled for at in range(len(each.attribute.levels))]
    levels, found = {each.name: each for each in (*singles, *statistics_of(levelled))}, []
    for name in names:
        if name in levels:
            found.append(levels[name])
        else:
            found += statistics_of(_picked(summary.columns, [name], "columns"), _HEATMAP_COLUMNS)
    return found


def _heatmap(findings: Findings, clustered: bool, columns: Sequence[str] | None, title: str) -> Figure:
    summary, k = findings.summary, len(findings.segments)
    statistics = _statistics(summary, clustered, columns)
    rows = [f"<b>All rows</b> ({summary.sizes.sum() + summary.n_noise:,})", *captions(findings)]
    contrasts = np.array([[0, *each.contrasts] for each in statistics]).T
    texts = np.array(
        [["<br>".join(map(plain, each.cell_lines(at))) for at in (None, *range(k))] for each in statistics]
    ).T
    hover = [
        [f"{row}<br>{plain(cut(each.name, 60))}: {text}" for each, text in zip(statistics, line, strict=True)]
        for row, line in zip(rows, texts, strict=True)
    ]
    cells = {
        "type": "heatmap",
        "z": contrasts.round(3).tolist(),
        "zmin": -STRONGEST,
        "zmax": STRONGEST,
        "colorscale": [[step, tint((2 * step - 1) * STRONGEST)] for step in (0, 0.25, 0.5, 0.75, 1)],
        "colorbar": {
            "tickvals": [-STRONGEST, 0, STRONGEST],
            "ticktext": ["Lower", "All rows", "Higher"],
            "thickness": 12,
            "outlinewidth": 0,
        },
        "xgap": 2,
        "ygap": 2,
        "text": hover,
        "hovertemplate": "%{text}<extra></extra>",
    }
    # The heatmap's own text would pick its colour without regard to the see-through cells.
    y, x = np.indices(texts.shape).reshape(2, -1).tolist()
    shown = [f"<b>{text}</b>" if row == 0 else text for row, text in zip(y, texts.ravel(), strict=True)]
    numbers = {"type": "scatter", "mode": "text", "x": x, "y": y, "text": shown, "hoverinfo": "skip"}
    headers = [wrapped(each.title, max(12, 90 // len(statistics)), 4) for each in statistics]
    top = listing_axis(headers) | {"range": [-0.5, len(statistics) - 0.5], "side": "top", "tickangle": 0}
    top["tickfont"] = {"size": 15 if len(statistics) <= 6 else 12}
    layout = {"xaxis": top, "yaxis": listing_axis(rows), "showlegend": False, "margin": {"t": 160}}
    return slide([cells, numbers], title, f"{statistics_note(statistics)}.", **layout)


def spread_figure(analysis: Analysis, findings: Findings, columns: Sequence[str] | None = None) -> Figure:
    picked = _picked(_of_numbers(findings.summary), columns, "number columns")
    attributes = [each.attribute for each in (picked if columns else picked[:_SPREAD_COLUMNS])]
    traces, layout = [], {"yaxis": listing_axis(captions(findings))}
    numbers = {each.attribute: each.numbers for each in analysis.values()}
    for place, attribute in enumerate(attributes):
        axis = str(place + 1) if place else ""
        layout[f"xaxis{axis}"] = {
            "domain": [(place + 0.07) / len(attributes), (place + 0.93) / len(attributes)],
            "anchor": "y",
            "title": {"text": wrapped(spoken(attribute.name), 90 // len(attributes))},
            "showgrid": True,
            "nticks": 6,
        }
        for segment, rows in zip(findings.segments, analysis.groups().members, strict=False):
            own = numbers[attribute][rows]
            if len(present := own[~np.isnan(own)]):
                cuts = np.quantile(present, [0.05, 0.25, 0.5, 0.75, 0.95])[:, None].tolist()
                box: Spec = dict(zip(("lowerfence", "q1", "median", "q3", "upperfence"), cuts, strict=True))
                box |= {"type": "box", "orientation": "h", "y": [segment.cluster], "xaxis": f"x{axis}"}
                box |= {"line": {"color": colour(segment.colour)}, "fillcolor": colour(segment.colour, 0.3)}
                traces.append(box | {"width": 0.55, "hoverinfo": "x"})
    note = "In the table's own units. A box holds the middle half of a segment's rows, and its whiskers 90%."
    return slide(traces, "The spread within each segment", note, showlegend=False, **layout)


def makeup_figure(findings: Findings, columns: Sequence[str] | None = None) -> Figure:
    summary = findings.summary
    column = _picked(_of_levels(summary), columns, "categories")[0]
    attribute, sizes = column.attribute, np.append(summary.sizes, summary.sizes.sum() + summary.n_noise)
    shares = np.roll(np.nan_to_num(column.shares) * (column.counts / sizes)[:, None], 1, axis=0)
    # Missing values share one grey bar with the levels that no colour is left for.
    largest = np.where(np.array(attribute.levels) == OTHER, 0, shares.max(axis=0))
    kept = np.sort(np.argsort(-largest, kind="stable")[: len(_LEVELS)])
    bars = [(attribute.levels[at], shares[:, at], rgba(ink)) for at, ink in zip(kept, _LEVELS, strict=False)]
    if ((rest := 1 - shares[:, kept].sum(axis=1)) > 1e-9).any():
        name = "(other or missing)" if len(kept) < len(attribute.levels) else "(missing)"
        bars.append((name, rest.clip(0), colour(-1, 0.5)))
    traces: list[Spec] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": wrapped(name, 26),
            "x": widths.tolist(),
            "y": list(range(len(widths))),
            "text": [percent(share) if share >= 0.06 else "" for share in widths],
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
        f"Each segment by {spoken(attribute.name)}",
        "This column was clustered." if attribute.role == "clustered" else "This column was not clustered.",
        barmode="stack",
        xaxis={"title": {"text": "Share of the rows"}, "tickformat": ".0%", "range": [0, 1]},
        yaxis=listing_axis([f"<b>All rows</b> ({sizes[-1]:,})", *captions(findings)]),
        legend={"title": {"text": wrapped(attribute.name, 26)}, "traceorder": "normal"},
    )
