"""Two periods side by side: the segments' shares, the columns' drift, and the flows between segments."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from ..arrays import Ints
from ..language.text import spoken
from ..outputs.colours import ABOVE, BELOW, colour, rgba
from ..outputs.figures.style import Spec, listing_axis, slide, wrapped
from .measures import Drift, Shares
from .sentences import ONLY_NOW, ONLY_THEN, moves_sentence, size_labels

_DRIFTED_COLUMNS = 12
_BARS = {
    "type": "bar",
    "orientation": "h",
    "textposition": "outside",
    "cliponaxis": False,
    "hoverinfo": "skip",
}


def shares_figure(
    shares: Shares, names: Sequence[str], colours: Sequence[int], noun: str, by_count: bool
) -> Figure:
    then, now = (shares.sizes_then, shares.sizes_now) if by_count else (shares.then, shares.now)
    periods = zip((then, now), (0.3, 1), size_labels(shares, by_count), strict=True)
    about = f"Of {shares.n_then:,} {noun} then and {shares.n_now:,} now."
    return slide(
        [
            _BARS
            | {"x": widths.tolist(), "y": list(range(len(names))), "text": labels}
            | {"marker": {"color": [colour(each, alpha) for each in colours]}}
            for widths, alpha, labels in periods
        ],
        f"Each segment's {'size' if by_count else 'share'}, then and now",
        about if by_count else f"{about} An arrow marks a change beyond chance.",
        xaxis={"tickformat": "," if by_count else ".0%", "range": [0, 1.3 * max(then.max(), now.max())]},
        yaxis=listing_axis([wrapped(f"{number} · {name}", 30) for number, name in enumerate(names, 1)]),
        showlegend=False,
    )


def drift_figure(drift: Drift) -> Figure:
    order, shifts = drift.order[:_DRIFTED_COLUMNS], np.nan_to_num(drift.shifts)
    texts = [
        " → ".join(drift.shown(at))
        + (f", spread × {drift.spreads[at]:.2g}" if drift.spread_changed[at] else "")
        for at in order
    ]
    inks = [
        rgba(ABOVE if drift.shifts[at] > 0 else BELOW) if drift.drifted[at] else colour(-1, 0.4)
        for at in order
    ]
    reach = 1.8 * max(0.5, np.abs(shifts).max())
    bars = {"x": shifts[order].tolist(), "y": list(range(len(order))), "text": texts, "width": 0.6}
    return slide(
        [_BARS | bars | {"marker": {"color": inks}}],
        "How the columns drifted",
        "Means then and now. A grey bar is too small to matter, or within chance."
        + (f" The first {len(order)} of {len(shifts)}." if len(order) < len(shifts) else ""),
        xaxis={"title": {"text": "Shift of the mean, in standard deviations"}, "range": [-reach, reach]},
        yaxis=listing_axis([wrapped(spoken(drift.name(at)), 30) for at in order]),
        showlegend=False,
    )


def flow_figure(flows: Ints, names: Sequence[str], colours: Sequence[int], noun: str) -> Figure:
    """Bands from each segment then to each segment now, in the same order on both sides."""
    k, widths = len(names), flows / flows.sum()
    numbered = [f"{number} · {name}" for number, name in enumerate(names, 1)]
    sides = [*numbered, ONLY_NOW], [*numbered, ONLY_THEN]
    along = np.linspace(0, 1, 17)
    bend = along**2 * (3 - 2 * along)
    # Each band's top at either end. A small bar gets room for its name all the same.
    tops, axes, traces = [], [], list[Spec]()
    for side, (parts, counts) in enumerate(((widths, flows.sum(axis=1)), (widths.T, flows.sum(axis=0)))):
        heights = parts.sum(axis=1)
        rooms = np.where(heights > 0, np.maximum(heights, 0.6 / max(k, 8)) + 0.03, 0)
        starts = np.cumsum(rooms) - (rooms + heights + rooms.sum()) / 2
        tops.append(starts[:, None] + np.cumsum(parts, axis=1) - parts)
        shown = np.flatnonzero(counts).tolist()
        inks = [colour(colours[at] if at < k else -1) for at in shown]
        bar = {"type": "bar", "x": [side] * len(shown), "base": starts[shown], "y": heights[shown]}
        traces.append(bar | {"width": 0.04, "marker": {"color": inks}, "hoverinfo": "skip", "zorder": 1})
        labels = [f"{wrapped(sides[side][at], 34, 1 + (k <= 6))} ({counts[at]:,})" for at in shown]
        axes.append({"tickvals": (starts + heights / 2)[shown], "ticktext": labels, "reach": rooms.sum() / 2})
    for then, now in np.argwhere(flows):
        edge = tops[0][then, now] + (tops[1][now, then] - tops[0][then, now]) * bend
        is_move = then != now and k not in (then, now)
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "line": {"width": 0},
                "x": [*along, *along[::-1]],
                "y": np.concatenate([edge, edge[::-1] + widths[then, now]]).round(5).tolist(),
                "fill": "toself",
                "fillcolor": colour(colours[then] if then < k else -1, 0.7 if is_move else 0.2),
                "text": f"{wrapped(sides[0][then], 60)} → {wrapped(sides[1][now], 60)}: {flows[then, now]:,}",
                "hoveron": "fills",
                "hoverinfo": "text",
            }
        )
    reach = max([axis.pop("reach") for axis in axes])
    common = {
        "range": [reach, -reach],
        "showgrid": False,
        "fixedrange": True,
        "tickmode": "array",
        "automargin": True,
    }
    return slide(
        [*traces, {"type": "scatter", "x": [1], "y": [None], "yaxis": "y2"}],
        "Who moved where",
        f"{moves_sentence(flows, noun)} The strong bands are those who changed.",
        xaxis={
            "tickvals": [0, 1],
            "ticktext": ["<b>Then</b>", "<b>Now</b>"],
            "side": "top",
            "showgrid": False,
        }
        | {"range": [-0.03, 1.03], "fixedrange": True},
        yaxis=axes[0] | common,
        yaxis2=axes[1] | common | {"side": "right", "overlaying": "y"},
        barmode="overlay",
        showlegend=False,
    )
